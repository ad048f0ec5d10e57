package weakspots

// Tally counts some cases, and the mistakes among them.
type Tally struct{ Cases, Mistakes int }

// Rate is the share of the cases that are mistakes.
func (t Tally) Rate() float64 { return float64(t.Mistakes) / float64(t.Cases) }

func (t Tally) without(part Tally) Tally {
	return Tally{t.Cases - part.Cases, t.Mistakes - part.Mistakes}
}
