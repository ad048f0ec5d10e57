package charts

import (
	"encoding/json"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/roclab/roclab/internal/i18n"
)

// JSON returns the plot for the page's script. The options are go-echarts', sent as
// data and never through its renderer. The series and the axes are two charts, one
// over the other: laying out the axes is half the work of a redraw, and they seldom change.
func (p *Plot) JSON(r i18n.Reader) (string, error) {
	series, splits := p.seriesChart()
	text, err := json.Marshal(struct {
		Series any          `json:"series"`
		Axes   any          `json:"axes"`
		Ticks  [2][]Tick    `json:"ticks"`
		Knots  []Knot       `json:"knots"`
		Track  [][3]float64 `json:"track"`
		Splits [][2]string  `json:"splits"`
	}{series, p.axesChart(r), [2][]Tick{p.X.Ticks, p.Y.Ticks}, p.X.Knots, p.Track, splits})
	return string(text), err
}

func option(chart *echarts.Line, v echarts.ConfigurationVisitor) map[string]any {
	chart.SetGlobalOptions(echarts.WithAnimation(false))
	chart.Accept(v)
	chart.Validate()
	return chart.JSON()
}

// seriesChart also returns the pairs of fills that the script clips to either side of
// the threshold.
func (p *Plot) seriesChart() (map[string]any, [][2]string) {
	chart, splits := echarts.NewLine(), [][2]string{}
	chart.SetGlobalOptions(echarts.WithXAxisOpts(opts.XAxis{Type: "value", Min: 0, Max: 1, Show: opts.Bool(false)}),
		echarts.WithYAxisOpts(opts.YAxis{Type: "value", Min: 0, Max: 1, Show: opts.Bool(false)}))
	add := func(s Series) {
		// Pairs are a third the size of opts.LineData.
		chart.AddSeries("", nil, append(s.style(), func(one *echarts.SingleSeries) { one.Data = append([]Point{}, s.Points...) })...)
	}
	for _, s := range p.Series {
		if s.Split != nil {
			add(Series{Points: s.Points, Fill: s.Split[0]})
			s.Fill, splits = s.Split[1], append(splits, [2]string{s.Split[0].CSS(), s.Split[1].CSS()})
		}
		add(s)
	}
	return option(chart, still{}), splits
}

func (p *Plot) axesChart(r i18n.Reader) map[string]any {
	line := &opts.AxisLine{Show: opts.Bool(true), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: Faint.CSS()}}
	noGrid := &opts.SplitLine{Show: opts.Bool(false)}
	chart := echarts.NewLine()
	chart.SetGlobalOptions(
		echarts.WithXAxisOpts(
			opts.XAxis{Type: "value", Min: 0, Max: 1, Name: p.X.Name.In(r), NameLocation: "middle", NameGap: 26, AxisLine: line, SplitLine: noGrid}),
		echarts.WithYAxisOpts(
			opts.YAxis{Type: "value", Min: 0, Max: 1, Name: p.Y.Name.In(r), NameLocation: "middle", NameGap: 38, AxisLine: line, SplitLine: noGrid}),
	)
	return option(chart, ticked{plot: p, reader: r})
}

// still describes a chart that takes no input and has no parts but its own: even
// hidden, each would cost time in every redraw.
type still struct {
	echarts.BaseConfigurationVisitor
}

func (still) VisitTitleOpt(opts.Title) any     { return nil }
func (still) VisitLegendOpt(opts.Legend) any   { return nil }
func (still) VisitTooltipOpt(opts.Tooltip) any { return nil }
func (still) VisitToolbox(opts.Toolbox) any    { return nil }

func (still) VisitSeriesOpt(all echarts.MultiSeries) any {
	type emphasis struct {
		Disabled bool `json:"disabled"`
	}
	type series struct {
		echarts.SingleSeries
		Silent   bool     `json:"silent"`
		Clip     bool     `json:"clip"`
		Emphasis emphasis `json:"emphasis"`
	}
	described := make([]series, len(all))
	for i, one := range all {
		described[i] = series{SingleSeries: one, Silent: true, Emphasis: emphasis{true}}
	}
	return described
}

// ticked adds the fields of ECharts 6 that place an axis's ticks, which go-echarts lacks.
type ticked struct {
	still
	plot   *Plot
	reader i18n.Reader
}

type fields = map[string]any

type axisTicks struct {
	Silent          bool   `json:"silent"`
	NameMoveOverlap bool   `json:"nameMoveOverlap"`
	NameTextStyle   fields `json:"nameTextStyle"`
	AxisLabel       fields `json:"axisLabel"`
	AxisTick        fields `json:"axisTick"`
}

func ticksOf(a Axis) axisTicks {
	const muted = "var(--muted)"
	places := make([]float64, len(a.Ticks))
	for i, tick := range a.Ticks {
		places[i] = tick.At
	}
	return axisTicks{
		Silent:        true,
		NameTextStyle: fields{"color": muted},
		AxisTick:      fields{"show": true, "length": 4, "customValues": places},
		AxisLabel: fields{
			"color":        muted,
			"fontSize":     11,
			"margin":       7,
			"hideOverlap":  true,
			"showMinLabel": true,
			"showMaxLabel": true,
			"customValues": places,
		},
	}
}

// These put go-echarts' fields a level below ours, which then take their place in the JSON.
type (
	xAxis struct{ opts.XAxis }
	yAxis struct{ opts.YAxis }
)

func (t ticked) VisitXAxis(axes []opts.XAxis) any {
	return struct {
		xAxis
		axisTicks
	}{xAxis{axes[0]}, ticksOf(t.plot.X)}
}

func (t ticked) VisitYAxis(axes []opts.YAxis) any {
	return struct {
		yAxis
		axisTicks
	}{yAxis{axes[0]}, ticksOf(t.plot.Y)}
}

// Visit gives a small plot the short names of its axes.
func (t ticked) Visit(option map[string]any) {
	const tooSmall = 215 // pixels, with the axes
	names := func(x, y string) fields { return fields{"xAxis": fields{"name": x}, "yAxis": fields{"name": y}} }
	x, y := t.plot.X, t.plot.Y
	option["media"] = []fields{
		{"query": fields{"maxHeight": tooSmall}, "option": names(x.Name.In(t.reader), y.shortName(t.reader))},
		{"query": fields{"maxWidth": tooSmall}, "option": names(x.shortName(t.reader), y.shortName(t.reader))},
		{"option": names(x.Name.In(t.reader), y.Name.In(t.reader))},
	}
}

func (s Series) style() []echarts.SeriesOpts {
	line := opts.LineStyle{Color: s.Line.CSS(), Width: s.Width(), Type: "solid"}
	if s.Dashed {
		line.Type = "dashed"
	}
	style := []echarts.SeriesOpts{
		echarts.WithLineChartOpts(opts.LineChart{ShowSymbol: opts.Bool(s.Dots), Symbol: "circle", SymbolSize: 7}),
		echarts.WithLineStyleOpts(line),
		echarts.WithItemStyleOpts(opts.ItemStyle{Color: s.Line.CSS()}),
	}
	if s.Fill != "" {
		style = append(style, echarts.WithAreaStyleOpts(opts.AreaStyle{Color: s.Fill.CSS(), Opacity: opts.Float(1)}))
	}
	return style
}
