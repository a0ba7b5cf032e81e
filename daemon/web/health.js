// What every viewer is told about the daemon: its state, its loading, and what is wrong.

import { byId, make, setBadge, setList, setMessage, setText } from "./dom.js";
import { capital, spaced } from "./words.js";

export function showState(state) {
  setBadge(byId("state"), state, capital(spaced(state)));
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

/** Under Operate, each model's own card says what is wrong with it. */
export function showHealth(status, channel, operating) {
  const starting = status.state === "starting";
  showState(channel.paused && !starting ? "paused" : channel.rerun ? "rerun" : status.state);

  const models = Object.entries(status.models);
  const loading = starting || models.some(([, model]) => model.state === "loading");
  byId("loading").hidden = !loading;
  setList(byId("loading"), loading ? models : [], drawLoading, ([kind]) => kind);

  const notices = (operating ? [] : models).flatMap(([kind, { state, backend, detail }]) => {
    if (state === "fallback") return [[state, `The ${kind} model is on its fallback, ${backend}.`, detail]];
    return state === "down" ? [[state, `The ${kind} model is down.`, detail]] : [];
  });
  const warnings = status.warnings.map((warning) => ["warning", warning, ""]);
  setList(byId("notices"), [...notices, ...warnings], drawNotice, ([, headline]) => headline);
}
