package formats

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

var (
	unfinished = problem.Define(problem.Unreadable,
		"The job that wrote this folder had not finished: {{quote .name}} is still a temporary file. Wait for it, or run it again.")
	partsMissing = problem.Define(problem.Unreadable,
		"Only {{count .found}} of the {{count .n}} parts of {{quote .name}} are here. Add the others.")
	emptyPart = problem.Define(problem.Unreadable,
		"The part {{quote .name}} is empty, which a file of its format cannot be. It was not written in full: write or copy it again.")
)

var (
	// aside matches the marks and checksums of Spark and the Finder, and what people pack beside a table.
	aside = regexp.MustCompile(`(?i)(^|/)([._][^/=]*(/|$)|(readme|licen[cs]e|copying)(-[a-z0-9.]+)??(\.txt|\.rst)?$|thumbs\.db$|desktop\.ini$)` +
		`|\.(md|pdf|docx?|html?|png|jpe?g|svg|py|r|ipynb|ya?ml|log)$`)
	history      = regexp.MustCompile(`(^|/)(_delta_log/|metadata/[^/]*\.metadata\.json$)`)
	beingWritten = regexp.MustCompile(`(^|/)_temporary/|\._COPYING_$|\.inprogress\b`)

	partitionFolder = regexp.MustCompile(`[^/=]+=[^/]*/`)
	packedEnding    = regexp.MustCompile(`\.(gz|bz2|xz|zst)$`)
	// varying matches what may differ among parts: a UUID, a long hash or a number.
	varying = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}|\d+`)
	// ofAnotherRun matches names whose numbers tell models or runs apart, as in epoch_3.csv.
	ofAnotherRun = regexp.MustCompile(`(?i)(^|[^a-z])(model|epoch|run|seed|step|iter|checkpoint|ckpt|trial|exp|version|v|lr)[-_=. ]?\d`)
	oneOfSoMany  = regexp.MustCompile(`(\d+)-of-(\d+)`)
)

// pattern is a member's path with a * for whatever may differ among the parts of one table.
func (m member) pattern() string {
	folder, name := path.Split(m.path)
	name = packedEnding.ReplaceAllString(name, "")
	kept := 0
	for _, found := range ofAnotherRun.FindAllStringIndex(name, -1) {
		kept = found[1] + len(name[found[1]:]) - len(strings.TrimLeft(name[found[1]:], "0123456789.e"))
	}
	return partitionFolder.ReplaceAllString(folder, "") + name[:kept] + varying.ReplaceAllString(name[kept:], "*")
}

// tablesAmong gathers parts into tables. A table is named by its pattern or, if it is one file, by its path.
func tablesAmong(members []member) map[string][]member {
	byPattern := map[string][]member{}
	for _, m := range members {
		byPattern[m.pattern()] = append(byPattern[m.pattern()], m)
	}
	tables := map[string][]member{}
	for name, parts := range byPattern {
		if len(parts) == 1 {
			name = parts[0].path
		}
		if isMark := len(parts) == 1 && parts[0].size == 0 && path.Ext(name) == ""; !isMark {
			tables[name] = parts
		}
	}
	return tables
}

// findTable takes a table's name or number, or the words that only its name starts with, such as test or a folder.
func findTable(names []string, wanted string) (at int, found bool) {
	if at, found := query.Find(names, wanted); found || wanted == "" {
		return max(at, 0), found && wanted != ""
	}
	starts := func(name string) bool {
		rest, has := strings.CutPrefix(name, wanted)
		return has && strings.ContainsAny(rest[:1], "-_./")
	}
	if at = slices.IndexFunc(names, starts); at < 0 || slices.ContainsFunc(names[at+1:], starts) {
		return 0, false
	}
	return at, true
}

// checkNoneMissing holds parts such as test-00001-of-00003 to their number, in each folder.
func checkNoneMissing(parts []member) error {
	type set struct{ folder, of string }
	found := map[set]map[string]bool{}
	for _, m := range parts {
		if numbers := oneOfSoMany.FindStringSubmatch(path.Base(m.path)); numbers != nil {
			own := set{path.Dir(m.path), numbers[2]}
			if found[own] == nil {
				found[own] = map[string]bool{}
			}
			found[own][numbers[1]] = true
		}
	}
	for own, numbers := range found {
		if n, _ := strconv.Atoi(own.of); len(numbers) < n {
			return partsMissing.With("found", len(numbers), "n", n, "name", parts[0].pattern())
		}
	}
	return nil
}
