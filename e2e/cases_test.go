package e2e

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

// departures lists where got differs from want. Objects may hold more than is wanted.
func departures(path string, want, got any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for key := range want {
				if _, present := got[key]; !present {
					found = append(found, path+"."+key+" is absent")
				}
				found = append(found, departures(path+"."+key, want[key], got[key])...)
			}
			return found
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				found = append(found, departures(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])...)
			}
			return found
		}
	case float64:
		slack := 1e-9 * math.Abs(want)
		if !strings.Contains(path, ".p_") { // a tiny p-value must still be right
			slack += 1e-12
		}
		if strings.HasSuffix(path, ".multiclass.log_loss") { // the reference takes a float32 as its bits, not as its shortest decimal
			slack *= 10
		}
		if got, ok := got.(float64); ok && math.Abs(got-want) <= slack {
			return nil
		}
	}
	if reflect.DeepEqual(want, got) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %.100v, want %v", path, got, want)}
}

// The cases are synthetic. Their answers are from scikit-learn 1.9.1, SciPy 1.18.1,
// statsmodels and pROC 1.18.0.
func TestReferenceCases(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range decode[[]struct {
		Why, File, Query, Get string
		Status                int
		With                  map[string]string
		Expect                any
		Warns, Finds, Never   []string
	}](readCase("cases.json")) {
		var r reply
		if c.Get != "" && c.File != "" {
			r = s.get(strings.Replace(c.Get, "{id}", s.save(readCase(c.File), c.Query).ID, 1))
		} else if c.Get != "" {
			r = s.get(c.Get)
		} else if c.With != nil {
			files := []string{"file", readCase(c.File)}
			for field, name := range c.With {
				files = append(files, field, readCase(name))
			}
			r = s.evaluate(c.Query, files...)
		} else {
			// This is the type that curl --data-binary sends.
			r = s.call("POST", "/api/v1/evaluate?"+c.Query, readCase(c.File), "Content-Type", "application/x-www-form-urlencoded")
		}
		found := departures("", c.Expect, decode[any](r.body))
		for _, code := range c.Warns {
			if !strings.Contains(r.body, `"code":"`+code+`"`) {
				found = append(found, "no warning "+code)
			}
		}
		for _, kind := range c.Finds {
			if !strings.Contains(r.body, `"kind":"`+kind+`"`) {
				found = append(found, "no finding "+kind)
			}
		}
		for _, kind := range c.Never {
			if strings.Contains(r.body, `"kind":"`+kind+`"`) || strings.Contains(r.body, `"code":"`+kind+`"`) {
				found = append(found, "it says "+kind)
			}
		}
		if r.status != c.Status || len(found) > 0 {
			t.Errorf("%s (%s%s): status %d, %q", c.Why, c.File, c.Get, r.status, found)
		}
	}
}
