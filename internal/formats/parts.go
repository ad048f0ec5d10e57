package formats

import (
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var (
	inParts     = i18n.Stored("format.parts_count", "in {{count .n}} parts")
	inPart      = i18n.Phrase("In {{.name}}: {{.problem}}")
	partsDiffer = problem.Define(problem.Unreadable,
		"It has the columns {{list .theirs}}, but the first part has {{list .ours}}. Every part needs the same ones. "+
			"For CSV, write each with its header.")
	allPartsBare  = problem.Define(problem.Empty, "No part of the folder has any rows.")
	onlyPartition = problem.Define(problem.BadParameter, "Only the folders’ names were chosen. Choose the scores among the files’ own columns.")
)

// parts is one table in several files. A row's line is within its own file.
type parts struct {
	members []member
	options source.Options
	// own names the first part's columns, and partitions those that only its path gives.
	own, partitions []string
}

func openParts(ctx context.Context, members []member, o source.Options, use func(*source.File) error) error {
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.path, b.path) })
	for len(members) > 0 {
		p, opened := &parts{members: members, options: o}, false
		err := p.open(ctx, members[0], func(first *source.File) error {
			opened = true
			return use(p.join(first))
		})
		late, isLate := errors.AsType[*source.LateColumns](err)
		switch {
		case isLate:
			o.Columns = late.Names
			if o.Unpacked != nil {
				o.Unpacked = new(atomic.Int64)
			}
		case opened:
			return err
		case problem.Is(err, problem.Empty):
			members = members[1:]
		default:
			return inMember(members[0], err)
		}
	}
	return allPartsBare.With()
}

func (p *parts) open(ctx context.Context, m member, use func(*source.File) error) error {
	r, err := m.open()
	if err != nil {
		return err
	}
	defer r.Close()
	return Open(ctx, r, p.options, use)
}

func inMember(m member, err error) error {
	if p := problem.From(err); p != nil {
		p.Message = inPart.With("name", m.path, "problem", p.Message)
	}
	return err
}

// partitions returns the columns in a path such as day=2026-01-02/part-0.parquet, but for those that the file has itself.
func (m member) partitions(own []string) (names []string, cells []table.Value) {
	const hiveBlank = "__HIVE_DEFAULT_PARTITION__"
	unescaped := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
		return source.Clean(strings.ToValidUTF8(text, "\ufffd"))
	}
	for folder := range strings.SplitSeq(path.Dir(m.path), "/") {
		if name, value, found := strings.Cut(folder, "="); found && !slices.Contains(own, unescaped(name)) {
			names = append(names, unescaped(name))
			cells = append(cells, table.TextOf(unescaped(strings.TrimPrefix(value, hiveBlank))))
		}
	}
	return names, cells
}

// join makes the first part stand for them all.
func (p *parts) join(first *source.File) *source.File {
	var cells []table.Value
	p.own = first.Names
	p.partitions, cells = p.members[0].partitions(p.own)
	all := *first
	all.Names, all.Top = slices.Concat(p.own, p.partitions), nil
	for _, row := range first.Top {
		own := make([]table.Value, len(p.own))
		copy(own, row.Cells)
		all.Top = append(all.Top, source.Row{Line: row.Line, Cells: append(own, cells...)})
	}
	if len(p.members) > 1 {
		all.Complete, all.Rows = false, 0
		all.Format = append(all.Format, inParts.With("n", len(p.members)))
	}
	if first.MayGrow {
		p.options.Columns = p.own
	}
	all.Read = func(ctx context.Context, request source.Request) error {
		known := len(first.Notes)
		err := p.read(ctx, first, request)
		all.Notes = append(all.Notes, first.Notes[known:]...)
		return err
	}
	return &all
}

func (p *parts) read(ctx context.Context, first *source.File, request source.Request) error {
	if err := p.readOne(ctx, p.members[0], first, request); err != nil {
		return inMember(p.members[0], err)
	}
	var size int64
	for _, m := range p.members {
		size += m.size
	}
	request.Into.Expect(int(1.05 * float64(request.Into.Rows()) * float64(size) / float64(p.members[0].size)))
	for _, m := range p.members[1:] {
		err := p.open(ctx, m, func(f *source.File) error {
			err := p.readOne(ctx, m, f, request)
			for _, note := range f.Notes {
				if !slices.ContainsFunc(first.Notes, func(n problem.Note) bool { return n.Code == note.Code }) {
					first.Notes = append(first.Notes, note)
				}
			}
			return err
		})
		if err != nil && !problem.Is(err, problem.Empty) {
			return inMember(m, err)
		}
	}
	return nil
}

// readOne finds the wanted columns in a part by their names.
func (p *parts) readOne(ctx context.Context, m member, f *source.File, request source.Request) error {
	partitions, cells := m.partitions(p.own)
	if f.MayGrow && len(f.Names) > len(p.own) {
		return &source.LateColumns{Names: f.Names}
	}
	if !slices.Equal(slices.Sorted(slices.Values(f.Names)), slices.Sorted(slices.Values(p.own))) || !slices.Equal(partitions, p.partitions) {
		return partsDiffer.With("theirs", slices.Concat(f.Names, partitions), "ours", slices.Concat(p.own, p.partitions))
	}
	positionOf := func(position int) int {
		if position == 0 || position > len(p.own) {
			return 0
		}
		if name := p.own[position-1]; f.Names[position-1] != name {
			return 1 + slices.Index(f.Names, name)
		}
		return position
	}
	var positions []int
	var constants []table.Value
	for _, spec := range request.Into.AllSpecs() {
		if spec.Position <= len(p.own) {
			positions = append(positions, positionOf(spec.Position))
		} else {
			constants = append(constants, cells[spec.Position-len(p.own)-1])
		}
	}
	if positions == nil {
		return onlyPartition.With().Ask("score")
	}
	request.Key = positionOf(request.Key)
	request.Into.StartPart(positions, constants)
	return f.Read(ctx, request)
}
