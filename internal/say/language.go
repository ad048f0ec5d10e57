// Package say words things in the reader's language. English is in the source, and each other language is
// one file. It is internal to the application.
package say

import (
	"context"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// Language is one that roclab speaks, by its place among [Languages].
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

// localizers reads the files on first use, which most commands never come to.
var localizers = sync.OnceValue(func() (all []*i18n.Localizer) {
	bundle := i18n.NewBundle(language.English)
	for _, tag := range tags[1:] {
		if _, err := bundle.LoadMessageFileFS(files, "languages/"+tag.String()+".json"); err != nil {
			panic(err) // the files are part of the binary, and tested
		}
		all = append(all, i18n.NewLocalizer(bundle, tag.String()))
	}
	return all
})

// Translation gives a language's own words for a message, and reports whether it has any.
func (l Language) Translation(config *i18n.LocalizeConfig) (string, bool) {
	if l == English {
		return "", false
	}
	text, err := localizers()[l-1].Localize(config)
	return text, err == nil
}

// Languages lists them, English first.
func Languages() (all []Language) {
	for i := range tags {
		all = append(all, Language(i))
	}
	return all
}

// Code is as in a link, such as zh.
func (l Language) Code() string { return tags[l].String() }

// Name is what its speakers call it.
func (l Language) Name() string { return T(l, "English") }

// Match returns the best language for an Accept-Language header or a code such as zh-CN, and whether any fits.
func Match(wanted string) (Language, bool) {
	preferred, _, _ := language.ParseAcceptLanguage(wanted)
	for _, tag := range preferred {
		// A reader of traditional Chinese is better served by simplified than by a language that they did not ask for.
		base, _ := tag.Base()
		if i := slices.IndexFunc(tags, func(own language.Tag) bool { ownBase, _ := own.Base(); return ownBase == base }); i >= 0 {
			return Language(i), true
		}
	}
	return English, false
}

// Reader is whom something is said to: a request's context, or a language itself.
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
