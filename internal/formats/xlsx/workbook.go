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
	"github.com/roclab/roclab/internal/warning"
)

// maxBytes limits a workbook before decompression.
const maxBytes = 100 << 20

var (
	name         = i18n.Stored("format.xlsx", "XLSX, sheet {{quote .sheet}}")
	workbookFile = i18n.Phrase("workbook")
	otherSheets  = i18n.Stored("xlsx.other_sheets", "Only the sheet {{quote .sheet}} was read. The workbook also has {{list .others}}.")

	tooLarge = problem.Define(problem.TooLarge,
		"The workbook is larger than the limit of {{bytes .most}}. Save the sheet as CSV, which may be larger.")
	otherKind = problem.Define(problem.Unreadable,
		"This is an .xlsb, OpenDocument, Numbers or Word file. Save its table as .xlsx or as CSV.")
	noSuchSheet = problem.Define(problem.BadParameter, "The workbook has no sheet {{quote .wanted}}. Its sheets are {{list .sheets}}.")
)

// IsDocument tells the ZIP of a spreadsheet or the like from one that is a folder.
func IsDocument(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool {
		name := partName(f.Name)
		return name == packageLinks || name == "mimetype" || path.Base(name) == "workbook.xml" || path.Ext(name) == ".iwa"
	})
}

const packageLinks = "_rels/.rels"

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

type workbook struct {
	ctx       context.Context
	options   source.Options
	parts     map[string]*zip.File // by name in lower case
	sheets    []sheetEntry
	strings   []string
	untrimmed map[string]string
	styles    []style
	// from1904 is the date system of old Macs.
	from1904 bool
	// uncalculated means that the program that wrote it left its formulas for a spreadsheet to work out.
	uncalculated bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// Open reads the top of the sheet asked for, or else of the first visible one that
// holds a likely table, and calls use while the rest can be read.
func Open(ctx context.Context, archive *zip.Reader, size int64, o source.Options, use func(*source.File) error) error {
	if size > maxBytes {
		return tooLarge.With("most", maxBytes)
	}
	w := &workbook{ctx: ctx, options: o, parts: map[string]*zip.File{}, untrimmed: map[string]string{}}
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
			f.Notes = append(f.Notes, problem.Note{Code: warning.OtherSheets, Message: otherSheets.With("sheet", f.Sheet, "others", others)})
		}
		return use(f)
	})
}

// index returns the name of the workbook's main part.
func (w *workbook) index(files []*zip.File) (main string, err error) {
	for _, f := range files {
		name := partName(f.Name)
		w.parts[name] = f
		if path.Base(name) == "workbook.xml" {
			main = name
		}
	}
	if w.parts[packageLinks] != nil {
		links, err := w.links("")
		if err != nil {
			return "", err
		}
		if at := slices.IndexFunc(links, func(l link) bool { return l.Type == "officeDocument" }); at >= 0 {
			main = links[at].Target
		}
	}
	if path.Ext(main) != ".xml" || path.Base(main) == "document.xml" {
		return "", otherKind.With()
	}
	return main, nil
}

// link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// links returns those of a part, or of the package, with the last word of each type and the whole name of each target.
func (w *workbook) links(part string) ([]link, error) {
	var list struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := w.unmarshal(path.Join(folder, "_rels", name+".rels"), &list)
	for i, l := range list.Links {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join(folder, l.Target)
		}
		list.Links[i] = link{l.ID, path.Base(l.Type), partName(l.Target)}
	}
	return list.Links, err
}

func (w *workbook) load(main string) error {
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	if err := w.unmarshal(main, &book); err != nil {
		return err
	}
	w.from1904, w.uncalculated = book.Properties.From1904, book.Calculation.OnLoad
	links, err := w.links(main)
	worksheets := map[string]string{}
	for _, link := range links {
		switch {
		case err != nil:
		case link.Type == "sharedStrings":
			err = w.withPart(link.Target, w.loadStrings)
		case link.Type == "styles":
			err = w.loadStyles(link.Target)
		default:
			worksheets[link.ID] = link.Target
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
	f.Untrimmed = w.untrimmed
	f.Format = []i18n.Message{name.With("sheet", f.Sheet)}
	return use(f)
}
