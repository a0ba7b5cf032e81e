// Feeds the plots of the buffer and of the stage times.

import { getJson } from "./api.js";
import { byId } from "./dom.js";
import { Plot, TABLE_ROWS } from "./plot.js";
import { capital } from "./words.js";

const FRESH_MS = 2500;

const buffer = new Plot(byId("buffer-plot"), { title: "Buffer", note: "Seconds of story in hand, at the lowest", area: true });
const stages = new Plot(byId("stage-plot"), { title: "Stage times", note: "Seconds for a job, at the slowest" });

let span = "10m";
let last = { name: "", kinds: [], at: -Infinity, trend: null };

async function draw() {
  const { name, kinds } = last;
  const asked = span;
  const trend = await getJson(`api/trends?span=${span}`);
  if (asked !== span || name !== last.name) return trend;
  const end = Date.parse(trend.at);
  const marks = trend.incidents.map(({ at, model }) => ({ time: Date.parse(at), kind: model }));
  const all = [trend.outage_s, ...[trend.buffer_s, trend.stage_s].flatMap(Object.values)];
  // Time before anything happened is left out, or a young plot would be mostly empty.
  const ages = all.map((values) => [...values].reverse().findLastIndex((value) => value !== null) + 1);
  const oldest = Math.max(1, ...ages, ...marks.map(({ time }) => (end - time) / 1000 / trend.step_s + 1));
  const steps = Math.min(Math.ceil(oldest / TABLE_ROWS) * TABLE_ROWS, trend.outage_s.length);
  const axis = { end, stepS: trend.step_s, steps, subject: `${name} ${span}` };
  const series = (label, kind, values) => (values?.some((value) => value !== null) ? [{ name: label, kind, values: values.slice(-steps) }] : []);
  const outages = series("Not running", "outage", trend.outage_s);
  const bands = [...outages, ...series("Dead air", "dead", trend.dead_air_s[name]), ...series("Reruns", "reran", trend.rerun_s[name])];
  buffer.show({ ...axis, marks, bands, series: series(name, "buffer", trend.buffer_s[name]) });
  stages.show({ ...axis, marks: [], bands: outages, series: kinds.flatMap((kind) => series(capital(kind), kind, trend.stage_s[kind])) });
  return trend;
}

for (const button of byId("spans").children) {
  button.onclick = () => {
    span = button.value;
    for (const each of byId("spans").children) each.ariaPressed = String(each === button);
    draw().catch(() => {});
  };
}

/** Resolves to the trend on show. */
export async function showTrends(name, kinds) {
  if (name !== last.name || !last.trend || performance.now() - last.at >= FRESH_MS) {
    last = { name, kinds, at: performance.now(), trend: null };
    last.trend = await draw();
  }
  return last.trend;
}
