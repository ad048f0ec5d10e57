// Package columns holds the controls that say which column is what, for the upload
// page and the workbench alike.
// It is the application's own, not a library.
package columns
