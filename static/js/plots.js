import { all, need, whenPatched } from "./dom.js";

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{at: number, label: string}} Tick
 * @typedef {{data: Point[] | null, lineStyle?: object}} Series
 * @typedef {object} Chart what templates/charts sends
 * @property {{series: Series[], xAxis: object[], yAxis: object[]}} option
 * @property {[x: string, y: string]} shortNames
 * @property {Tick[]} xTicks
 * @property {Tick[]} yTicks
 * @property {import("./axis.js").Knots} knots
 * @property {[x: number, y: number, value: number][] | null} track
 * @property {([left: string, right: string] | null)[]} splits
 *
 * @typedef {object} ECharts
 * @property {(option: object, settings?: object) => void} setOption
 * @property {() => void} resize
 * @property {() => void} dispose
 *
 * @typedef {{echarts: ECharts, chart: Chart, source: string, box: string, cut: number}} Drawing
 */

/** The pixels that an axis needs for its whole name. */
const ROOMY = 150;

/** @type {Map<HTMLElement, Drawing>} */
const drawings = new Map();

const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) draw(/** @type {HTMLElement} */ (target));
});

export function enablePlots() {
  whenPatched(() => {
    for (const [plot, { echarts }] of drawings) {
      if (plot.isConnected) continue;
      echarts.dispose();
      resizes.unobserve(plot);
      drawings.delete(plot);
    }
    for (const plot of all(".plot")) {
      if (drawings.get(plot)?.source === plot.dataset.chart) shade(plot);
      else draw(plot);
    }
  });
  matchMedia("print").addEventListener("change", () => all(".plot").forEach(draw));
}

/**
 * @param {HTMLElement} plot
 * @returns {Chart}
 */
export function chartOf(plot) {
  return drawings.get(plot)?.chart ?? JSON.parse(plot.dataset.chart ?? "");
}

/** @param {HTMLElement} plot */
function draw(plot) {
  const source = plot.dataset.chart ?? "";
  const area = need(plot, ".area", HTMLElement);
  const grid = { left: area.offsetLeft, top: area.offsetTop, width: area.offsetWidth, height: area.offsetHeight };
  const box = JSON.stringify(grid);
  const before = drawings.get(plot);
  if (!before) resizes.observe(plot);
  if (grid.width === 0 || (before?.source === source && before.box === box)) return;

  const library = /** @type {{init: (...args: unknown[]) => ECharts}} */ (Reflect.get(window, "echarts"));
  const echarts = before?.echarts ?? library.init(plot.querySelector(".canvas"), null, { renderer: "svg" });
  const chart = /** @type {Chart} */ (JSON.parse(source));
  const cut = cutOf(plot);
  drawings.set(plot, { echarts, chart, source, box, cut });
  if (before && before.box !== box) echarts.resize();

  const { option } = chart;
  const lines = option.series.map((series) => ({ ...series, silent: true, emphasis: { disabled: true } }));
  echarts.setOption(
    {
      ...option,
      textStyle: { fontFamily: getComputedStyle(plot).fontFamily.replaceAll('"', "'") },
      // The styles place the area, so that the handles over it line up exactly.
      grid: { ...grid, outerBoundsMode: "none" },
      xAxis: labelled({ ...option.xAxis[0], ...(grid.width < ROOMY && { name: chart.shortNames[0] }) }, chart.xTicks),
      yAxis: labelled({ ...option.yAxis[0], ...(grid.height < ROOMY && { name: chart.shortNames[1] }) }, chart.yTicks),
      series: [...regions(chart, cut), ...lines],
    },
    { notMerge: true },
  );
}

/**
 * Every axis runs from 0 to 1; the server says what to call its places.
 * @param {{name?: string, axisLabel?: object}} axis
 * @param {Tick[]} ticks
 * @returns {object}
 */
function labelled(axis, ticks) {
  const labels = new Map(ticks.map(({ at, label }) => [at, label]));
  const customValues = [...labels.keys()];
  const formatter = (/** @type {number} */ at) => labels.get(at) ?? "";
  return {
    ...axis,
    nameTextStyle: { color: "var(--muted)" },
    nameMoveOverlap: false,
    axisLabel: { ...axis.axisLabel, fontSize: 11, margin: 7, customValues, formatter },
    axisTick: { show: true, length: 4, customValues },
  };
}

/**
 * @param {HTMLElement} plot
 * @returns {number}
 */
function cutOf(plot) {
  return Number(all(".cursor", plot)[0]?.style.getPropertyValue("--x") ?? 0);
}

/**
 * Moves the border between a plot's fills to its cursor.
 * @param {HTMLElement} plot
 */
export function shade(plot) {
  const drawing = drawings.get(plot);
  if (!drawing?.chart.splits.some(Boolean) || drawing.cut === cutOf(plot)) return;
  drawing.cut = cutOf(plot);
  drawing.echarts.setOption({ series: regions(drawing.chart, drawing.cut) }, { lazyUpdate: true });
}

/**
 * Divides each outline that has two fills into its part on either side of the cut.
 * @param {Chart} chart
 * @param {number} cut
 * @returns {object[]}
 */
function regions(chart, cut) {
  return chart.splits.flatMap((fills, i) =>
    (fills ?? []).map((color, side) => ({
      id: `${i}-${side}`,
      type: "line",
      data: chart.option.series[i].data?.map(([x, y]) => [side === 0 ? Math.min(x, cut) : Math.max(x, cut), y]),
      showSymbol: false,
      silent: true,
      emphasis: { disabled: true },
      lineStyle: { width: 0 },
      areaStyle: { color, opacity: 1 },
    })),
  );
}
