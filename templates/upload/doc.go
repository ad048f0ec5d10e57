// Package upload holds the pages that save and delete a file.
// It is the application's own, not a library.
package upload
