// Package share holds the form that puts a figure in a wiki.
// It is the application's own, not a library.
package share
