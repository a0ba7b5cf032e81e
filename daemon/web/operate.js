// The operator's panel.

import { command, getJson } from "./api.js";
import { badge, byId, make, reply, setList, setText, small, withCode } from "./dom.js";
import { MODEL_NAMES } from "./health.js";

const MAX_INCIDENTS = 20;

let current = { name: "", paused: false };

async function send(payload, done) {
  try {
    await command(current.name, payload);
    reply(byId("operate-reply"), done);
  } catch (error) {
    reply(byId("operate-reply"), `Refused: ${error.message}`, true);
  }
}

byId("operate-toggle").onclick = () => byId("operate").showModal();
byId("operate-close").onclick = () => byId("operate").close();
byId("pause").onclick = () => (current.paused ? send({ action: "resume" }, "Resumed.") : send({ action: "pause" }, "Paused."));
byId("skip").onclick = () => send({ action: "skip" }, "Skipped.");
byId("new-story").onclick = () => send({ action: "new_story" }, "A new story is on its way.");

const seconds = (value) => `${value.toFixed(value < 100 ? 1 : 0)} s`;
const row = (...cells) => make("li", {}, ...cells);
const described = (name, ...lines) => make("div", {}, make("strong", {}, name), ...lines.map(small));

function drawModel([kind, allowed]) {
  const rebuild = make("button", { disabled: !allowed, ariaLabel: `Rebuild the ${kind} model` }, "Rebuild");
  rebuild.onclick = () => send({ action: "rebuild", model: kind }, `Rebuilding the ${kind} model.`);
  return row(described(MODEL_NAMES[kind] ?? kind, "", ""), badge(""), rebuild);
}

/** Rows are filled in place, so that a Rebuild button keeps the focus while its model changes. */
function showModels(models, allowed) {
  setList(byId("models"), Object.keys(models).map((kind) => [kind, allowed]), drawModel);
  Object.values(models).forEach(({ state, backend, model, rebuilds, detail }, index) => {
    const [what, why, mark] = byId("models").children[index].querySelectorAll("small, .badge");
    const count = `${rebuilds} ${rebuilds === 1 ? "rebuild" : "rebuilds"}`;
    setText(what, [backend, model, count].filter(Boolean).join(" · "));
    setList(why, [detail], (text) => make("span", {}, ...withCode(text)));
    setText(mark, state);
    mark.className = `badge ${state}`;
  });
}

function drawIncident({ at, model, fault, detail, input, remedy, remedies, repair_s: repairS }) {
  const story = make(
    "details",
    {},
    make("summary", {}, `${MODEL_NAMES[model] ?? model}: ${fault}`),
    ...[new Date(at).toLocaleString(), detail, `Remedy: ${remedies.join(" → ") || remedy}`].map(small),
    make("small", {}, input && `Input: ${input}`),
  );
  return row(story, repairS === null ? badge("rebuilding", "open") : badge("healthy", `repaired in ${seconds(repairS)}`));
}

function showRows(id, items, draw, whenEmpty) {
  setList(byId(id), items.length ? items : [whenEmpty], items.length ? draw : (text) => row(small(text)));
}

export function showAccess(access) {
  byId("unlock").hidden = access.operate;
  byId("commands").disabled = !access.operate;
}

export async function showOperate(status, name, access) {
  const channel = status.channels[name];
  current = { name, paused: channel.paused };
  setText(byId("pause"), channel.paused ? "Resume" : "Pause");
  setText(byId("buffer"), seconds(channel.buffer_s));
  setText(byId("dead-air"), seconds(channel.dead_air_s));
  setText(byId("aired"), channel.segments_aired.toLocaleString());
  setText(byId("viewers"), String(channel.viewers));
  showModels(status.models, access.operate);
  showRows("outputs", channel.outputs, (o) => row(described(o.name, o.detail), badge(o.state)), "None configured.");
  if (!byId("operate").open) return;
  const incidents = access.operate ? await getJson("api/incidents") : [];
  const none = access.operate ? "None so far." : "Unlock with the token to see them.";
  showRows("incidents", incidents.slice(-MAX_INCIDENTS).reverse(), drawIncident, none);
}
