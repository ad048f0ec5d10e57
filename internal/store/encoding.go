package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/bulk"
	"github.com/roclab/roclab/internal/dataset"
)

// encodingVersion names the layout of a stored dataset. Version 1 is:
//
//	uint32   the length of the header
//	header   JSON
//	float64  each model's negatives, then its positives
//	float64  the weights, likewise, if there is a weight column
//	uint8    the groups, likewise, if there is a group column
//
// Numbers are little-endian. A new layout gets a new version, and decode keeps
// reading the old ones.
const encodingVersion = 1

type header struct {
	Name       string         `json:"name"`
	Label      string         `json:"label"`
	Positive   string         `json:"positive"`
	Sizes      [2]int         `json:"sizes"`
	Models     []string       `json:"models"`
	Weight     string         `json:"weight,omitempty"`
	Group      string         `json:"group,omitempty"`
	GroupNames []string       `json:"group_names,omitempty"`
	Format     string         `json:"format"`
	Skipped    []dataset.Skip `json:"skipped,omitempty"`
	Notes      []dataset.Note `json:"notes,omitempty"`
}

func (h header) bodySize() int64 {
	perRow := 8 * len(h.Models)
	if h.Weight != "" {
		perRow += 8
	}
	if h.Group != "" {
		perRow++
	}
	return int64(h.Sizes[0]+h.Sizes[1]) * int64(perRow)
}

// floatColumns lists d's columns of floats in their stored order.
func floatColumns(d *dataset.Dataset) []*dataset.ByClass[float64] {
	var columns []*dataset.ByClass[float64]
	for i := range d.Models {
		columns = append(columns, &d.Models[i].Scores)
	}
	if d.Weighted() {
		columns = append(columns, &d.Weights)
	}
	return columns
}

const floatsAtOnce = 8192

// encode returns the encoded size, and a function that writes the encoding.
func encode(d *dataset.Dataset) (size int64, write func(io.Writer) error, err error) {
	h := header{
		d.Name, d.Label, d.Positive, [2]int{d.Size(0), d.Size(1)}, d.ModelNames(),
		d.Weight, d.Group, d.GroupNames, d.Reading.Format, d.Reading.Skipped, d.Reading.Notes,
	}
	text, err := json.Marshal(h)
	start := append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...)
	return int64(len(start)) + h.bodySize(), func(w io.Writer) error {
		if _, err := w.Write(start); err != nil {
			return err
		}
		var buffer []byte
		for _, column := range floatColumns(d) {
			for _, values := range column {
				for some := range slices.Chunk(values, floatsAtOnce) {
					buffer = buffer[:0]
					for _, x := range some {
						buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(x))
					}
					if _, err := w.Write(buffer); err != nil {
						return err
					}
				}
			}
		}
		_, err := w.Write(slices.Concat(d.Groups[:]...))
		return err
	}, err
}

var errMalformed = errors.New("the encoding is malformed")

// decode reads size bytes. They may be damaged, so it checks each length before
// it allocates; the caller checks the checksum.
func decode(r io.Reader, size int64) (*dataset.Dataset, error) {
	const longestHeader = 4 << 20
	var length uint32
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	text := make([]byte, min(length, longestHeader))
	if _, err := io.ReadFull(r, text); err != nil {
		return nil, err
	}
	var h header
	if json.Unmarshal(text, &h) != nil || len(h.Models) == 0 || min(h.Sizes[0], h.Sizes[1]) < 1 ||
		max(h.Sizes[0], h.Sizes[1]) > dataset.MaxScores || 4+int64(length)+h.bodySize() != size {
		return nil, errMalformed
	}
	d := &dataset.Dataset{
		Name: h.Name, Label: h.Label, Positive: h.Positive, Weight: h.Weight, Group: h.Group, GroupNames: h.GroupNames,
		Reading: dataset.Reading{Format: h.Format, Skipped: h.Skipped, Notes: h.Notes},
	}
	for _, name := range h.Models {
		d.Models = append(d.Models, dataset.Model{Name: name})
	}
	buffer := make([]byte, 8*floatsAtOnce)
	for _, column := range floatColumns(d) {
		for class, n := range h.Sizes {
			column[class] = bulk.Floats(n)
			for some := range slices.Chunk(column[class], floatsAtOnce) {
				if _, err := io.ReadFull(r, buffer[:8*len(some)]); err != nil {
					return nil, err
				}
				for i := range some {
					some[i] = math.Float64frombits(binary.LittleEndian.Uint64(buffer[8*i:]))
				}
			}
		}
	}
	for class, n := range h.Sizes {
		if h.Group != "" {
			d.Groups[class] = make([]uint8, n)
			if _, err := io.ReadFull(r, d.Groups[class]); err != nil {
				return nil, err
			}
		}
	}
	return d, nil
}
