package web

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

// wideFile has four rows, with so many more columns of one shape.
func wideFile(start, heading string, cells [4]string, columns int) string {
	lines := strings.Fields(start)
	for row := range lines {
		var line strings.Builder
		for column := range columns {
			if row == 0 {
				line.WriteString("," + strings.ReplaceAll(heading, "%d", strconv.Itoa(column)))
			} else {
				line.WriteString("," + cells[(row+column)%4])
			}
		}
		lines[row] += line.String()
	}
	return strings.Join(lines, "\n") + "\n"
}

// BenchmarkColumns gives how many times longer ten times the columns take.
func BenchmarkColumns(b *testing.B) {
	const labelled, bare = "label,score 1,0.9 0,0.1 1,0.6 0,0.4", "a 0.5 0.1 0.3 0.2"
	numbers, flags, words := [4]string{"0.3", "0.1", "0.7", "0.5"}, [4]string{"0", "1", "0", "0"}, [4]string{"w", "x", "y", "z"}
	site, _ := newSite(b, Config{})
	for _, shape := range []struct {
		name, start, heading string
		cells                [4]string
	}{
		{"numbers", labelled, "feature_%d", numbers}, {"scores", labelled, "score_%d", numbers}, {"flags", labelled, "has_%d", flags},
		{"verdicts", labelled, "pred_%d", flags}, {"ids", labelled, "c%d_id", words}, {"words", bare, "tag_%d", words},
		{"namesakes", labelled, "x", numbers}, {"unlabelled", bare, "f%d", flags},
	} {
		for _, route := range []string{"/api/v1/evaluate?task=auto&weak_spots=true", "/upload/preview?_keep_usual=true"} {
			b.Run(shape.name+strings.Split(route, "?")[0], func(b *testing.B) {
				var seconds [2]float64
				for i, columns := range []int{990, 9900} {
					file := wideFile(shape.start, shape.heading, shape.cells, columns)
					start := time.Now()
					for range 3 {
						if reply := call(site, "POST", route, file); reply.Code >= 500 {
							b.Fatal(reply.Code, reply.Body)
						}
					}
					seconds[i] = time.Since(start).Seconds() / 3
				}
				b.ReportMetric(seconds[1], "s/9900")
				b.ReportMetric(seconds[1]/seconds[0], "times")
			})
		}
	}
}
