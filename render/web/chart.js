// Draws each <figure> from the JSON inside it. Times in that are milliseconds after `from`.
"use strict";

/**
 * @typedef {{name: string, look: string, times: number[], values: (number | null)[]}} Line
 * @typedef {{times: number[], breakers: number[], sentences: string[]}} Marks
 * @typedef {{starts: number[], ends: number[]}} Shortfalls
 * @typedef {{title: string, from: number, to: number, lines: Line[], marks: Marks, shortfalls: Shortfalls}} ChartData
 * @typedef {{x: number, y: number, w: number, h: number}} Area
 */

/**
 * style.css has a colour of the same name for each.
 * @type {Record<string, {strokeWidth?: number, strokePattern?: number[], fillGraph?: boolean}>}
 */
const STROKES = {
  load: { fillGraph: true },
  desired: { strokeWidth: 2 },
  current: { strokeWidth: 1.5, strokePattern: [5, 3] },
  ready: { strokeWidth: 1.5, strokePattern: [2, 2] },
  hpa: { strokeWidth: 1.5 },
  variant: {},
  forecast: { strokeWidth: 2 },
  margin: { strokeWidth: 1.5, strokePattern: [5, 3] },
};
const COUNT_LOOKS = ["desired", "current", "ready", "hpa"];
const VARIANT_COLOURS = 5;
const BREAKER_STATES = ["closed", "suspect", "open", "recovering"];
const BUCKETS = 1000;
const LEAST_MARK_PIXELS = 5;
const KEY_STEPS = 50;
const NARROWEST_MILLISECONDS = 5000;
const HINT = "Point at the chart, or use the arrow keys on it, for the values and the reason. Drag, or press + and -, to zoom. Times are UTC.";

/** @param {string} name */
const colourOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @type {(line: Line, index: number) => string} */
const colourNameOf = (line, index) => (line.look === "variant" ? `variant-${index % VARIANT_COLOURS}` : line.look);

/** @type {(value: number, lowest: number, highest: number) => number} */
const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);

/**
 * The index of the last time that is not after `time`, or -1.
 * @param {number[]} times
 * @param {number} time
 */
function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = times[middle] <= time ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

/**
 * @param {Line} line
 * @param {number} time
 */
function valueAt(line, time) {
  const index = indexAt(line.times, time);
  return index < 0 ? null : line.values[index];
}

/**
 * The lowest and highest value from `start` to `end`, in the direction in which the line goes.
 * @param {Line} line
 * @param {number} start
 * @param {number} end
 */
function extremes(line, start, end) {
  const known = line.values
    .slice(Math.max(indexAt(line.times, start), 0), indexAt(line.times, end) + 1)
    .flatMap((value) => (value === null ? [] : [value]));
  if (known.length === 0) {
    return [null, null];
  }
  const pair = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  return known[0] > known[known.length - 1] ? pair.reverse() : pair;
}

/**
 * Every change between two times if they are few, and otherwise each bucket's extremes, so that no peak is lost.
 * @param {ChartData} data
 * @param {number} start
 * @param {number} end
 * @returns {(Date | number | null)[][]}
 */
