package intake

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/table"
)

func TestAnIDIsDroppedOnlyIfItNeverRepeats(t *testing.T) {
	const rows, top = 400, 300
	for _, layout := range []string{"%[1]v,%[2]v,%[3]v\n", "%[2]v,%[3]v,%[1]v\r\n"} {
		for _, first := range []int{1, 650, 99_999_650} {
			for repeated := top; repeated <= rows; repeated++ {
				for _, back := range []int{1, 200} {
					file := fmt.Sprintf(layout, "id", "label", "score")
					for row := range rows {
						id := first + row
						if row == repeated {
							id -= back
						}
						file += fmt.Sprintf(layout, id, row%2, 1/float64(row+2))
					}
					o := Options{DropsRisingIDs: true}
					o.TopRows, o.BlockSize = top, 256
					u, err := Read(t.Context(), strings.NewReader(file), o)
					if repeated < rows && !errors.Is(err, table.ErrStopsRising) {
						t.Fatalf("%q from %d: row %d repeats an id, and reading gave %v", layout, first, repeated, err)
					}
					if repeated == rows && (err != nil || u.Table.Rows != rows || len(u.Table.Columns) != 2) {
						t.Fatalf("%q from %d: %v, or the id was kept", layout, first, err)
					}
				}
			}
		}
	}
}
