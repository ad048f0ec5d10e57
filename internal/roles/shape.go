package roles

import (
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// occasionWords name what parts a case's rows, though it is no model.
var occasionWords = vocab("visit time timepoint session phase period wave day week month year split set subset side eye view " +
	"rater reader annotator site fold repeat run seed")

// noteShape looks for stacked models and for clusters by how values repeat.
func (g *Guess) noteShape(label *column, choice param.Choice) {
	const most = 2
	if choice.Cluster == "" || choice.Cluster == param.Auto {
		units := g.where(func(c *column) bool { return !saysUnit(c.Name) && c.Distinct != c.Rows() && c.marksUnits(label) })
		g.Units = positionsOf(units[:min(len(units), most)])
	}
	id := g.caseID()
	if id == nil || id.Missing > 0 || g.Task != "" || g.Stack != 0 || choice.ModelColumn != "" {
		return
	}
	g.stacks = g.where(func(c *column) bool {
		if c.Type != table.Text || c.Missing > 0 || c.empty() || len(c.values) > MaxModels || occasionWords.in(c.words) ||
			c.saysBookkeeping() || SideOf(c.Name, c.values[0].Text) != 0 || NamesSplit(c.values[0].Text) {
			return false
		}
		b := blocksOf(c.cells, id.cells, label.cells)
		isFirstBlock := len(c.values) == 1 && !g.top.Complete
		return b.fit && (b.idsRepeat || isFirstBlock)
	})
	if g.stacks = g.stacks[:min(len(g.stacks), most)]; len(g.stacks) == 0 {
		g.stacks = nil
	} else if g.top.Complete { // so that a preview shows it
		g.confirmStack(g.top.Table)
	}
}

func (g *Guess) caseID() *column {
	for _, position := range g.IDs {
		if c := g.at(position); c.saysID() || c.saysBookkeeping() || c.Type == table.Text && len(c.values) > MaxModels {
			return c
		}
	}
	return nil
}

// confirmStack takes a column that parts the whole table into blocks with the same ids and labels.
func (g *Guess) confirmStack(t *table.Table) {
	for _, c := range g.stacks {
		if g.Stack == 0 && blocksOf(t.HeldAt(c.Position), t.HeldAt(g.caseID().Position), t.HeldAt(g.Label)).areWhole {
			g.Stack = c.Position
		}
	}
}
