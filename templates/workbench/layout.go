package workbench

import (
	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
)

// layout is what the page draws differently for two classes, many classes and many labels.
type layout interface {
	// workspace is the picture that stays in view, with the notices and the tools beside it.
	workspace(b *Bench) templ.Component
	// description is for a link's preview.
	description(b *Bench) i18n.Message

	// goalFinding and goalControls start the tool that finds a threshold.
	goalFinding(b *Bench) templ.Component
	goalControls(b *Bench) templ.Component
	// usualGoal is the changes that set a goal, where one is needed and none was picked.
	usualGoal() []string
	// listingControls picks the cases to list, and listingHint tells of other ways to.
	listingControls(b *Bench) templ.Component
	listingHint() templ.Component

	// embedPanels lists those that an embed may have.
	embedPanels(b *Bench) []embedPanel
	embedBody(b *Bench) templ.Component
	embedFooter(b *Bench) templ.Component
	// embedHeight is the height at which the embed fits at any width from 320 px, without its caveats.
	embedHeight(b *Bench) int
}

func layoutOf(d *analysis.Description) layout {
	switch d.Task() {
	case param.MultiClass:
		return manyClasses{}
	case param.MultiLabel:
		return manyLabels{}
	}
	if d.IsBlind() {
		return blind{}
	}
	return twoClasses{}
}

func isTwoClasses(d *analysis.Description, _ *param.View) bool { return d.Task() == param.Binary }

// hasCurve reports whether the bench shows one ROC curve.
func hasCurve(b *Bench) bool { return b.layout == twoClasses{} }
