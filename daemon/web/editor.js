// The list of channels in Operate: what is edited, with the ways to edit, remove, undo and export.

import { getBlob, getJson } from "./api.js";
import { tell } from "./commands.js";
import { byId, make, setList, setMessage, setText } from "./dom.js";
import { button, group, sentence } from "./edit-fields.js";
import { keyWords, openForm, sendEdit } from "./edit-form.js";

const POLL_MS = 5000;

let state = null;
let askedAt = -Infinity;
let busy = false;

const titleOf = (name) => state.channels[name]?.settings.title || name;

/** One at a time, and from the state that is on screen. `done` is told afterwards. */
async function act(path, method, payload, done) {
  if (busy) return;
  busy = true;
  try {
    changedTo(await sendEdit(path, method, { revision: state.revision, ...payload }), done);
  } catch (error) {
    askedAt = -Infinity;
    tell(sentence(error.problems?.[0].message ?? error.message), true);
  }
  busy = false;
}

function changedTo(next, done) {
  show(next);
  const wanted = new URLSearchParams(location.search).get("channel");
  if (wanted && !state.channels[wanted]) history.replaceState(null, "", "?operate");
  if (!document.activeElement.checkVisibility() || document.activeElement === document.body) add.focus();
  tell(done);
}

const change = (payload, done) => act("api/edits", "PATCH", payload, done);

async function edit(name) {
  try {
    show(await getJson("api/edits"));
  } catch (error) {
    return tell(sentence(error.message), true);
  }
  if (name && !state.channels[name]) return tell("That channel has just been removed.", true);
  openForm(state, name, (next) => changedTo(next, name ? "Saved. Changes to the story follow what is already prepared." : "The new channel is saved, and is starting."));
}

async function exportYaml() {
  try {
    const href = URL.createObjectURL(await getBlob("api/edits/config.yaml"));
    make("a", { href, download: "storycast.yaml" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    tell(sentence(error.message), true);
  }
}

function drawChannel(name) {
  const [title, about, source] = [make("a", { dir: "auto", href: `?channel=${name}` }), make("small", { className: "about", dir: "auto" }), make("small", { className: "source" })];
  const remove = () => {
    if (confirm(`Remove ${titleOf(name)}? It goes off the air. Its stories are kept, and Undo brings it back.`)) change({ channels: { [name]: null } }, "The channel is removed. Its stories are kept.");
  };
  const buttons = {
    Edit: button("Edit", () => edit(name)),
    "Drop edits of": button("Drop edits", () => change({ forget: [`channels.${name}`] }, "The channel follows the config file again.")),
    Remove: button("Remove", remove, { className: "minor danger" }),
  };
  function update() {
    const { settings, file } = state.channels[name];
    const keys = new Set(state.edited.filter((key) => key.startsWith(`channels.${name}.`)).map((key) => keyWords(key.split(".")[2])));
    setText(title, titleOf(name));
    setText(about, settings.read ? `Reads ${state.labels[settings.read] ?? "a book"}` : settings.premise);
    setText(source, !file ? "Made here; it is not in the config file." : keys.size ? `Edited here, over the config file: ${[...keys].join(", ")}.` : "");
    for (const [verb, each] of Object.entries(buttons)) each.ariaLabel = `${verb} ${titleOf(name)}`;
    buttons["Drop edits of"].hidden = !file || !keys.size;
    buttons.Remove.hidden = Object.keys(state.channels).length < 2;
  }
  return make("li", { update }, group("about-channel", title, about, source), group("actions", ...Object.values(buttons)));
}

function drawNote({ text, action, payload, done }) {
  const words = make("small", { className: "source about-channel" });
  setMessage(words, sentence(text));
  return make("li", {}, words, ...(action ? [button(action, () => change(payload, done))] : []));
}

/** Edits that have no channel's row to stand in. */
function notes() {
  const about = (key) => {
    const [, name, part, show] = key.split(".");
    return !name ? "the time zone" : !part ? `the channel ${name}` : `the ${show ? `show ${show}` : keyWords(part)} of ${titleOf(name)}`;
  };
  const removed = state.edited.map((key) => /^channels\.([^.]+)$/.exec(key)?.[1]).filter((name) => name && !state.channels[name]);
  const zone = { text: `The time zone was set here: ${state.timezone ?? "the server’s own"}`, action: "Use the file’s", payload: { forget: ["timezone"] }, done: "The time zone follows the config file again." };
  return [
    ...(state.trouble ? [{ text: `No edit is in force, because ${state.trouble}` }] : []),
    ...state.clashes.map(({ key, message }) => ({ text: `Your edit of ${about(key)} is kept, but is not in force: ${message}`, action: "Drop this edit", payload: { forget: [key] }, done: "The edit is dropped." })),
    ...removed.map((name) => ({ text: `The config file’s channel ${name} was removed here`, action: "Bring it back", payload: { channels: { [name]: {} } }, done: "The channel is back." })),
    ...(state.edited.includes("timezone") ? [zone] : []),
  ];
}

const add = button("New channel", () => edit(), { className: "minor primary" });
const undo = button("Undo", () => act("api/edits/undo", "POST", {}, `Undone: ${state.undo}.`));
const redo = button("Redo", () => act("api/edits/redo", "POST", {}, `Done again: ${state.redo}.`));
const [list, noted, rule] = [make("ul", { className: "rows" }), make("ul", { className: "rows" }), make("small", { className: "rule" })];
const part = byId("editor-part");
part.append(
  group("heading", make("h2", { id: "editor-heading" }, "Channels"), group("actions", undo, redo, button("Export YAML", exportYaml), add)),
  group("card", list, noted, rule),
);

function show(next) {
  [state, askedAt] = [next, performance.now()];
  part.hidden = false;
  setList(list, Object.keys(state.channels), drawChannel);
  setList(noted, notes(), drawNote);
  setMessage(rule, state.rule.replace("--set", "`--set`"));
  for (const [each, what] of [[undo, state.undo], [redo, state.redo]]) Object.assign(each, { hidden: !what, title: what ?? "" });
}

/** Operate calls it at each of its polls. A failure here leaves the rest of the view working. */
export async function showEditor() {
  if (busy || performance.now() - askedAt < POLL_MS) return;
  const asked = (askedAt = performance.now());
  const next = await getJson("api/edits").catch(() => null);
  if (next && asked === askedAt) show(next);
}
