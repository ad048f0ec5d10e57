// Package stage holds the live parts that the workbench, embeds and lessons
// share: the plots around a threshold, the matrix and the metrics.
// It is the application's own, not a library.
package stage
