package roles

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/table"
)

var personalWords = vocab("email mail phone telephone mobile address ssn passport iban dob birthdate birthday birth " +
	"surname firstname lastname fullname username 姓名* 电话* 手机* 邮箱* 地址* 身份证* 出生*")

// SinglesOut reports whether a column could tell who a row is: an id, a personal detail or free text.
// The label and the scores never do, since no number can be made without them.
func (r Roles) SinglesOut(t *table.Header, c table.Info) bool {
	switch {
	case r.decidesScores(c.Position):
		return false
	case c.Position == r.Cluster || slices.Contains(r.Units, c.Position) || Unit(c.Name) != "" || personalWords.in(words(c.Name)):
		return true
	case c.Type == table.Date || c.EitherOrder:
		return false
	case saysUnit(c.Name) || (&column{Info: c, words: words(c.Name)}).saysID():
		// That of a few shops is a category. With more values, an id marks clusters.
		const few = 10
		return c.Distinct == 0 || c.Distinct >= few || few*c.Distinct > t.Rows
	}
	seldomRepeats := c.Distinct == 0 || 2*c.Distinct > t.Rows-c.Missing
	return c.Type == table.Text && c.Position != r.Group && seldomRepeats
}

// NamesPerson reports whether a condition is on a column that is named as an id or a personal detail.
func NamesPerson(condition string) bool {
	name := condition[:max(0, strings.IndexAny(condition, "=!<>"))]
	return saysUnit(name) || SaysID(name) || personalWords.in(words(name))
}

var (
	contactWords = vocab("tel fax contact street postcode postal zip zipcode ip forename vorname nachname geburtsdatum telefon adresse 名字*")
	kindsOfName  = vocab("first last full given family middle maiden")
)

// isPersonal reports whether a column seems to hold people's names, birth dates or contact details.
func (c *column) isPersonal() bool {
	rest := slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return word == "name" || word == "names" })
	isName := len(rest) < len(c.words) && (len(rest) == 0 || kindsOfName.in(rest) || unitWords.in(rest))
	isNamedUnit := Unit(c.Name) != "" && c.spaced > 0
	return isName || isNamedUnit || personalWords.in(c.words) || contactWords.in(c.words)
}
