package formats

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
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
	onlyPartition = problem.Define(problem.BadParameter,
		"Only the folders’ names were chosen. Choose the scores among the files’ own columns.")
)

// parts is one table in several files. A row's line is within its own file.
type parts struct {
	members []member
	options source.Options
	// own names the first part's columns, and partitions those that only its path gives.
	own, partitions []string
}

var digits = regexp.MustCompile(`\d+`)

// sortByNumber puts part 2 before part 10.
func sortByNumber(members []member) {
	keys := map[string]string{}
	for _, m := range members {
		keys[m.path] = digits.ReplaceAllStringFunc(m.path, func(run string) string { return fmt.Sprintf("%020s", run) })
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(keys[a.path], keys[b.path]) })
}

func openParts(ctx context.Context, members []member, o source.Options, use func(*source.File) error) error {
	if err := checkNoneMissing(members); err != nil {
		return err
	}
	sortByNumber(members)
	// Spark writes empty parts of plain text. No other format has a file with no bytes.
	var empty []member
	for _, m := range members {
		if m.size == 0 {
			empty = append(empty, m)
		}
	}
	if at := slices.IndexFunc(empty, func(m member) bool { return packedEnding.MatchString(m.path) }); at >= 0 {
		return emptyPart.With("name", empty[at].path)
	}
	members = slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.size == 0 })
	for len(members) > 0 {
		p, opened := &parts{members: members, options: o}, false
		err := p.open(ctx, members[0], func(first *source.File) error {
			opened = true
			if isText := first.Encoding != ""; !isText && empty != nil {
				return emptyPart.With("name", empty[0].path)
			}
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
		first.Notes, p.options.NeedsNoTop = nil, true
		notes, err := p.read(ctx, first, request)
		all.Notes = append(all.Notes, slices.DeleteFunc(notes, func(n problem.Note) bool {
			return slices.ContainsFunc(all.Notes, func(known problem.Note) bool { return known.Message.Equal(n.Message) })
		})...)
		return err
	}
	return &all
}

// read takes the parts in order, while each core reads one ahead.
func (p *parts) read(ctx context.Context, first *source.File, request source.Request) (notes []problem.Note, _ error) {
	started, notesOf := make([]*table.Part, 0, len(p.members)), make([][]problem.Note, len(p.members))
	ctx, stop := context.WithCancel(ctx)
	defer func() {
		stop()
		for _, part := range started {
			part.Wait()
		}
	}()
	start := func(i int) *table.Part {
		return request.Into.StartPart(ctx, func(builderFor builderFor) (err error) {
			defer source.RecoverAsDamaged(&err, zipFile)
			read := func(f *source.File) error {
				err := p.readOne(ctx, p.members[i], f, request, builderFor)
				notesOf[i] = f.Notes
				return err
			}
			if i == 0 {
				return read(first)
			}
			return p.open(ctx, p.members[i], read)
		})
	}
	for i, m := range p.members {
		for len(started) < min(len(p.members), i+1+source.Cores()) {
			started = append(started, start(len(started)))
		}
		if err := started[i].Take(0); err != nil && !problem.Is(err, problem.Empty) {
			return nil, inMember(m, err)
		}
		if i == 0 {
			request.Into.Expect(int(1.1 * float64(request.Into.Rows()) * float64(p.size()) / float64(m.size)))
		}
		for _, note := range notesOf[i] {
			if !slices.ContainsFunc(notes, func(n problem.Note) bool { return n.Code == note.Code }) {
				notes = append(notes, note)
			}
		}
	}
	return notes, nil
}

func (p *parts) size() (bytes int64) {
	for _, m := range p.members {
		bytes += m.size
	}
	return bytes
}

type builderFor = func(positions []int, constants []table.Value) *table.Builder

// readOne finds the wanted columns in a part by their names.
func (p *parts) readOne(ctx context.Context, m member, f *source.File, request source.Request, into builderFor) error {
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
	for _, spec := range request.Into.Specs() {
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
	request.Into = into(positions, constants)
	return f.Read(ctx, request)
}
