// Package i18n is the one way to write, fill and translate a phrase. English is in the source, and
// each other language is one file.
package i18n

import (
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// Language is an index into [Languages].
type Language uint8

// English is the zero language.
const English Language = 0

//go:embed languages/*.json
var files embed.FS

var tags = func() []language.Tag {
	tags := []language.Tag{language.English}
	names, _ := fs.Glob(files, "languages/*.json")
	for _, name := range names {
		tags = append(tags, language.MustParse(strings.TrimSuffix(path.Base(name), ".json")))
	}
	return tags
}()

// translations has each language's texts by their English. It reads the files on first use,
// since most commands need only English.
var translations = sync.OnceValue(func() []map[Phrase]string {
	all := make([]map[Phrase]string, len(tags))
	for _, l := range Languages()[1:] {
		file, err := files.ReadFile("languages/" + l.Code() + ".json")
		if err == nil {
			err = json.Unmarshal(file, &all[l])
		}
		if err != nil {
			panic(err) // the files are part of the binary, and tested
		}
	}
	return all
})

// text returns a phrase's template in this language, or else in English.
func (l Language) text(p Phrase) string {
	if l == English {
		return string(p)
	}
	if text, found := translations()[l][p]; found {
		return text
	}
	return string(p)
}

// Languages lists them, English first.
func Languages() []Language {
	all := make([]Language, len(tags))
	for i := range all {
		all[i] = Language(i)
	}
	return all
}

// Code is the language's name in a link, such as zh.
func (l Language) Code() string { return tags[l].String() }

// Name is what its speakers call it.
func (l Language) Name() string { return T(l, "English") }

// Match returns the best language for an Accept-Language header or a code such as zh-CN, and whether any fits.
// It ignores script and region: a reader of traditional Chinese is better served by simplified than by English.
func Match(wanted string) (Language, bool) {
	preferred, _, _ := language.ParseAcceptLanguage(wanted)
	for _, tag := range preferred {
		wantedBase, _ := tag.Base()
		for i, own := range tags {
			if base, _ := own.Base(); base == wantedBase {
				return Language(i), true
			}
		}
	}
	return English, false
}

// Reader is whatever knows the reader's language: a request's context, or a [Language] itself.
type Reader interface{ Value(key any) any }

type languageKey struct{}

// Value makes a language a [Reader].
func (l Language) Value(any) any { return l }

// With gives a context its language.
func With(ctx context.Context, l Language) context.Context {
	return context.WithValue(ctx, languageKey{}, l)
}

// Of returns a reader's language.
func Of(r Reader) Language {
	l, _ := r.Value(languageKey{}).(Language)
	return l
}
