package ui

import (
	"context"
	"io"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/param"
)

type (
	scopeKey  struct{}
	movedKey  struct{}
	lockedKey struct{}
)

// ID returns an element's id within the live form around it, so that two figures
// can share a page.
func ID(ctx context.Context, name string) string {
	if scope, _ := ctx.Value(scopeKey{}).(string); scope != "" {
		return scope + "-" + name
	}
	return name
}

// WithLocked does what [Form.Locked] does, for a part that is drawn outside its form.
func WithLocked(ctx context.Context, locked param.Scope) context.Context {
	return context.WithValue(ctx, lockedKey{}, locked)
}

// Allows reports whether the user of the form around may make some changes: name, value, name, value …
// A locked parameter may be taken away, unless that changes the rows or their roles.
func Allows(ctx context.Context, changes ...string) bool {
	locked, _ := ctx.Value(lockedKey{}).(param.Scope)
	for i := 0; locked != 0 && i+1 < len(changes); i += 2 {
		if p := param.Find(locked, changes[i]); p != nil && (changes[i+1] != "" || p.Scope&param.Choose != 0) {
			return false
		}
	}
	return true
}

// MayCut reports whether the user of the form around may filter and slice the rows, and change their roles.
func MayCut(ctx context.Context) bool { return Allows(ctx, "where", "") }

// around makes a component that decides how its children are rendered.
func around(render func(ctx context.Context, w io.Writer, children templ.Component) error) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		return render(templ.ClearChildren(ctx), w, children)
	})
}

func scoped(f Form) templ.Component {
	return around(func(ctx context.Context, w io.Writer, children templ.Component) error {
		return children.Render(context.WithValue(WithLocked(ctx, f.Locked), scopeKey{}, f.ID), w)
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
