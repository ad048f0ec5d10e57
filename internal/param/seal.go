package param

import "github.com/roclab/roclab/internal/query"

// SealName is the parameter that holds a seal: the cuts of a view, signed for its dataset.
const SealName = "seal"

// seals writes, for each link, the seals of that link's own view.
var seals = func() kind {
	list := texts("SEAL", func(o *Options) *[]string { return &o.Seals })
	list.write = func(o *Options, _ bool) []string {
		if o.Sealer != nil {
			return o.Sealer(o.View)
		}
		return o.Seals
	}
	return list
}()

// Searches reports whether the view has findings from columns that it does not name.
func (v View) Searches() bool { return v.WeakSpots || v.Summary || v.ShowsSearch }

// Cuts returns, as a query, what a seal says of the view. It is empty for a view that needs none.
//
// A search comes with its threshold, since searching at every threshold would tell the rows apart.
// A filter comes with its baseline, which may be read without the filter's dates.
func (v View) Cuts() string {
	scopes := Cutting
	if v.WeakSpots = v.Searches(); v.WeakSpots {
		scopes |= Point
	}
	cuts := Options{View: v}.Query(scopes)
	if len(v.Where) > 0 && v.Baseline != "" {
		cuts += "&" + query.Encode("baseline", v.Baseline)
	}
	return cuts
}

// ParseCuts reads what [View.Cuts] wrote.
func ParseCuts(cuts string) View {
	q, scopes := query.Read(cuts), Cutting|Report
	if q.Bool("weak_spots") {
		scopes |= Point
	}
	return Parse(q, scopes).View
}

// ForBaseline returns the part of a view that applies to its baseline's columns.
func (v View) ForBaseline() View {
	return View{Choice: v.Choice, Inquiry: Inquiry{On: v.On, Baseline: v.Baseline}, Seals: v.Seals}
}
