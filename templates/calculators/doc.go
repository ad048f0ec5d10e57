// Package calculators holds the pages that need no scores: a 2×2 table, and the size of a study. It is
// the application's own, not a library.
package calculators
