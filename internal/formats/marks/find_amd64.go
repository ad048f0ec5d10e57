package marks

// findInSpans needs a span of text for each set.
//
//go:noescape
func findInSpans(found []Set, text []byte, b byte)
