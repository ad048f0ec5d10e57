package ui

import (
	"context"
	"io"

	"github.com/a-h/templ"
)

type (
	scopeKey struct{}
	movedKey struct{}
)

// ID returns an element's id within the live form around it, so that two figures
// can share a page.
func ID(ctx context.Context, name string) string {
	if scope, _ := ctx.Value(scopeKey{}).(string); scope != "" {
		return scope + "-" + name
	}
	return name
}

// around makes a component that decides how its children are rendered.
func around(render func(ctx context.Context, w io.Writer, children templ.Component) error) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		return render(templ.ClearChildren(ctx), w, children)
	})
}

func scoped(id string) templ.Component {
	return around(func(ctx context.Context, w io.Writer, children templ.Component) error {
		return children.Render(context.WithValue(ctx, scopeKey{}, id), w)
	})
}

// Moved is what a drag fetches: the [Moving] parts of a form, from the template that
// draws all of it.
func Moved(form templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		return form.Render(context.WithValue(ctx, movedKey{}, w), io.Discard)
	})
}

// movedTo returns where the moving parts go, or nil if a whole form is being drawn.
func movedTo(ctx context.Context) io.Writer {
	w, _ := ctx.Value(movedKey{}).(io.Writer)
	return w
}

// Moving marks elements that depend on the threshold. Each must have an id.
func Moving() templ.Component {
	return around(func(ctx context.Context, w io.Writer, children templ.Component) error {
		if moved := movedTo(ctx); moved != nil {
			return children.Render(context.WithValue(ctx, movedKey{}, nil), moved)
		}
		return children.Render(ctx, w)
	})
}

// Still marks parts that hold nothing [Moving], so that a drag need not draw them.
func Still() templ.Component {
	return around(func(ctx context.Context, w io.Writer, children templ.Component) error {
		if movedTo(ctx) != nil {
			return nil
		}
		return children.Render(ctx, w)
	})
}
