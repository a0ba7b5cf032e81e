// What every viewer is told about the daemon: its state, its loading, and what is wrong.

import { byId, make, setList, setText, small, withCode } from "./dom.js";

const STATES = {
  starting: "Starting",
  on_air: "On air",
  degraded: "Degraded",
  paused: "Paused",
  offline: "Offline",
  locked: "Locked",
};

export const MODEL_NAMES = { text: "Text", image: "Image", speech: "Speech", moderation: "Moderation" };

export function showState(state) {
  byId("state").className = `badge ${state}`;
  setText(byId("state"), STATES[state] ?? state);
}

function drawLoading([kind, state, detail]) {
  const name = `${MODEL_NAMES[kind] ?? kind} model`;
  const ready = state === "healthy" || state === "fallback";
  const bar = make("progress", { ariaLabel: name, ...(state !== "loading" && { value: Number(ready) }) });
  return make("li", {}, name, bar, small(ready ? "ready" : detail || state));
}

export function showHealth(status, channel) {
  const starting = status.state === "starting";
  showState(channel.paused && !starting ? "paused" : status.state);

  const models = Object.entries(status.models);
  byId("loading").hidden = !starting;
  setList(byId("loading"), starting ? models.map(([kind, m]) => [kind, m.state, m.detail]) : [], drawLoading);

  const notices = models.flatMap(([kind, { state, backend, detail }]) => {
    if (state === "fallback") return [[state, `The ${kind} model is on its fallback, ${backend}.`, detail]];
    return state === "down" ? [[state, `The ${kind} model is down.`, detail]] : [];
  });
  const warnings = status.warnings.map((warning) => ["warning", warning, ""]);
  setList(byId("notices"), [...notices, ...warnings], ([level, headline, detail]) =>
    make("p", { className: `notice ${level}` }, ...withCode(headline), small(detail)),
  );
}
