// Package work describes each piece of work that passes over rows: what it is called, what it costs, and how it is done.
//
// A query is given what it needs as arguments, and this package cannot import the engine. So no query can ask for
// another while it runs, and none can wait at a gate while it holds one.
package work

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
)

// Query is one piece of work.
type Query[T any] struct {
	// Key tells its result from the others of the same dataset. Without one, the result is not kept.
	Key  string
	Cost Cost
	Run  func(context.Context) (T, error)
	// Bytes, unless nil, estimates the memory that a result holds.
	Bytes func(T) int64
	// Large marks a result that grows with the rows. The others must not keep any rows alive.
	Large bool
}

// Cost is what a query takes while it runs.
type Cost struct {
	// Steps is about how many scores it passes over.
	Steps int
	Bytes int64
	// Long marks work that may take minutes.
	Long bool
}

// pass is the cost of one pass over some models.
func pass(models ...analysis.Ranking) (cost Cost) {
	for _, m := range models {
		cost.Steps += m.Sample.Entries() + min(m.Sample.Unlabelled, len(m.Sample.Scores))
	}
	return cost
}

// key names some work on some models. Any number of them give a short key.
func key(what string, models ...analysis.Ranking) string {
	const longest = 200
	text := []byte(what)
	for _, m := range models {
		text = append(text, ' ')
		text = strconv.AppendQuote(text, m.Sample.Name)
		text = strconv.AppendBool(text, m.LowerIsPositive())
	}
	if len(text) > longest {
		return fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return string(text)
}
