// Package arff reads Weka's and OpenML's ARFF. It is internal to the application.
package arff

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	name = i18n.Stored("format.arff", "ARFF")

	start     = regexp.MustCompile(`(?i)^(?:\s|%.*\n)*@(?:relation|attribute)\s`)
	attribute = regexp.MustCompile(`(?i)^@attribute\s+(` + quoted + `|[^\s{]+)\s*(.+)`)
	// token is a value or a comment. Commas and spaces both separate them.
	token   = regexp.MustCompile(quoted + `|%.*|[^\s,%]+`)
	escaped = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)`)

	badRow = problem.Define(problem.BadValue, "Line {{.line}} does not have one value for each of the {{count .n}} attributes. "+
		"Write ? for a missing value, and give any weight an attribute of its own.")
)

// Starts reports whether a text starts as ARFF does.
func Starts(head []byte) bool { return start.Match(head) }

type reader struct {
	lines *bufio.Scanner
	line  int
	// omitted has what each attribute is where a sparse row leaves it out.
	omitted []table.Value
}

// Open reads the top of a UTF-8 text.
func Open(text io.Reader, o source.Options) (*source.File, error) {
	r := &reader{lines: bufio.NewScanner(text)}
	r.lines.Buffer(nil, source.MaxRowBytes)
	f := &source.File{Format: []i18n.Message{name.With()}, HasHeader: true}
	err := r.readHeader(f)
	for err == nil && !o.TopIsFull(len(f.Top), 8*len(f.Top)*len(f.Names)) {
		var row source.Row
		if row, err = r.nextRow(); err == nil {
			f.Top = append(f.Top, row)
		}
	}
	f.Complete = errors.Is(err, io.EOF)
	if err != nil && !f.Complete {
		return nil, err
	}
	if len(f.Top) == 0 {
		return nil, source.Empty(true)
	}
	f.Read = func(ctx context.Context, request source.Request) error { return r.read(ctx, f.Top, request) }
	return f, nil
}

func (r *reader) read(ctx context.Context, top []source.Row, request source.Request) error {
	return request.Feed(ctx, func(batch *table.Batch) (more bool, err error) {
		var row source.Row
		if len(top) > 0 {
			row, top = top[0], top[1:]
		} else if row, err = r.nextRow(); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		for i := range batch.Vectors {
			batch.Vectors[i].Add(row.Cell(batch.Vectors[i].Position - 1))
		}
		batch.EndRow(row.Line)
		return true, nil
	})
}

// nextLine passes over blank lines and comments.
func (r *reader) nextLine() (string, error) {
	for r.lines.Scan() {
		r.line++
		line := strings.TrimSpace(r.lines.Text())
		switch {
		case r.lines.Err() != nil: // a broken stream's last line is cut short
		case line == "" || line[0] == '%':
		case !utf8.ValidString(line):
			return "", source.NotUTF8(r.line)
		default:
			return line, nil
		}
	}
	if err := r.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return "", source.RowTooLong(r.line + 1)
	} else if err != nil {
		return "", err
	}
	return "", io.EOF
}

func (r *reader) readHeader(f *source.File) error {
	for {
		line, err := r.nextLine()
		if err != nil || strings.HasPrefix(strings.ToLower(line), "@data") {
			return err
		}
		parts := attribute.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		omitted := table.TextOf("0")
		if choices := tokensOf(strings.Trim(strings.Join(tokensOf(parts[2]), " "), "{}")); parts[2][0] == '{' && len(choices) > 0 {
			omitted = cellOf(choices[0])
		}
		f.Names, r.omitted = append(f.Names, cellOf(parts[1]).Text), append(r.omitted, omitted)
		if len(f.Names) > source.MaxColumns {
			return source.TooManyColumns(r.line)
		}
	}
}

func (r *reader) nextRow() (source.Row, error) {
	line, err := r.nextLine()
	if err != nil {
		return source.Row{}, err
	}
	var cells []table.Value
	if line[0] == '{' {
		cells = r.sparse(line)
	} else {
		for _, text := range tokensOf(line) {
			cells = append(cells, cellOf(text))
		}
	}
	if len(cells) != len(r.omitted) {
		return source.Row{}, badRow.With("line", r.line, "n", len(r.omitted)).At(r.line, "")
	}
	return source.Row{Line: r.line, Cells: cells}, nil
}

// sparse reads {1 0.9, 3 yes}, or returns nil.
func (r *reader) sparse(line string) []table.Value {
	inner, closed := strings.CutSuffix(strings.Join(tokensOf(line[1:]), " "), "}") // which drops a comment
	cells := slices.Clone(r.omitted)
	for pair := range slices.Chunk(tokensOf(inner), 2) {
		column, err := strconv.Atoi(pair[0])
		if !closed || err != nil || len(pair) < 2 || column < 0 || column >= len(cells) {
			return nil
		}
		cells[column] = cellOf(pair[1])
	}
	return cells
}

func tokensOf(line string) []string {
	return slices.DeleteFunc(token.FindAllString(line, -1), func(text string) bool { return text[0] == '%' })
}

func cellOf(text string) table.Value {
	if text == "?" {
		return table.Value{}
	}
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '\'' || text[0] == '"') {
		text = escaped.ReplaceAllStringFunc(text[1:last], unescaped)
	}
	return table.TextOf(source.Clean(text))
}

// unescaped reads an escape as Weka does. A backslash before any other character stands for that character.
func unescaped(escape string) string {
	if char, _, _, err := strconv.UnquoteChar(escape, 0); err == nil {
		return string(char)
	}
	return escape[1:]
}
