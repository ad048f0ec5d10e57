//go:build !amd64

package marks

func findInSpans(found []Set, text []byte, b byte) { findByWords(found, text, b) }
