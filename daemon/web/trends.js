// Feeds the plots of the buffer and of the stage times.

import { getJson } from "./api.js";
import { byId } from "./dom.js";
import { Plot, TABLE_ROWS } from "./plot.js";
import { capital } from "./words.js";

const FRESH_MS = 2500;

const buffer = new Plot(byId("buffer-plot"), { title: "Buffer", note: "Seconds of story in hand, at the lowest", area: true });
const stages = new Plot(byId("stage-plot"), { title: "Stage times", note: "Seconds for a job, at the slowest" });

let span = "10m";
let last = { name: "", kinds: [], incidents: [], at: -Infinity };

async function draw() {
  const trend = await getJson(`api/trends?span=${span}`);
  const all = [trend.buffer_s, trend.stage_s].flatMap(Object.values);
  // Time before the daemon started is left out, or a young plot would be mostly empty.
  const ages = all.map((values) => [...values].reverse().findLastIndex((value) => value !== null) + 1);
  const steps = Math.ceil(Math.max(1, ...ages) / TABLE_ROWS) * TABLE_ROWS;
  const axis = { end: Date.parse(trend.at), stepS: trend.step_s, steps };
  const series = (name, kind, values) => (values ? [{ name, kind, values: values.slice(-steps) }] : []);
  const marks = last.incidents.map(({ at, model }) => ({ time: Date.parse(at), kind: model }));
  buffer.show({ ...axis, marks, series: series(last.name, "buffer", trend.buffer_s[last.name]) });
  stages.show({ ...axis, marks: [], series: last.kinds.flatMap((kind) => series(capital(kind), kind, trend.stage_s[kind])) });
}

for (const button of byId("spans").children) {
  button.onclick = () => {
    span = button.value;
    for (const each of byId("spans").children) each.ariaPressed = String(each === button);
    draw().catch(() => {});
  };
}

export async function showTrends(name, kinds, incidents) {
  if (name === last.name && performance.now() - last.at < FRESH_MS) return;
  last = { name, kinds, incidents, at: performance.now() };
  await draw();
}
