package scorefile

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

func limitWorkbook(ctx context.Context, r io.Reader) io.Reader {
	return &guard{
		ctx: ctx, r: r, left: maxWorkbookBytes, what: "file",
		tooLarge: problem.New(problem.TooLarge, "The workbook is larger than the limit of %s. Save the sheet as CSV, which may be larger.", number.Bytes(maxWorkbookBytes)),
	}
}

func withWorkbook(ctx context.Context, path string, o Options, use func(*table) error) (err error) {
	defer recoverAsDamaged(&err, "workbook")
	archive, err := zip.OpenReader(path)
	if err != nil {
		return damaged("workbook")
	}
	defer archive.Close()
	if err := checkArchive(archive.File, o); err != nil {
		return err
	}
	book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, TmpDir: filepath.Dir(path), UnzipSizeLimit: max(o.maxBytes(), 16<<20)})
	if book != nil {
		defer book.Close()
	}
	if err != nil {
		return damaged("workbook")
	}
	sheet, err := chooseSheet(book, o)
	if err != nil {
		return err
	}
	if o.previewOnly {
		return withSheet(book, sheet, use)
	}
	// excelize takes broken XML for the end of a sheet, so check it meanwhile.
	var check errgroup.Group
	check.Go(func() error { return checkSheets(ctx, archive.File) })
	err = withSheet(book, sheet, use)
	if broken := check.Wait(); broken != nil {
		return broken
	}
	return err
}

// recoverAsDamaged keeps a library's panic on a malformed file from being ours.
func recoverAsDamaged(err *error, what string) {
	if recover() != nil {
		*err = damaged(what)
	}
}

func checkArchive(files []*zip.File, o Options) error {
	left := uint64(o.maxBytes())
	for _, f := range files {
		if f.UncompressedSize64 > left { // archive/zip holds each entry to its stated size
			return TooLarge(o.maxBytes())
		}
		left -= f.UncompressedSize64
	}
	has := func(suffix string) bool {
		return slices.ContainsFunc(files, func(f *zip.File) bool { return strings.HasSuffix(strings.ToLower(f.Name), suffix) })
	}
	switch {
	case has("workbook.xml"):
		return nil
	case has("workbook.bin"), has("mimetype"), has(".iwa"):
		return problem.New(problem.Unreadable, "This is an .xlsb, OpenDocument or Numbers file. Save it as .xlsx or as CSV.")
	}
	return problem.New(problem.Unreadable, "This is a ZIP archive, but not an Excel workbook. Unpack it, and send the table inside. %s", acceptedFormats)
}

func checkSheets(ctx context.Context, files []*zip.File) error {
	for _, f := range files {
		if name := strings.ToLower(f.Name); !strings.HasSuffix(name, ".xml") || !strings.Contains(name, "worksheets") {
			continue
		}
		r, err := f.Open()
		if err != nil {
			return damaged("workbook")
		}
		for decoder := xml.NewDecoder(r); err == nil; {
			if _, err = decoder.Token(); err == nil {
				err = ctx.Err()
			}
		}
		if closeErr := r.Close(); !errors.Is(err, io.EOF) || closeErr != nil {
			return errors.Join(ctx.Err(), damaged("workbook"))
		}
	}
	return nil
}

// chooseSheet takes the sheet asked for, or else the first visible one that
// holds a table of scores, passing over covers and notes.
func chooseSheet(book *excelize.File, o Options) (string, error) {
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return "", damaged("workbook")
	}
	if o.Sheet != "" {
		if i, ok := query.Find(sheets, o.Sheet); ok {
			return sheets[i], nil
		}
		return "", problem.New(problem.BadParameter, "The workbook has no sheet %s. Its sheets are %s.",
			message.Quote(o.Sheet), message.List(sheets)).Ask("sheet", sheets...)
	}
	best, bestRank := sheets[0], 0
	for _, sheet := range sheets {
		if visible, err := book.GetSheetVisible(sheet); err != nil || !visible || len(sheets) == 1 {
			continue
		}
		rank := 0
		_ = withSheet(book, sheet, func(t *table) error { // a sheet that fails keeps rank 0
			rank = sheetRank(t, o)
			return nil
		})
		if rank > bestRank {
			best, bestRank = sheet, rank
		}
	}
	return best, nil
}

func sheetRank(t *table, o Options) int {
	const manyRows = 10
	l, err := readLayout(t, o)
	if err != nil {
		return 0
	}
	p, err := newPlan(t, l, o)
	plain := err == nil && (p.label == nil || p.label.truthStrength() > 0 || p.label.values.plain())
	switch {
	case plain, len(l.cases) >= manyRows && p != nil && len(p.scores) > 0 && !problem.Is(err, problem.NoSuchColumn):
		return 3
	case err == nil:
		return 2
	}
	return 1
}

func withSheet(book *excelize.File, sheet string, use func(*table) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return damaged("workbook")
	}
	defer rows.Close()
	return use(&table{source: &sheetSource{rows: rows}, format: "XLSX, sheet " + message.Quote(sheet), sheets: book.GetSheetList(), sheet: sheet})
}

func (p *plan) sheetNote() []dataset.Note {
	t := p.table
	if len(t.sheets) < 2 || p.options.Sheet != "" {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(t.sheets), func(sheet string) bool { return sheet == t.sheet })
	return []dataset.Note{{
		Code:    "other_sheets",
		Message: "Only the sheet " + message.Quote(t.sheet) + " was read. The workbook also has " + message.List(others) + ".",
	}}
}

type sheetSource struct {
	rows *excelize.Rows
	line int
}

func (s *sheetSource) next() (row, error) {
	if !s.rows.Next() {
		if s.rows.Error() != nil {
			return row{}, damaged("workbook")
		}
		return row{}, io.EOF
	}
	s.line++
	cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return row{}, damaged("workbook")
	}
	if len(cells) > maxColumns {
		return row{}, tooManyColumns(s.line)
	}
	for i, cell := range cells {
		cells[i] = cleanCell(cell)
	}
	return row{line: s.line, cells: cells}, nil
}
