// A plot of seconds over time: a drawing, a legend that reads out its values, and a table.

import { make, setList, setText } from "./dom.js";
import { counted, dayAndTime, duration, seconds } from "./words.js";

const HEIGHT = 190;
const [LEFT, RIGHT, TOP, BOTTOM] = [42, 10, 12, 24];
const TICKS_S = [60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400, 172_800];
const UNITS = [[86_400, "d"], [3600, "h"], [60, "min"]];
export const TABLE_ROWS = 24;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The round step that covers `most` in at most five. */
function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  return [1, 2, 5, 10].map((each) => each * power).find((step) => step * 5 >= most);
}

function ago(ageS) {
  const [size, unit] = UNITS.find(([each]) => ageS % each === 0);
  return ageS ? `−${ageS / size} ${unit}` : "now";
}

const measured = (values) => values.filter((value) => value !== null);

function summary({ name, values }) {
  const known = measured(values);
  const range = () => `latest ${seconds(known.at(-1))}, from ${seconds(Math.min(...known))} to ${seconds(Math.max(...known))}`;
  return `${name}: ${known.length ? range() : "nothing measured"}.`;
}

const total = (values) => measured(values).reduce((sum, value) => sum + value, 0);
const length = (value) => (value < 10 ? seconds(value) : duration(value));

/** The stretches of indexes that belong, as lists. */
function runs(steps, belongs) {
  const found = [];
  for (let index = 0; index < steps; index++) {
    if (!belongs(index)) continue;
    if (found.at(-1)?.at(-1) !== index - 1) found.push([]);
    found.at(-1).push(index);
  }
  return found;
}

export class Plot {
  #options;
  #data = null;
  #pointed = null;
  #canvas = shape("svg", { role: "img", height: HEIGHT });
  #legend = make("ul", { className: "legend" });
  #moment = make("small");
  #table = make("table");
  #details = make("details", {}, make("summary", {}, "Show as a table"), this.#table);

  /** With `area`, the values are a level that holds between steps. Without, they are events. */
  constructor(box, options) {
    this.#options = options;
    const heading = make("div", { className: "heading" }, make("h3", {}, options.title), this.#legend);
    box.append(heading, this.#moment, this.#canvas, this.#details);
    this.#details.ontoggle = () => this.#fillTable();
    this.#canvas.onpointermove = (event) => this.#point(event.clientX - this.#canvas.getBoundingClientRect().left);
    this.#canvas.onpointerleave = () => this.#point(null);
    new ResizeObserver(() => this.#draw()).observe(box);
  }

  /**
   * Each of `series` has a `name`, a `kind` and `steps` values, the last of them at `end`.
   * `steps` is a multiple of `TABLE_ROWS`. Each of `marks` has a `time` and a `kind`.
   * `bands` are like `series`, with the seconds of each step that were spent in some way.
   * A step has the colour of the first that has any.
   * An open table is filled again when `subject` changes.
   */
  show(data) {
    const changed = data.subject !== this.#data?.subject;
    this.#data = data;
    const bands = data.bands.map(({ name, values }) => `${name}: ${length(total(values))}.`);
    const marks = data.marks.length ? [`${counted(data.marks.length, "incident")}.`] : [];
    this.#canvas.ariaLabel = `${this.#options.note}. ${[...data.series.map(summary), ...bands, ...marks].join(" ") || "Nothing measured yet."}`;
    this.#draw();
    if (changed) this.#fillTable();
  }

  #point(x) {
    this.#pointed = x;
    this.#draw();
  }

  #timeOf(index) {
    const { end, stepS, steps } = this.#data;
    return end - (steps - 1 - index) * stepS * 1000;
  }

  #label(index) {
    const time = this.#timeOf(index);
    return this.#data.stepS < 60 ? new Date(time).toLocaleTimeString() : dayAndTime(time);
  }

