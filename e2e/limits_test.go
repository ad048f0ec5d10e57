package e2e

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/parquet-go/parquet-go"
)

// swelling is a gzip file of a start, then so many MiB of one piece.
func swelling(start, piece string, mebibytes int) string {
	member := func(text string) string {
		var packed bytes.Buffer
		w := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
		must(w.Write([]byte(text)))
		must(0, w.Close())
		return packed.String()
	}
	return member(start) + strings.Repeat(member(strings.Repeat(piece, 1<<20/len(piece))), mebibytes)
}

// repeatingText is a tiny Parquet file whose third column repeats one text.
func repeatingText(rows, length int) string {
	type record struct {
		Label int32   `parquet:"label"`
		Score float64 `parquet:"score"`
		Note  string  `parquet:"note,dict"`
	}
	records, note := make([]record, rows), strings.Repeat("x", length)
	for i := range records {
		records[i] = record{int32(i % 2), float64(i%2) + 0.5, note}
	}
	var file bytes.Buffer
	must(0,
		parquet.Write(&file, records, parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("note"), parquet.SkipPageStatistics("note")))
	return file.String()
}

type oversize struct {
	name, file, says string
}

// pastTheLimits is for a limit of so many MiB on a file.
func pastTheLimits(limit int) []oversize {
	// Rows that hardly compress come first, so that the start does not give the rest away.
	ordinary := syntheticRows(100_000)
	return []oversize{
		{"blank lines", swelling(ordinary, "\n", limit+1), "larger than the limit"},
		{"blank lines at the top", swelling("", "\r\n", limit+1), "larger than the limit"},
		{"comments", swelling(ordinary, "# x\n", limit-2), "lines hold no case"},
		{"rows with no score", swelling(ordinary, "1,\n", limit-2), "rows have no score"},
		{"empty objects", swelling(`{"label":1,"score":0.5}`, "{}\n", limit-2), "rows have no score"},
		{"a long Parquet cell", repeatingText(20, 20<<20), "Leave that column out"},
		{"a repeated Parquet cell", repeatingText(2*limit+9, 512<<10), "larger than the limit"},
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	t.Parallel()
	s := serve(t, "--max-upload", "24MiB")
	for _, c := range pastTheLimits(24) {
		t.Run(c.name, func(t *testing.T) {
			s.call("POST", "/api/v1/datasets?label=label&score=score&keep=*", c.file).want(t, 413, c.says)
			if strings.Contains(c.name, "Parquet") {
				s.call("POST", "/api/v1/evaluate", c.file).want(t, 200, `"auc":1`)
			}
		})
	}
}
