// Package xlsx reads a worksheet's typed cells. It is internal to the application.
//
// It reads the XML itself because excelize streams a sheet only as text, without the
// styles that mark dates or the merged ranges, and takes broken XML for a sheet's end.
package xlsx

import (
	"context"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// MaxBytes limits a workbook before decompression.
const MaxBytes = 100 << 20

var (
	name         = i18n.Stored("format.xlsx", "XLSX, sheet {{quote .sheet}}")
	workbookFile = i18n.Phrase("workbook")
	otherSheets  = i18n.Stored("xlsx.other_sheets", "Only the sheet {{quote .sheet}} was read. The workbook also has {{list .others}}.")

	tooLarge = problem.Define(problem.TooLarge,
		"The workbook is larger than the limit of {{bytes .most}}. Save the sheet as CSV, which may be larger.")
	otherKind   = problem.Define(problem.Unreadable, "This is an .xlsb, OpenDocument or Numbers file. Save it as .xlsx or as CSV.")
	plainZIP    = problem.Define(problem.Unreadable, "This is a ZIP archive, but not an Excel workbook. Unpack it, and send the table inside.")
	noSuchSheet = problem.Define(problem.BadParameter, "The workbook has no sheet {{quote .wanted}}. Its sheets are {{list .sheets}}.")
)

// TooLarge is the refusal of a workbook past [MaxBytes].
func TooLarge() error { return tooLarge.With("most", MaxBytes) }

type workbook struct {
	ctx     context.Context
	options source.Options
	parts   map[string]*zip.File // by name in lower case
	sheets  []sheetEntry
	strings []string
	styles  []style
	// from1904 is the date system of old Macs.
	from1904 bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// Open reads the top of the sheet asked for, or else of the first visible one that
// holds a likely table, and calls use while the rest can be read.
func Open(ctx context.Context, bytes *io.SectionReader, o source.Options, use func(*source.File) error) error {
	archive, err := zip.NewReader(bytes, bytes.Size())
	if err != nil {
		return source.Damaged(workbookFile)
	}
	w := &workbook{ctx: ctx, options: o, parts: map[string]*zip.File{}}
	main, err := w.index(archive.File)
	if err == nil {
		err = w.load(main)
	}
	if err != nil {
		return err
	}
	sheet, err := w.choose()
	if err != nil {
		return err
	}
	return w.withSheet(sheet, func(f *source.File) error {
		if others := slices.Delete(slices.Clone(f.Sheets), sheet, sheet+1); len(others) > 0 && o.Sheet == "" {
			f.Notes = append(f.Notes, problem.Note{Code: "other_sheets", Message: otherSheets.With("sheet", f.Sheet, "others", others)})
		}
		return use(f)
	})
}

// index returns the name of the workbook's main part.
func (w *workbook) index(files []*zip.File) (main string, err error) {
	left := uint64(w.options.Limit())
	err = plainZIP.With()
	for _, f := range files {
		if f.UncompressedSize64 > left { // the library holds each entry to its stated size
			return "", source.TooLarge(w.options.Limit())
		}
		name := strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/"))
		left, w.parts[name] = left-f.UncompressedSize64, f
		switch base := path.Base(name); {
		case base == "workbook.xml":
			main = name
		case base == "workbook.bin", base == "mimetype", path.Ext(name) == ".iwa":
			err = otherKind.With()
		}
	}
	if main == "" {
		return "", err
	}
	return main, nil
}

func (w *workbook) load(main string) error {
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	folder := path.Dir(main)
	err := w.unmarshal(main, &book)
	if err == nil {
		err = w.unmarshal(path.Join(folder, "_rels", "workbook.xml.rels"), &links)
	}
	w.from1904 = book.Properties.From1904
	worksheets := map[string]string{}
	for _, link := range links.All {
		part, absolute := strings.CutPrefix(strings.ToLower(link.Target), "/")
		if !absolute {
			part = path.Join(folder, part)
		}
		switch kind := path.Base(link.Type); {
		case err != nil:
		case kind == "sharedStrings":
			err = w.withPart(part, w.loadStrings)
		case kind == "styles":
			err = w.loadStyles(part)
		default:
			worksheets[link.ID] = part
		}
	}
	for _, sheet := range book.Sheets {
		sheet.part = worksheets[sheet.ID]
		w.sheets = append(w.sheets, sheet)
	}
	if err == nil && len(w.sheets) == 0 {
		return source.Damaged(workbookFile)
	}
	return err
}

// withPart reads a part to its end, where its checksum is.
func (w *workbook) withPart(name string, read func(io.Reader) error) error {
	r, err := w.open(name)
	if err == nil {
		err = read(r)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return w.asProblem(err)
}

func (w *workbook) open(name string) (io.Reader, error) {
	if w.parts[name] == nil {
		return nil, source.Damaged(workbookFile)
	}
	r, err := w.parts[name].Open() // closing it would only recycle a buffer
	return w.options.GuardAs(w.ctx, r, workbookFile), w.asProblem(err)
}

// asProblem takes any error that has no other cause for damage.
func (w *workbook) asProblem(err error) error {
	if err == nil || problem.From(err) != nil || w.ctx.Err() != nil {
		return err
	}
	return source.Damaged(workbookFile)
}

func (w *workbook) unmarshal(name string, into any) error {
	return w.withPart(name, func(r io.Reader) error { return xml.NewDecoder(r).Decode(into) })
}

func (w *workbook) sheetNames() []string {
	names := make([]string, len(w.sheets))
	for i, sheet := range w.sheets {
		names[i] = sheet.Name
	}
	return names
}

// choose passes over covers and notes.
func (w *workbook) choose() (best int, err error) {
	if wanted := w.options.Sheet; wanted != "" {
		if i, ok := query.Find(w.sheetNames(), wanted); ok {
			return i, nil
		}
		return 0, noSuchSheet.With("wanted", wanted, "sheets", w.sheetNames()).Ask("sheet", w.sheetNames()...)
	}
	bestRank := 0
	for i, sheet := range w.sheets {
		if sheet.State != "" && sheet.State != "visible" || len(w.sheets) == 1 {
			continue
		}
		err := w.withSheet(i, func(f *source.File) error {
			if rank := w.options.Hints.Rank(f); rank > bestRank {
				best, bestRank = i, rank
			}
			return nil
		})
		if source.IsDamaged(err) { // or another sheet would be read in its place
			return 0, err
		}
	}
	return best, nil
}

func (w *workbook) withSheet(i int, use func(*source.File) error) error {
	s, err := w.openSheet(w.sheets[i].part)
	if err != nil {
		return err
	}
	defer s.Close()
	layout, err := grid.ReadLayout(s.next, 0, w.options)
	if err != nil {
		return err
	}
	f := layout.File
	f.Sheets, f.Sheet, f.Read = w.sheetNames(), w.sheets[i].Name, layout.ReadAll(s.next)
	f.Format = []i18n.Message{name.With("sheet", f.Sheet)}
	return use(f)
}
