package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

type file struct {
	name      string
	content   []byte
	isProgram bool
}

func (f file) mode() fs.FileMode {
	if f.isProgram {
		return 0o755
	}
	return 0o644
}

// read gives some of the project's files, as if they were in one folder.
func read(folder string, paths ...string) (files []file, err error) {
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: folder + filepath.Base(path), content: content})
	}
	return files, nil
}

var licences = []string{"LICENSE", "static/licences.txt"}

const metadata = `Metadata-Version: 2.4
Name: roclab
Version: %s
Summary: See what a classifier's threshold does
Requires-Python: >=3.10
License-File: LICENSE
License-File: licences.txt
Classifier: Typing :: Typed
Description-Content-Type: text/markdown

%s`

// wheel follows Python's "Binary distribution format".
func (r release) wheel(p platform, binary file) (file, error) {
	info := "roclab-" + r.version + ".dist-info/"
	sources, _ := filepath.Glob("cmd/python/roclab/*.py") // the pattern is valid
	files, noSources := read("roclab/", append(sources, "cmd/python/roclab/py.typed")...)
	notices, noNotices := read(info+"licenses/", licences...)
	guide, noGuide := os.ReadFile("docs/python.md")
	if err := errors.Join(noSources, noNotices, noGuide); err != nil {
		return file{}, err
	}
	add := func(name, format string, values ...any) {
		files = append(files, file{name: name, content: fmt.Appendf(nil, format, values...)})
	}
	for i, f := range files {
		files[i].content = bytes.Replace(f.content, []byte(`__version__ = "0"`), fmt.Appendf(nil, "__version__ = %q", r.version), 1)
	}
	binary.name = "roclab/" + binary.name
	files = append(append(files, binary), notices...)
	add(info+"METADATA", metadata, r.version, guide)
	add(info+"WHEEL", "Wheel-Version: 1.0\nGenerator: roclab\nRoot-Is-Purelib: false\nTag: py3-none-%s\n",
		strings.ReplaceAll(p.tags, ".", "\nTag: py3-none-"))
	add(info+"entry_points.txt", "[console_scripts]\nroclab = roclab.__main__:main\n")

	var record strings.Builder
	for _, f := range files {
		sum := sha256.Sum256(f.content)
		fmt.Fprintf(&record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.content))
	}
	add(info+"RECORD", "%s%sRECORD,,\n", record.String(), info)
	return r.zip(fmt.Sprintf("roclab-%s-py3-none-%s.whl", r.version, p.tags), files)
}

func (r release) archive(p platform, binary file) (file, error) {
	name := fmt.Sprintf("roclab-%s-%s-%s", r.version, p.system, p.processor)
	files, err := read(name+"/", licences...)
	if err != nil {
		return file{}, err
	}
	binary.name = name + "/" + binary.name
	if p.system == "windows" {
		return r.zip(name+".zip", append(files, binary))
	}
	return r.tar(name+".tar.gz", append(files, binary))
}

func (r release) zip(name string, files []file) (file, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: r.time}
		header.SetMode(f.mode())
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.content)
		}
		if err != nil {
			return file{}, err
		}
	}
	err := w.Close()
	return file{name: name, content: out.Bytes()}, err
}

func (r release) tar(name string, files []file) (file, error) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	for _, f := range files {
		err := w.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode()), Size: int64(len(f.content)), ModTime: r.time})
		if err == nil {
			_, err = w.Write(f.content)
		}
		if err != nil {
			return file{}, err
		}
	}
	err := errors.Join(w.Close(), zipped.Close())
	return file{name: name, content: out.Bytes()}, err
}
