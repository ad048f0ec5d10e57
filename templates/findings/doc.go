// Package findings draws what an inquiry found, for the workbench and for the report that stands
// alone. It needs no script. It is the application's own, not a library.
package findings
