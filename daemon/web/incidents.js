// The timeline of incidents: what went in, what came out, and how the model was repaired.

import { getBlob, getJson } from "./api.js";
import { byId, make, setBadge, setFacts, setList, setMessage, setText, showBlob } from "./dom.js";
import { capital, dayAndTime, seconds, spaced } from "./words.js";

const PAGE = 10;
const REMEDIES = {
  retry: "try again",
  clone: "fresh clone",
  reload: "reload weights",
  restart: "new process",
  reference: "plain model",
  next_backend: "next backend",
};

const list = byId("incidents");
let wanted = PAGE;
let told = null;

byId("older-incidents").onclick = () => {
  wanted += 4 * PAGE;
  showIncidents().catch(() => {});
};

const label = (key) => spaced(key.replace(/_s$/, " (s)"));

function readable(value) {
  if (Array.isArray(value)) return value.map(readable).join("\n");
  if (typeof value !== "object") return String(value);
  const parts = Object.entries(value ?? {}).map(([key, each]) => [label(key), readable(each)]);
  return parts.flatMap(([name, text]) => (text ? [`${name}: ${text}`] : [])).join(" · ");
}

function whyNoOutput({ model, fault, input }) {
  if (!input) return "None: no job was refused.";
  // What it had written by then would have been kept.
  if (model === "text" && fault.endsWith("_logits")) return "None: the model’s scores were broken before it wrote a word.";
  return "None was kept with this fault.";
}

function drawInput(input) {
  if (!input) return make("small", {}, "None: the model was not at work on a job.");
  const box = make("div", { className: "exhibit", tabIndex: 0, role: "group", ariaLabel: "Input" });
  try {
    const facts = make("dl", { className: "facts" });
    setFacts(facts, Object.entries(JSON.parse(input)).map(([key, value]) => [label(key), readable(value)]));
    box.append(facts);
  } catch {
    // A long input is cut short, and is then no longer JSON.
    box.append(input);
  }
  return box;
}

async function drawOutput(incident) {
  const { id, rejected } = incident;
  if (!rejected) return make("small", {}, whyNoOutput(incident));
  try {
    const blob = await getBlob(`api/incidents/${encodeURIComponent(id)}/rejected`);
    if (rejected === "image/jpeg") return showBlob(make("img", { alt: "The rejected picture" }), blob);
    if (rejected === "audio/wav") {
      // A broken voice can be very loud.
      return make("audio", { controls: true, volume: 0.3, ariaLabel: "The rejected sound", src: URL.createObjectURL(blob) });
    }
    const text = await blob.text();
    if (!text.trim()) return make("small", {}, "The model had written nothing when it was stopped.");
    return make("div", { className: "exhibit", dir: "auto", tabIndex: 0, role: "group", ariaLabel: "Rejected output" }, text);
  } catch (error) {
    return make("small", {}, `${capital(error.message)}.`);
  }
}

const headline = ({ model, fault }) => `${capital(model)}: ${spaced(fault)}`;
const outcome = ({ remedy, repair_s: repairS, interrupted }) => {
  if (interrupted) return "ended by a restart";
  if (repairS === null) return "open";
  if (remedy === "removed") return "ended by the model's removal";
  return `${remedy === "set_aside" ? "set aside" : "repaired"} in ${seconds(repairS)}`;
};

function drawIncident(incident) {
  const [mark, why, evidence] = [make("span"), make("p"), make("div", { className: "evidence" })];
  const remedies = make("span", { className: "remedies" });
  const when = make("time", { dateTime: incident.at }, dayAndTime(incident.at));
  const what = make("span", {}, make("strong", {}, headline(incident)), make("small", {}, when, ` · ${incident.backend} · `, remedies));
  const details = make("details", {}, make("summary", {}, what, mark), why, evidence);
  const part = (name, content) => make("div", {}, make("h3", { className: "label" }, name), content);
  const empty = (parent) => parent.querySelectorAll("audio").forEach((audio) => URL.revokeObjectURL(audio.src));
  const dispose = () => {
    empty(evidence);
    evidence.replaceChildren();
  };

  // The evidence is held only while it is on show.
  details.ontoggle = async () => {
    dispose();
    if (!details.open) return;
    const output = part("Rejected output", "");
    evidence.append(part("Input", drawInput(incident.input)), output);
    output.append(await drawOutput(incident));
    if (!output.isConnected) empty(output);
  };
  details.open = !list.children.length && incident.newest;
  setMessage(why, capital(incident.detail));

  function update(now) {
    const tried = now.remedies.length ? now.remedies : [now.remedy];
    setText(remedies, tried.map((remedy) => REMEDIES[remedy] ?? spaced(remedy)).join(" → "));
    setBadge(mark, now.repair_s === null || now.remedy === "set_aside" ? "rebuilding" : "healthy", outcome(now));
  }
  return make("li", { className: incident.model, update, dispose }, details);
}

/** Resolves to the incidents on show. */
export async function showIncidents() {
  const fetched = (await getJson(`api/incidents?last=${wanted + 1}`)).reverse();
  const incidents = fetched.slice(0, wanted).map((incident, index) => ({ ...incident, newest: !index }));
  setList(list, incidents, drawIncident, (incident) => incident.id);
  byId("older-incidents").hidden = fetched.length <= wanted;

  // A screen reader hears of the newest when it opens and when it ends, and not of each remedy.
  const news = incidents.length ? `Incident. ${headline(incidents[0])}, ${outcome(incidents[0])}.` : "";
  if (told !== null && news !== told) setText(byId("incident-news"), news);
  told = news;
  return incidents;
}
