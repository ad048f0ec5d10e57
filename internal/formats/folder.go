package formats

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zip"

	"github.com/roclab/roclab/internal/formats/npy"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/formats/xlsx"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// A ZIP is read as the folder that it holds. Its paths are only names: nothing is written under them.

const mostMembers = 10_000

var (
	zipName = i18n.Stored("format.zip", "ZIP")
	zipFile = i18n.Phrase("ZIP file")

	noTable     = problem.Define(problem.Unreadable, "There is no table in this folder or ZIP file. "+acceptedFormats)
	whichTable  = problem.Define(problem.BadParameter, "This folder or ZIP file holds several tables: {{list .tables}}. Which is to be read?")
	zipInZIP    = problem.Define(problem.Unreadable, "This is a ZIP file inside another. Unpack the outer one, and send the table.")
	locked      = problem.Define(problem.Unreadable, "This ZIP file has a password. Unpack it, and send the table inside.")
	otherMethod = problem.Define(problem.Unreadable,
		"This ZIP file is compressed with {{.method}}, which roclab does not read. Unpack it, or zip it again with the usual method, deflate.")
	hasHistory = problem.Define(problem.Unreadable,
		"This is a Delta or Iceberg table, whose files may include deleted rows. Read it with its own library, and write it as Parquet.")
	tooManyMembers = problem.Define(problem.TooLarge,
		"This folder or ZIP file holds more than the limit of {{count .most}} files. Write the table in fewer parts.")
)

// member is a file in a folder or a ZIP.
type member struct {
	path string
	size int64
	open func() (io.ReadCloser, error)
}

func openFolder(ctx context.Context, folder fs.FS, o source.Options, use func(*source.File) error) error {
	var members []member
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if len(members) == mostMembers {
			return tooManyMembers.With("most", mostMembers)
		}
		info, err := fs.Stat(folder, name)
		if err == nil && info.Mode().IsRegular() {
			members = append(members, member{name, info.Size(), func() (io.ReadCloser, error) { return openStored(folder, name, info.Size()) }})
		}
		return err
	})
	if err != nil {
		return err
	}
	return openMembers(ctx, members, o, use)
}

// openStored spares a file on disk from being copied.
func openStored(folder fs.FS, name string, size int64) (io.ReadCloser, error) {
	file, err := folder.Open(name)
	if at, ok := file.(io.ReaderAt); ok && err == nil {
		return struct {
			io.ReadCloser
			Stored
		}{file, io.NewSectionReader(at, 0, size)}, nil
	}
	return file, err
}

// A ZIP names each file's compression by a number. The library itself reads deflate.
var (
	zipMethods      = map[uint16]func(io.Reader) (io.Reader, error){12: newBzip2, 93: newZstd, 95: newXZ}
	otherZIPMethods = map[uint16]string{9: "Deflate64", 14: "LZMA", 98: "PPMd"}
)

func openZIP(ctx context.Context, stored *io.SectionReader, o source.Options, use func(*source.File) error) error {
	archive, err := zip.NewReader(stored, stored.Size())
	if err != nil {
		return source.Damaged(zipFile)
	}
	for method, unpack := range zipMethods {
		archive.RegisterDecompressor(method, func(r io.Reader) io.ReadCloser {
			unpacked, err := unpack(r)
			if err != nil {
				unpacked = strings.NewReader("") // which fails the file's checksum
			}
			return io.NopCloser(unpacked)
		})
	}
	var members []member
	left := uint64(o.Limit())
	for _, f := range archive.File {
		const encrypted = 1
		name := strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "./"), "/")
		switch {
		case f.UncompressedSize64 > left: // the library holds each entry to its stated size
			return source.TooLarge(o.Limit())
		case f.Flags&encrypted != 0:
			return locked.With()
		case path.Base(name) == "data.pkl":
			return pickle.advice.With()
		case !strings.HasSuffix(name, "/"):
			members = append(members, member{name, int64(f.UncompressedSize64), func() (io.ReadCloser, error) { return openPacked(f) }})
		}
		left -= f.UncompressedSize64
	}
	switch {
	case xlsx.IsDocument(archive):
		return xlsx.Open(ctx, archive, stored.Size(), o, use)
	case o.InFolder:
		return zipInZIP.With()
	case len(members) > mostMembers:
		return tooManyMembers.With("most", mostMembers)
	}
	o.Unpacked = new(atomic.Int64)
	return openMembers(ctx, members, o, wrappedIn(zipName.With(), use))
}

func openPacked(f *zip.File) (io.ReadCloser, error) {
	r, err := f.Open()
	if name, isKnown := otherZIPMethods[f.Method]; isKnown {
		return nil, otherMethod.With("method", name)
	} else if err != nil {
		return nil, source.Damaged(zipFile)
	}
	return r, nil
}

func openMembers(ctx context.Context, members []member, o source.Options, use func(*source.File) error) error {
	for _, m := range members {
		switch {
		case history.MatchString(m.path):
			return hasHistory.With()
		case beingWritten.MatchString(m.path):
			return unfinished.With("name", m.path)
		}
	}
	members = slices.DeleteFunc(members, func(m member) bool { return aside.MatchString(m.path) })
	tables := tablesAmong(members)
	if len(tables) == 0 {
		return noTable.With()
	}
	o.InFolder = true
	if !slices.ContainsFunc(members, func(m member) bool { return path.Ext(m.path) != ".npy" }) {
		return openArrays(ctx, members, o, use)
	}
	names := slices.Sorted(maps.Keys(tables))
	chosen, isChosen := findTable(names, o.Sheet)
	truth := -1
	if o.Hints.TruthAmong != nil {
		truth = o.Hints.TruthAmong(names)
	}
	switch {
	case isChosen:
		o.Sheet, truth = "", -1
	case truth >= 0:
		chosen = 1 - truth
	case len(names) > 1:
		return whichTable.With("tables", names).Ask("sheet", names...)
	}
	return openParts(ctx, tables[names[chosen]], o, func(f *source.File) error {
		if truth >= 0 {
			f.OpenTruth = func(o source.Options, use func(*source.File) error) error {
				o.InFolder = true
				return openParts(ctx, tables[names[truth]], o, use)
			}
		} else if len(names) > 1 {
			f.Sheets, f.Sheet = names, names[chosen]
		}
		f.Packed = true
		return use(f)
	})
}

// openArrays reads an .npz, or a folder of .npy files.
func openArrays(ctx context.Context, members []member, o source.Options, use func(*source.File) error) error {
	var arrays []npy.Named
	if len(members) > npy.MostArrays {
		return tooManyMembers.With("most", npy.MostArrays)
	}
	for _, m := range members {
		r, err := m.open()
		if err != nil {
			return err
		}
		copied, remove, err := spool(o.GuardAs(ctx, r, zipFile))
		_ = r.Close() // it was only read
		if err != nil {
			return err
		}
		defer remove()
		arrays = append(arrays, npy.Named{Name: strings.TrimSuffix(path.Base(m.path), ".npy"), Bytes: copied})
	}
	return npy.OpenAll(arrays, o, use)
}