function rowsBetween(data, start, end) {
  /** @type {(time: number, values: (number | null)[]) => (Date | number | null)[]} */
  const row = (time, values) => [new Date(data.from + time), ...values];
  /** @type {(time: number) => (Date | number | null)[]} */
  const exactly = (time) => row(time, data.lines.map((line) => valueAt(line, time)));
  const changes = data.lines.map((line) => line.times.slice(indexAt(line.times, start) + 1, indexAt(line.times, end) + 1));
  const rows = [exactly(Math.min(start, 0))];
  if (changes.every((times) => times.length <= 2 * BUCKETS)) {
    rows.push(...[...new Set([start, ...changes.flat()])].sort((a, b) => a - b).map(exactly));
  } else {
    const width = (end - start) / BUCKETS;
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const time = start + bucket * width;
      const pairs = data.lines.map((line) => extremes(line, time, time + width));
      rows.push(row(time, pairs.map((pair) => pair[0])), row(time + width / 2, pairs.map((pair) => pair[1])));
    }
  }
  // With both ends of the whole, a double click zooms out all the way.
  return [...rows, exactly(end), exactly(Math.max(end, data.to - data.from))];
}

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
function addElement(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** @param {number} time */
function formatTime(time) {
  return new Date(time).toISOString().replace("T", " ").slice(0, 19);
}

/** @param {number} value */
function formatTick(value) {
  const power = clamp(Math.floor(Math.log10(Math.abs(value)) / 3), 0, 4);
  return Number((value / 1000 ** power).toPrecision(4)) + ["", "k", "M", "G", "T"][power];
}

class Chart {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    /** @type {ChartData} */
    this.data = JSON.parse(figure.textContent || "");
    this.data.to = Math.max(this.data.to, this.data.from + 1000);
    this.range = [this.data.from, this.data.to];
    this.pointedAt = this.data.to;
    const legend = addElement(figure, "div", "legend");
    addElement(legend, "strong", "", this.data.title);
    this.outputs = this.data.lines.map((line, index) => this.addToLegend(legend, line, index));
    const isMain = !figure.classList.contains("minor");
    if (isMain) {
      this.addKeys(legend);
    }
    this.plot = addElement(figure, "div", "plot");
    this.caption = isMain ? addElement(figure, "figcaption", "", HINT) : null;
    this.graph = new Dygraph(this.plot, rowsBetween(this.data, 0, this.data.to - this.data.from), this.options());
    this.cursor = addElement(this.plot, "div", "cursor");
    this.listen();
  }

  get zoomed() {
    return this.range[0] > this.data.from || this.range[1] < this.data.to;
  }

  /** The charts that share its times, itself included. */
  get group() {
    return [...charts.values()].filter((chart) => chart.figure.parentElement === this.figure.parentElement);
  }

  options() {
    const { mousedown, dblclick } = Dygraph.defaultInteractionModel;
    return {
      ...this.colours(),
      // By number, since a signal may have any name.
      labels: ["time", ...this.data.lines.map((_, index) => `line ${index}`)],
      series: Object.fromEntries(this.data.lines.map((line, index) => [`line ${index}`, STROKES[line.look]])),
      labelsUTC: true,
      axes: {
        x: { axisLabelWidth: 64, pixelsPerLabel: 80 },
        y: { axisLabelWidth: 40, pixelsPerLabel: 26, axisLabelFormatter: formatTick },
      },
      axisLabelFontSize: 12,
      legend: "never",
      stepPlot: true,
      valueRange: this.valueRange(),
      highlightCircleSize: 0,
      // Without dygraphs's handling of touches, a finger scrolls the page and a tap reads the chart.
      interactionModel: { mousedown, dblclick, willDestroyContextMyself: true },
      underlayCallback: this.shade.bind(this),
      drawCallback: this.follow.bind(this),
    };
  }

  colours() {
    return {
      colors: this.data.lines.map((line, index) => colourOf(colourNameOf(line, index))),
      gridLineColor: colourOf("grid"),
      axisLineColor: colourOf("faint"),
    };
  }

  /** One bad sample of the demand must not flatten the counts. */
  valueRange() {
    /** @type {(lines: Line[]) => number[]} */
    const ends = (lines) => lines.flatMap((line) => extremes(line, 0, Infinity).map(Number));
    const all = ends(this.data.lines);
    const counts = ends(this.data.lines.filter((line) => COUNT_LOOKS.includes(line.look)));
    const highest = Math.min(Math.max(0, ...all), counts.length > 0 ? 1.5 * Math.max(1, ...counts) : Infinity);
    return [Math.min(0, ...all), 1.1 * (highest || 1)];
  }

  /**
   * @param {HTMLElement} legend
   * @param {Line} line
   * @param {number} index
   */
  addToLegend(legend, line, index) {
    const label = addElement(legend, "label");
    label.style.color = label.style.accentColor = `var(--${colourNameOf(line, index)})`;
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", checked: true }), line.name);
    label.addEventListener("change", () => {
      const visibility = [...legend.querySelectorAll("input")].map((box) => box.checked);
      this.figure.classList.toggle("in-use", visibility.includes(false));
      this.graph.updateOptions({ visibility });
    });
    const output = addElement(label, "output");
    // A screen reader has the caption instead.
    output.setAttribute("aria-live", "off");
    return output;
  }

  /** @param {HTMLElement} legend */
  addKeys(legend) {
    const { marks, shortfalls } = this.data;
    if (shortfalls.starts.length > 0) {
      addElement(legend, "span", "state unserved", "unserved demand");
    }
    if (marks.breakers.some((state) => state > 0)) {
      addElement(legend, "span", "state suspect", "breaker suspect");
      addElement(legend, "span", "state open", "open");
    }
    addElement(legend, "button", "zoom-out", "Zoom out").addEventListener("click", () => {
      this.zoomTo(this.data.from, this.data.to);
      this.plot.focus();
    });
  }

  listen() {
    this.plot.tabIndex = 0;
    this.plot.setAttribute("role", "img");
    this.plot.setAttribute("aria-label", `Chart: ${this.data.title}. The arrow keys read it, and + and - zoom.`);
    if (this.caption !== null) {
      this.caption.setAttribute("aria-live", "polite");
    }
    this.plot.addEventListener("mousemove", (event) => this.pointAt(this.graph.toDataXCoord(this.graph.eventToDomCoords(event)[0])));
    this.plot.addEventListener("keydown", (event) => {
      const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : this.actionOf(event.key);
      if (action) {
        event.preventDefault();
        action();
      }
    });
  }

  /** @param {string} key */
  actionOf(key) {
    const [start, end] = this.range;
    const at = clamp(this.pointedAt, start, end);
    /** @type {(factor: number) => () => void} */
    const zoomBy = (factor) => () => this.zoomTo(at - (at - start) * factor, at + (end - at) * factor);
    return new Map([
      ["ArrowLeft", () => this.pointAt(at - (end - start) / KEY_STEPS)],
      ["ArrowRight", () => this.pointAt(at + (end - start) / KEY_STEPS)],
      ["Home", () => this.pointAt(start)],
      ["End", () => this.pointAt(end)],
      ["+", zoomBy(0.5)],
      ["=", zoomBy(0.5)],
      ["-", zoomBy(2)],
      ["Escape", () => this.zoomTo(this.data.from, this.data.to)],
    ]).get(key);
  }

  /**
   * After a drag or a double click.
   * @param {Dygraph} graph
   */
  follow(graph) {
    const [start, end] = graph.xAxisRange();
    if (this.graph && (start !== this.range[0] || end !== this.range[1])) {
      this.zoomTo(start, end);
    }
  }

  /**
   * Draws that range in its own detail, on each chart of the group.
   * @param {number} start
   * @param {number} end
   */
  zoomTo(start, end) {
    const { from, to } = this.data;
    const widening = Math.max(NARROWEST_MILLISECONDS - (end - start), 0) / 2;
    const range = [Math.max(Math.floor(start - widening), from), Math.min(Math.ceil(end + widening), to)];
    for (const chart of this.group) {
      chart.range = range[0] < range[1] ? range : [from, to];
      chart.figure.classList.toggle("zoomed", chart.zoomed);
      const file = rowsBetween(chart.data, chart.range[0] - from, chart.range[1] - from);
      chart.graph.updateOptions({ file, dateWindow: chart.zoomed ? chart.range : null });
      chart.placeCursor();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} canvas
   * @param {Area} area
   * @param {Dygraph} graph
   */
  shade(canvas, area, graph) {
    const { from, to, marks } = this.data;
    const [start, end] = graph.xAxisRange();
    const last = indexAt(marks.times, end - from);
    /** @type {(time: number) => number} */
    const x = (time) => area.x + (area.w * (clamp(time, start, end) - start)) / (end - start);
    // Where periods share a pixel, an open breaker shows.
    for (const state of [1, 2, 3]) {
      canvas.fillStyle = colourOf(state === 1 ? "suspect" : "open");
      for (let index = Math.max(indexAt(marks.times, start - from), 0); index <= last; index++) {
        if (marks.breakers[index] === state) {
          const left = x(from + marks.times[index]);
          const right = x(index + 1 < marks.times.length ? from + marks.times[index + 1] : to);
          canvas.fillRect(left, area.y, Math.max(right - left, state === 1 ? 0.1 : 1), area.h);
        }
      }
    }
    this.markShortfalls(canvas, area, graph);
  }

  /**
   * Each has a mark at the top, which shows however brief it was and is longer the more went unserved. The space
   * between the demand and the ready replicas is filled too.
   * @param {CanvasRenderingContext2D} canvas
   * @param {Area} area
   * @param {Dygraph} graph
   */
  markShortfalls(canvas, area, graph) {
    const { from, lines, shortfalls } = this.data;
    const [start, end] = graph.xAxisRange().map((time) => time - from);
    const [demand, ready] = ["load", "ready"].map((look) => lines.find((line) => line.look === look));
    // In a very narrow window, the axis leaves the plot a negative width.
    const pixel = (end - start) / Math.max(area.w, 1);
    const last = indexAt(shortfalls.starts, end);
    canvas.fillStyle = colourOf("unserved");
    for (let index = indexAt(shortfalls.ends, start) + 1; demand && ready && index <= last; index++) {
      const until = Math.min(shortfalls.ends[index], end);
      for (let time = Math.max(shortfalls.starts[index], start); time < until; time += pixel) {
        const left = Math.floor(area.x + (time - start) / pixel);
        /** @type {(line: Line) => number[]} */
        const values = (line) => extremes(line, time, Math.min(time + pixel, until - 1)).map(Number);
        const wanted = Math.max(...values(demand));
        const served = Math.min(wanted, ...values(ready));
        canvas.fillRect(left, area.y, 2, LEAST_MARK_PIXELS + (area.h / 12) * (1 - served / wanted || 0));
        // Faint enough for the lines to show on it.
        canvas.globalAlpha = 0.35;
        canvas.fillRect(left, graph.toDomYCoord(wanted), 1, graph.toDomYCoord(served) - graph.toDomYCoord(wanted));
        canvas.globalAlpha = 1;
      }
    }
  }

  /** @param {number} time */
  pointAt(time) {
    for (const chart of this.group) {
      chart.pointedAt = clamp(time, this.range[0], this.range[1]);
      chart.figure.classList.add("read");
      chart.placeCursor();
      chart.read();
    }
  }

  placeCursor() {
    this.cursor.hidden = this.pointedAt < this.range[0] || this.pointedAt > this.range[1];
    this.cursor.style.left = `${this.graph.toDomXCoord(this.pointedAt)}px`;
  }

  read() {
    const { from, lines, marks } = this.data;
    const offset = this.pointedAt - from;
    lines.forEach((line, index) => {
      const value = valueAt(line, offset);
      this.outputs[index].textContent = value === null ? "-" : String(value);
    });
    if (this.caption === null) {
      return;
    }
    const mark = indexAt(marks.times, offset);
    this.caption.textContent = "";
    addElement(this.caption, "strong", "", `${formatTime(this.pointedAt)} UTC `);
    if (mark >= 0) {
      const state = BREAKER_STATES[marks.breakers[mark]];
      const sentence = marks.sentences[mark];
      addElement(this.caption, "span", `state ${state}`, state);
      addElement(this.caption, "div", "", sentence && `Since ${formatTime(from + marks.times[mark])}: ${sentence}`);
    }
  }
}

/** @type {Map<HTMLElement, Chart>} */
const charts = new Map();

/**
 * Draws the figures of a group, unless that has been done.
 * @param {Element} group
 */
function drawCharts(group) {
  chartWatcher.unobserve(group);
  return [...group.querySelectorAll("figure")].map((figure) => {
    const chart = charts.get(figure) || new Chart(figure);
    charts.set(figure, chart);
    return chart;
  });
}

// A fleet's report has many, so each is drawn when it is about to come into view.
const chartWatcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => drawCharts(entry.target)),
  { rootMargin: "100%" },
);
document.querySelectorAll(".charts").forEach((group) => chartWatcher.observe(group));

// page.js has put in new ones.
document.addEventListener("charts-replaced", () => {
  charts.forEach((chart) => chart.graph.destroy());
  charts.clear();
  document.querySelectorAll(".charts").forEach(drawCharts);
});

// A report's episode is shown with as much time again on each side.
document.addEventListener("click", ({ target }) => {
  const group = target instanceof HTMLElement && target.dataset.from ? target.closest(".charts") : null;
  if (target instanceof HTMLElement && group !== null) {
    const [start, end] = [Number(target.dataset.from), Number(target.dataset.to)];
    const margin = Math.max(end - start, 300000);
    const [chart] = drawCharts(group);
    chart.zoomTo(start - margin, end + margin);
    chart.pointAt(start);
    chart.figure.scrollIntoView({ block: "nearest" });
  }
});

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  charts.forEach((chart) => chart.graph.updateOptions(chart.colours()));
});
