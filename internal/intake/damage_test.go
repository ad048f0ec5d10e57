package intake

import (
	"errors"
	"fmt"
	"math/bits"
	"path"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/problem"
)

// binaryFiles has a small file in each binary format, with each compression and encoding that has its own code.
var binaryFiles = []string{
	"cases.feather", "polars.arrow", "stream.arrow", "nested.arrow",
	"int96.parquet", "lz4.parquet", "delta.parquet", "brotli.parquet", "nested.parquet",
	"cases.npy", "cases.npz", "bzip2.zip", "cases.csv.bz2", "cases.csv.xz", "cases.csv.zst",
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// answerWithinMemory holds a reading to a dataset or a problem of the user's own. It counts all that the process allocates,
// so its tests are not parallel. The cap allows for the widest window of zstd, which is opened twice.
func answerWithinMemory(file string) error {
	const most = 300 << 20
	before := allocated()
	_, err := read(file, "keep=*")
	if taken := allocated() - before; taken > most {
		return fmt.Errorf("it took %d MiB", taken>>20)
	}
	if problem.Mendable(err) != nil {
		return nil
	}
	return err
}

// In these, a byte takes every other value. In the others, each of its bits is flipped.
var changedInFull = []string{"nested.arrow", "nested.parquet", "cases.npy", "a_workbook"}

func changesOf(b byte, inFull bool) (changes []byte) {
	for flips := 1; flips < 256; flips++ {
		if inFull || bits.OnesCount(uint(flips)) == 1 {
			changes = append(changes, b^byte(flips))
		}
	}
	return changes
}

func changeEachByte(t *testing.T, content string, pack func(string) string) {
	for at := range len(content) {
		for _, b := range changesOf(content[at], slices.Contains(changedInFull, path.Base(t.Name()))) {
			if err := answerWithinMemory(pack(content[:at] + string([]byte{b}) + content[at+1:])); err != nil {
				t.Fatalf("with %#x at byte %d: %v", b, at, err)
			}
		}
	}
}

func TestEveryChangeOfOneByteGetsAnAnswerWithinMemory_Long(t *testing.T) {
	asItIs := func(file string) string { return file }
	for _, name := range binaryFiles {
		t.Run(name, func(t *testing.T) { changeEachByte(t, written(t, name), asItIs) })
	}
	book, sheet := workbookAround()
	t.Run("a workbook", func(t *testing.T) { changeEachByte(t, book(t, sheet), asItIs) })
	t.Run("a worksheet with a sound checksum", func(t *testing.T) {
		changeEachByte(t, sheet[strings.Index(sheet, "<sheetData"):], func(rows string) string { return book(t, "<worksheet>"+rows) })
	})
}

// workbookAround returns a small workbook's one sheet, and the way to put another in its place.
func workbookAround() (book func(t testing.TB, sheet string) string, sheet string) {
	parts := []string{
		"xl/workbook.xml", `<workbook><sheets><sheet name="a" id="r"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="r" Type="worksheet" Target="s.xml"/></Relationships>`,
	}
	sheet = `<worksheet><sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1"><v>0.9</v></c></row>` +
		`<row r="22"><c r="A22" t="b"><v>0</v></c><c r="B22" s="1"><v>0.1</v></c><c r="AAA22" t="s"><v></v></c></row></sheetData>` +
		`<mergeCells><mergeCell ref="C1:CC9999"/></mergeCells></worksheet>`
	return func(t testing.TB, sheet string) string {
		return zipped(t, slices.Concat(parts, []string{"xl/s.xml", sheet})...)
	}, sheet
}

func FuzzBinaryFormatsStayWithinMemory(f *testing.F) {
	book, sheet := workbookAround()
	f.Add(sheet, true)
	for _, name := range binaryFiles {
		f.Add(written(f, name), false)
	}
	f.Fuzz(func(t *testing.T, file string, isSheet bool) {
		if isSheet {
			file = book(t, file)
		}
		check(t, answerWithinMemory(file))
	})
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic(errors.New("a library's fault")) }

func TestAPanicInAReaderIsAProblemWithTheFile(t *testing.T) {
	if got := outcome(readWith(panicking{}, Options{})); got != "unreadable" {
		t.Error(got)
	}
}