  #draw() {
    const width = this.#canvas.getBoundingClientRect().width;
    if (!this.#data || !width) return;
    const { series, bands, marks, end, stepS, steps } = this.#data;
    const most = Math.max(1, ...series.flatMap(({ values }) => measured(values)));
    const stepY = roundStep(most);
    const lines = Math.ceil(most / stepY);
    const [right, floor] = [width - RIGHT, HEIGHT - BOTTOM];
    const atAge = (ageS) => right - (ageS / (steps * stepS)) * (right - LEFT);
    const x = (index) => atAge((steps - 1 - index) * stepS);
    const y = (value) => floor - (value / (lines * stepY)) * (floor - TOP);

    const parts = [];
    for (let line = 0; line <= lines; line++) {
      const level = y(line * stepY);
      parts.push(shape("path", { class: "grid", d: `M${LEFT} ${level}H${right}` }));
      parts.push(shape("text", { x: LEFT - 8, y: level + 4, "text-anchor": "end" }, `${+(line * stepY).toFixed(2)} s`));
    }
    const tickS = TICKS_S.find((each) => right - atAge(each) > 64 || each === TICKS_S.at(-1));
    for (let ageS = 0; ageS <= steps * stepS; ageS += tickS) {
      parts.push(shape("path", { class: "grid", d: `M${atAge(ageS)} ${floor}v4` }));
      parts.push(shape("text", { x: atAge(ageS), y: HEIGHT - 5, "text-anchor": ageS ? "middle" : "end" }, ago(ageS)));
    }
    for (const { kind, values } of bands) {
      for (const run of runs(steps, (index) => bands.find((each) => each.values[index])?.values === values)) {
        parts.push(shape("path", { class: `band ${kind}`, d: `M${x(run[0] - 1)} ${floor}V${TOP}H${x(run.at(-1))}V${floor}Z` }));
      }
    }
    for (const { time, kind } of marks) {
      const at = Math.max(atAge(Math.max(end - time, 0) / 1000), LEFT);
      parts.push(shape("path", { class: `mark ${kind}`, d: `M${at} ${floor}V${TOP - 4}` }));
    }
    const outages = bands.find(({ kind }) => kind === "outage")?.values ?? [];
    for (const { kind, values } of series) {
      // A level is not known where it was not measured, and no line crosses an outage.
      for (const run of runs(steps, (index) => values[index] !== null || !(this.#options.area || outages[index]))) {
        const points = run.flatMap((index) => (values[index] === null ? [] : [[x(index), y(values[index])]]));
        if (!points.length) continue;
        const line = `M${points.join("L")}`;
        if (this.#options.area) {
          parts.push(shape("path", { class: `area ${kind}`, d: `${line}V${floor}H${points[0][0]}Z` }));
        }
        const dotted = this.#options.area ? points.slice(-1) : points;
        parts.push(shape("path", { class: `line ${kind}`, d: line }));
        parts.push(shape("path", { class: `dots ${kind}`, d: dotted.map((point) => `M${point}h0`).join("") }));
      }
    }

    const reach = Math.round(((this.#pointed - x(0)) / (right - x(0))) * (steps - 1));
    const index = this.#pointed === null ? steps - 1 : Math.min(Math.max(reach, 0), steps - 1);
    if (this.#pointed !== null) parts.push(shape("path", { class: "cursor", d: `M${x(index)} ${floor}V${TOP}` }));
    this.#canvas.replaceChildren(...parts);
    this.#readOut(index);
  }

  #readOut(index) {
    const { series, bands, marks } = this.#data;
    const note = `${this.#options.note}${marks.length ? `. Dashes mark ${counted(marks.length, "incident")}` : ""}`;
    setText(this.#moment, this.#pointed === null ? note : this.#label(index));
    const level = (values) => (this.#options.area && this.#pointed !== null ? values[index] : measured(values.slice(0, index + 1)).at(-1)) ?? null;
    const entries = [
      ...series.map(({ name, kind, values }) => [name, kind, level(values) === null ? "–" : seconds(level(values))]),
      ...bands.map(({ name, kind, values }) => [name, `spent ${kind}`, length(this.#pointed === null ? total(values) : (values[index] ?? 0))]),
    ];
    const draw = ([name, kind]) => {
      const reading = make("strong");
      return make("li", { className: kind, update: ([, , text]) => setText(reading, text) }, `${name} `, reading);
    };
    setList(this.#legend, entries, draw, ([name]) => name);
  }

  /** Left alone once it is filled, so that it holds still while it is read. */
  #fillTable() {
    this.#table.replaceChildren();
    if (!this.#details.open || !this.#data) return;
    const { series, bands, steps } = this.#data;
    const worst = this.#options.area ? Math.min : Math.max;
    const row = (...cells) => make("tr", {}, ...cells);
    this.#table.append(row(...["Until", ...[...series, ...bands].map(({ name }) => name)].map((name) => make("th", { scope: "col" }, name))));
    for (let stop = steps; stop > 0; stop -= steps / TABLE_ROWS) {
      const [levels, spent] = [series, bands].map((each) => each.map(({ values }) => measured(values.slice(stop - steps / TABLE_ROWS, stop))));
      const cells = [...levels.map((group) => group.length && seconds(worst(...group))), ...spent.map((group) => group.length && length(total(group)))];
      if (cells.some(Boolean)) this.#table.append(row(make("th", { scope: "row" }, this.#label(stop - 1)), ...cells.map((cell) => make("td", {}, cell || "–"))));
    }
  }
}
