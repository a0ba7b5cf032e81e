// What the operator is told about the daemon: its state, its loading, and what is wrong.

import { byId, make, setList, setMessage, setText } from "./dom.js";
import { airState } from "./programme.js";
import { capital } from "./words.js";

const deadOutputs = (status) =>
  Object.entries(status.channels).flatMap(([name, { outputs }]) => outputs.filter(({ state }) => ["retrying", "stopped"].includes(state)).map((output) => [name, output]));

export const isTroubled = (status) => status.state === "degraded" || deadOutputs(status).length > 0;

/** Like `airState`, but a story that plays well does not hide trouble. */
export function operatorState(status, channel) {
  const [state, words] = airState(status, channel);
  if (deadOutputs(status).length) return ["down", "Output down"];
  if (state === "waiting") return ["down", "Dead air"];
  return status.state === "degraded" && !["paused", "rerun"].includes(state) ? ["degraded", "Degraded"] : [state, words];
}

function drawLoading([kind]) {
  const name = `${capital(kind)} model`;
  const [share, bar, doing] = [make("span"), make("progress", { ariaLabel: name }), make("small")];
  function update([, { state, detail }]) {
    const ready = state === "healthy" || state === "fallback";
    const [, done, total] = /(\d+) of (\d+) MB/.exec(detail) ?? [];
    const part = state === "loading" ? done / total : Number(ready);
    if (Number.isFinite(part)) bar.value = part;
    else bar.removeAttribute("value");
    setText(share, state === "loading" && Number.isFinite(part) ? `${Math.floor(part * 100)}%` : "");
    setMessage(doing, ready ? "ready" : detail || state);
  }
  return make("li", { update }, make("div", { className: "heading" }, name, share), bar, doing);
}

function drawNotice([level, headline]) {
  // The detail may change with each retry, which is not worth announcing.
  const [head, more] = [make("span"), make("small", { ariaLive: "off" })];
  setMessage(head, headline);
  return make("p", { className: `notice ${level}`, update: ([, , detail]) => setMessage(more, capital(detail)) }, head, more);
}

/** Each model's own card says what is wrong with it. */
export function showHealth(status) {
  const models = Object.entries(status.models);
  const loading = status.state === "starting" || models.some(([, model]) => model.state === "loading");
  byId("loading").hidden = !loading;
  setList(byId("loading"), loading ? models : [], drawLoading, ([kind]) => kind);

  const outputs = deadOutputs(status).map(([channel, { name, detail }]) => ["down", `Channel ${channel}: the output ${name} is down.`, detail]);
  const warnings = status.warnings.map((warning) => ["warning", warning, ""]);
  setList(byId("notices"), [...outputs, ...warnings], drawNotice, ([, headline]) => headline);
}
