// Package static embeds the styles, scripts and files that browsers fetch. It is
// the application's own, not a library.
package static

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

//go:embed css js third_party icon.svg
var files embed.FS

// TumoursCSV is the shipped sample.
//
//go:embed samples/tumours.csv
var TumoursCSV string

// Licences holds the licence of roclab and of all that its binary contains.
//
//go:embed licences.txt
var Licences string

// Asset is one file to serve.
type Asset struct {
	ContentType string
	// Version changes whenever the content does. Scripts share one, since they
	// import each other by relative path.
	Version string
	Plain   []byte
	Gzipped func() []byte
}

// The types are spelled out because mime's table depends on the machine.
var contentTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

// Stylesheet is the name of all the CSS files joined, in the order of their names.
const Stylesheet = "css/roclab.css"

var assets = sync.OnceValue(func() map[string]*Asset {
	all := map[string]*Asset{}
	var scripts []byte
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		contentType, served := contentTypes[path.Ext(name)]
		if err != nil || !served {
			return err
		}
		content, err := files.ReadFile(name)
		if strings.HasPrefix(name, "js/") {
			scripts = append(append(scripts, name...), content...)
		} else if strings.HasPrefix(name, "css/") {
			name = Stylesheet
		}
		if all[name] == nil {
			all[name] = &Asset{ContentType: contentType}
		}
		all[name].Plain = append(all[name].Plain, content...)
		return err
	})
	if err != nil {
		panic(err) // embedded files cannot fail to read
	}
	for name, a := range all {
		versioned := a.Plain
		if strings.HasPrefix(name, "js/") {
			versioned = scripts
		}
		a.Version = fmt.Sprintf("%.6x", sha256.Sum256(versioned))
		a.Gzipped = sync.OnceValue(func() []byte { return compress(a.Plain) })
	}
	return all
})

func compress(content []byte) []byte {
	var out bytes.Buffer
	// The level is valid and a buffer cannot fail, so none of these can.
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

// Find returns the asset with this name, such as "js/main.js".
func Find(name string) (*Asset, bool) {
	a, ok := assets()[name]
	return a, ok
}

// Path returns the route of an asset's current content.
func Path(name string) string { return "/static/" + assets()[name].Version + "/" + name }
