// A card for each model, with its rebuild and drill buttons.

import { sends } from "./commands.js";
import { byId, make, setBadge, setFacts, setList, setMessage } from "./dom.js";
import { awaitDrill } from "./pending.js";
import { capital, spaced } from "./words.js";

const DRILLS_ON = "A drill does real damage, which shows at the model’s next job.";
const DRILLS_OFF = "Drills are off. To damage a model on purpose, set `drills: true` in the config.";

function drawDrill(kind, fault) {
  const name = spaced(fault);
  const onclick = sends(() => [
    { action: "drill", model: kind, fault },
    `Injected into the ${kind} model: ${name}. It shows at the model’s next job.`,
    () => awaitDrill(kind, name),
  ]);
  return make("button", { className: "chip", ariaLabel: `Drill the ${kind} model: ${name}`, onclick }, name);
}

function drawModel([kind]) {
  const [mark, facts] = [make("span"), make("dl", { className: "facts" })];
  const [why, choice, tuning] = [make("small", { className: "why" }), make("small"), make("small")];
  const chips = make("div", { className: "chips" });
  const drills = make("div", { className: "drills" }, make("h4", { className: "label" }, "Drills"), chips);
  const rebuild = make("button", { className: "minor", ariaLabel: `Rebuild the ${kind} model` }, "Rebuild");
  rebuild.onclick = sends(() => [{ action: "rebuild", model: kind }, `Rebuilding the ${kind} model.`]);

  function update([, model, faults]) {
    setBadge(mark, model.state);
    setFacts(facts, [
      ["Model", model.model],
      ["Backend", [model.backend, model.runtime].filter(Boolean).join(" · ")],
      ["Workers", `${model.replicas_ready} of ${model.replicas} ready${model.pid ? ` · pid ${model.pid}` : ""}`],
      ["Rebuilds", model.rebuilds.toLocaleString()],
    ]);
    setMessage(why, capital(model.detail));
    setMessage(choice, model.choice && `Auto: ${model.choice}`);
    setMessage(tuning, model.tuning && `Tuning: ${model.tuning}`);
    drills.hidden = !faults.length;
    setList(chips, faults, (fault) => drawDrill(kind, fault));
  }
  const heading = make("div", { className: "heading" }, make("h3", {}, capital(kind)), mark, rebuild);
  return make("li", { className: `card ${kind}`, update }, heading, facts, why, choice, tuning, drills);
}

export function showModels(models, { enabled, faults }) {
  const cards = Object.entries(models).map(([kind, model]) => [kind, model, (enabled && faults[kind]) || []]);
  setList(byId("models"), cards, drawModel, ([kind]) => kind);
  setMessage(byId("drills-note"), enabled ? DRILLS_ON : DRILLS_OFF);
}
