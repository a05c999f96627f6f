// Draws each <figure> from the JSON inside it. Times in that are milliseconds after `from`.
"use strict";

/**
 * @typedef {{name: string, times: number[], values: (number | null)[]}} Line
 * @typedef {{times: number[], breakers: number[], sentences: string[]}} Marks
 * @typedef {{from: number, to: number, lines: Line[], marks: Marks}} ChartData
 */

/** @type {Record<string, {color: string, strokeWidth?: number, strokePattern?: number[], fillGraph?: boolean}>} */
const LOOKS = {
  policy: { color: "#0b5cad", strokeWidth: 2 },
  desired: { color: "#0b5cad", strokeWidth: 2 },
  ready: { color: "#3c9bd6", strokePattern: [2, 2] },
  current: { color: "#1a7f45", strokeWidth: 1.5, strokePattern: [5, 3] },
  actual: { color: "#1a7f45", strokeWidth: 1.5, strokePattern: [5, 3] },
  "stock HPA": { color: "#c2570c", strokeWidth: 1.5 },
};
const DEMAND_LOOK = { color: "#7b8494", fillGraph: true };
const VARIANT_COLORS = ["#c2570c", "#8250b8", "#b3336b", "#0f7f7f", "#7a6a00"];
const BREAKER_STATES = ["closed", "suspect", "open", "recovering"];
const BREAKER_SHADES = ["", "#fdeec2", "#f9cfcb", "#f9cfcb"];
const BUCKETS = 1000;

/** @type {(line: Line, lines: Line[]) => {color: string}} */
const lookOf = (line, lines) =>
  line.name.startsWith("replicas of ")
    ? { color: VARIANT_COLORS[lines.indexOf(line) % VARIANT_COLORS.length] }
    : LOOKS[line.name] || DEMAND_LOOK;
const HINT = "Point at the chart for the reason. Drag to zoom, double-click to zoom out. Counts are replicas, times UTC.";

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

class Chart {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    /** @type {ChartData} */
    this.data = JSON.parse(figure.textContent || "");
    this.data.to = Math.max(this.data.to, this.data.from + 1000);
    const legend = addElement(figure, "div", "legend");
    this.outputs = this.data.lines.map((line) => this.addToLegend(legend, line));
    addElement(legend, "span", "state suspect", "breaker suspect");
    addElement(legend, "span", "state open", "open");
    const plot = addElement(figure, "div", "plot");
    this.caption = addElement(figure, "figcaption", "", HINT);
    this.range = [this.data.from, this.data.to];
    this.graph = new Dygraph(plot, rowsBetween(this.data, 0, this.data.to - this.data.from), this.options());
    plot.addEventListener("mousemove", (event) => this.read(this.graph.toDataXCoord(this.graph.eventToDomCoords(event)[0])));
  }

  get zoomed() {
    return this.range[0] > this.data.from || this.range[1] < this.data.to;
  }

  options() {
    return {
      labels: ["time", ...this.data.lines.map((line) => line.name)],
      series: Object.fromEntries(this.data.lines.map((line) => [line.name, lookOf(line, this.data.lines)])),
      labelsUTC: true,
      axes: { x: { axisLabelWidth: 80, pixelsPerLabel: 90 } },
      legend: "never",
      stepPlot: true,
      valueRange: [0, this.ceiling()],
      gridLineColor: "#c4c9d1",
      highlightCircleSize: 0,
      underlayCallback: this.shade.bind(this),
      drawCallback: this.follow.bind(this),
    };
  }

  /** One bad sample of the demand must not flatten the counts. */
  ceiling() {
    /** @type {(lines: Line[]) => number} */
    const highest = (lines) => Math.max(1, ...lines.flatMap((line) => extremes(line, 0, Infinity).map(Number)));
    return 1.08 * Math.min(highest(this.data.lines), 1.5 * highest(this.data.lines.filter((line) => line.name in LOOKS)));
  }

  /**
   * @param {HTMLElement} legend
   * @param {Line} line
   */
  addToLegend(legend, line) {
    const label = addElement(legend, "label");
    label.style.color = label.style.accentColor = lookOf(line, this.data.lines).color;
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", checked: true }), line.name);
    label.addEventListener("change", () => {
      const visibility = [...legend.querySelectorAll("input")].map((box) => box.checked);
      this.figure.classList.toggle("in-use", visibility.includes(false));
      this.graph.updateOptions({ visibility });
    });
    return addElement(label, "output");
  }

  /**
   * After a zoom or a pan, draws the new range in its own detail.
   * @param {Dygraph} graph
   */
  follow(graph) {
    const [start, end] = graph.xAxisRange();
    if (start !== this.range[0] || end !== this.range[1]) {
      this.range = [Math.max(start, this.data.from), Math.min(end, this.data.to)];
      if (this.range[0] >= this.range[1]) {
        this.range = [this.data.from, this.data.to];
      }
      const file = rowsBetween(this.data, this.range[0] - this.data.from, this.range[1] - this.data.from);
      this.figure.classList.toggle("in-use", this.zoomed);
      graph.updateOptions({ file, dateWindow: this.zoomed ? this.range : null });
    }
  }

  /**
   * @param {CanvasRenderingContext2D} canvas
   * @param {{x: number, y: number, w: number, h: number}} area
   * @param {Dygraph} graph
   */
  shade(canvas, area, graph) {
    const { from, to, marks } = this.data;
    const [start, end] = graph.xAxisRange();
    const last = indexAt(marks.times, end - from);
    /** @type {(time: number) => number} */
    const x = (time) => area.x + (area.w * (Math.min(Math.max(time, start), end) - start)) / (end - start);
    // Where periods share a pixel, an open breaker shows.
    for (const state of [1, 2, 3]) {
      canvas.fillStyle = BREAKER_SHADES[state];
      for (let index = Math.max(indexAt(marks.times, start - from), 0); index <= last; index++) {
        if (marks.breakers[index] === state) {
          const left = x(from + marks.times[index]);
          const right = x(index + 1 < marks.times.length ? from + marks.times[index + 1] : to);
          canvas.fillRect(left, area.y, Math.max(right - left, state === 1 ? 0.1 : 1), area.h);
        }
      }
    }
  }

  /** @param {number} time */
  read(time) {
    const { from, to, lines, marks } = this.data;
    const offset = Math.min(Math.max(time, from), to) - from;
    lines.forEach((line, index) => {
      const value = valueAt(line, offset);
      this.outputs[index].textContent = value === null ? "-" : String(value);
    });
    const mark = indexAt(marks.times, offset);
    this.caption.textContent = "";
    addElement(this.caption, "strong", "", `${formatTime(from + offset)} UTC `);
    if (mark >= 0) {
      const state = BREAKER_STATES[marks.breakers[mark]];
      addElement(this.caption, "span", `state ${state}`, state);
      addElement(this.caption, "div", "", `Since ${formatTime(from + marks.times[mark])}: ${marks.sentences[mark]}`);
    }
  }
}

/** @type {Map<HTMLElement, Chart>} */
const charts = new Map();

// A fleet's report has many, so each is drawn when it comes into view.
const chartWatcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && target instanceof HTMLElement && !charts.has(target)) {
      chartWatcher.unobserve(target);
      charts.set(target, new Chart(target));
    }
  }
});

function watchCharts() {
  for (const [figure, chart] of charts) {
    if (!figure.isConnected) {
      chart.graph.destroy();
      charts.delete(figure);
    }
  }
  chartWatcher.disconnect();
  document.querySelectorAll("figure").forEach((figure) => chartWatcher.observe(figure));
}

document.addEventListener("refreshed", watchCharts);
watchCharts();
