import { all, need, whenPatched } from "./dom.js";

/**
 * @typedef {{at: number, label: string}} Tick
 * @typedef {{axisLabel: {formatter?: (at: number) => string}}} Axis
 * @typedef {object} Chart what templates/charts sends
 * @property {{series: {data?: object[]}[]}} series
 * @property {{xAxis: Axis, yAxis: Axis}} axes
 * @property {[x: Tick[], y: Tick[]]} ticks
 * @property {import("./axis.js").Knots} knots
 * @property {[x: number, y: number, value: number][] | null} track
 * @property {[left: string, right: string][]} splits
 *
 * @typedef {object} ECharts
 * @property {(option: object, settings?: object) => void} setOption
 * @property {() => void} resize
 * @property {() => void} dispose
 * @property {() => {animation: {stop: () => void}}} getZr
 *
 * @typedef {{left: number, top: number, width: number, height: number}} Grid
 * @typedef {{layers: ECharts[], chart: Chart, source: string, grid: Grid, axesLook: string, seriesLook: string}} Drawing
 */

const FONT = getComputedStyle(document.documentElement).fontFamily.replaceAll('"', "'");

/** @type {Map<HTMLElement, Drawing>} */
const drawings = new Map();

const resizes = new ResizeObserver((entries) => {
  drawAll(entries.map(({ target }) => /** @type {HTMLElement} */ (target)));
});

export function enablePlots() {
  whenPatched(() => {
    for (const [plot, { layers }] of drawings) {
      if (plot.isConnected) continue;
      for (const layer of layers) layer.dispose();
      resizes.unobserve(plot);
      drawings.delete(plot);
    }
    drawAll(all(".plot").filter((plot) => !drawings.has(plot)));
    // The others keep their measures, which spares a layout; a change of size is observed.
    for (const [plot, { grid }] of drawings) {
      draw(plot, grid);
      shade(plot);
    }
  });
  matchMedia("print").addEventListener("change", () => drawAll(all(".plot")));
}

/**
 * @param {HTMLElement} plot
 * @returns {Chart}
 */
export function chartOf(plot) {
  return drawings.get(plot)?.chart ?? JSON.parse(plot.dataset.chart ?? "");
}

/**
 * Measures every plot before drawing any, so that the page is laid out once.
 * @param {HTMLElement[]} plots
 */
function drawAll(plots) {
  const grids = plots.map((plot) => {
    const area = need(plot, ".area", HTMLElement);
    return { left: area.offsetLeft, top: area.offsetTop, width: area.offsetWidth, height: area.offsetHeight };
  });
  for (const [i, plot] of plots.entries()) {
    draw(plot, grids[i]);
    shade(plot);
  }
}

/**
 * Draws whichever of a plot's two layers has changed.
 * @param {HTMLElement} plot
 * @param {Grid} grid
 */
function draw(plot, grid) {
  const source = plot.dataset.chart ?? "";
  const before = drawings.get(plot);
  const resized = JSON.stringify(before?.grid) !== JSON.stringify(grid);
  if (!before) resizes.observe(plot);
  if (grid.width === 0 || (before?.source === source && !resized)) return;

  const chart = /** @type {Chart} */ (JSON.parse(source));
  const { series } = chart.series;
  const axesLook = JSON.stringify([chart.axes, chart.ticks]);
  const seriesLook = JSON.stringify(series.map((one) => ({ ...one, data: null })));
  const layers = before?.layers ?? [newLayer(plot), newLayer(plot)];
  drawings.set(plot, { layers, chart, source, grid, axesLook, seriesLook });
  if (before && resized) for (const layer of layers) layer.resize();

  // The styles place the area, so that the handles over it line up exactly.
  const place = { grid: { ...grid, outerBoundsMode: "none" } };
  if (resized || before?.seriesLook !== seriesLook)
    layers[0].setOption({ ...chart.series, ...place }, { notMerge: true });
  else layers[0].setOption({ series: series.map(({ data }) => ({ data })) });
  if (resized || before?.axesLook !== axesLook) {
    nameTicks(chart.axes.xAxis, chart.ticks[0]);
    nameTicks(chart.axes.yAxis, chart.ticks[1]);
    layers[1].setOption({ ...chart.axes, ...place, textStyle: { fontFamily: FONT } }, { notMerge: true });
  }
  // It has drawn already, but would go on asking for frames, and keep the browser busy.
  for (const layer of layers) layer.getZr().animation.stop();
}

/**
 * @param {HTMLElement} plot
 * @returns {ECharts}
 */
function newLayer(plot) {
  const library = /** @type {{init: (...args: unknown[]) => ECharts}} */ (Reflect.get(window, "echarts"));
  const layer = need(plot, ".canvas", HTMLElement).appendChild(document.createElement("div"));
  layer.style.position = "absolute"; // or ECharts makes it relative
  return library.init(layer, null, { renderer: "svg" });
}

/**
 * Every axis runs from 0 to 1, and the server says what to call its places. Only a
 * function can tell ECharts so, and JSON holds none.
 * @param {Axis} axis
 * @param {Tick[]} ticks
 */
function nameTicks(axis, ticks) {
  axis.axisLabel.formatter = (place) => ticks.find(({ at }) => at === place)?.label ?? "";
}

/**
 * Moves the border between a plot's fills to its cursor. Both fills are drawn
 * whole and only clipped here, so a drag gives ECharts nothing to do.
 * @param {HTMLElement} plot
 */
export function shade(plot) {
  const drawing = drawings.get(plot);
  if (!drawing?.chart.splits.length) return;
  const { left, width } = drawing.grid;
  const [flagging] = all(".cursor", plot);
  const [clearing = flagging] = all(".cursor.second", plot);
  for (const fills of drawing.chart.splits) {
    // A positive is missed only once it is cleared.
    const cursor = fills.includes("url(#fill-fn)") ? clearing : flagging;
    const cut = `${left + width * Number(cursor.style.getPropertyValue("--x"))}px`;
    for (const [side, edge] of ["0", "100%"].entries()) {
      const clip = `polygon(${edge} 0, ${cut} 0, ${cut} 100%, ${edge} 100%) view-box`;
      for (const region of all(`[fill="${fills[side]}"]`, plot)) region.style.clipPath = clip;
    }
  }
}
