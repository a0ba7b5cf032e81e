// The dialog in which a channel is created or changed.

import { getJson, request } from "./api.js";
import { make, setMessage, setText } from "./dom.js";
import { Draft, same } from "./edit-draft.js";
import { button, group, sentence } from "./edit-fields.js";
import { preview, stopSample } from "./edit-preview.js";
import { schedulePart, showsPart } from "./edit-shows.js";
import { castPart, channelPart, storyPart, voicesPart } from "./edit-story.js";
import { counted, spaced } from "./words.js";

// Saving reads each book again.
const SAVE_MS = 300_000;
const PARTS = { Channel: channelPart, Story: storyPart, Cast: castPart, Voices: voicesPart, Shows: showsPart, Schedule: schedulePart };
const WORDS = { read: "book", on_demand: "resting", gentle: "gentle stories", style: "look of the pictures", voice: "narrator", speed: "pace", pronounce: "pronunciations", timezone: "time zone" };

export const keyWords = (key) => WORDS[key] ?? spaced(key);

export const sendEdit = async (path, method, payload) => {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(payload), signal: AbortSignal.timeout(SAVE_MS) };
  return (await request(path, options)).json();
};

const heading = make("h2", { id: "editor-title", dir: "auto" });
const jumps = make("nav", { ariaLabel: "Parts of the form" });
const body = group("parts");
const message = make("p", { className: "problem", role: "alert" });
const save = make("button", { className: "primary" }, "Save");
const footer = group("foot", message, button("Preview", () => preview(draft, fail), { className: "" }), save);
const form = make("form", { noValidate: true }, group("heading", heading, button("Cancel", leave)), jumps, body, footer);
const dialog = make("dialog", { id: "editor", className: "sheet" }, form);
dialog.setAttribute("aria-labelledby", heading.id);
document.body.append(dialog);

let draft, saved;

const entries = () => [...body.querySelectorAll(".checked")];

/** Each problem goes beside the field that it is nearest to, and the focus to the first of them. */
function fail(error) {
  const all = entries().filter((entry) => entry.path() && !entry.closest("[hidden]"));
  const [placed, loose] = [new Map(), []];
  for (const { key, message: why } of error?.problems ?? []) {
    const near = all.filter((entry) => key === entry.path() || (key.startsWith(`${entry.path()}.`) && entry.path() !== draft.path()()));
    const [entry] = near.sort((a, b) => b.path().length - a.path().length);
    if (entry) placed.set(entry, placed.get(entry) ?? why);
    else loose.push(sentence(key ? `${keyWords(key.split(".")[2] ?? key)}: ${why}` : why));
  }
  for (const entry of entries()) entry.complain(placed.get(entry) ?? "");
  const marked = placed.size ? `Nothing was changed. ${counted(placed.size, "thing")} ${placed.size > 1 ? "need" : "needs"} another look.` : "";
  setMessage(message, error && !error.problems ? sentence(error.message) : [marked, ...loose].join(" ").trim());
  for (const entry of placed.keys()) entry.closest("details")?.setAttribute("open", "");
  const first = all.find((entry) => placed.has(entry));
  first?.querySelector("input:not([hidden]), textarea, select, button:not([hidden])")?.focus({ preventScroll: true });
  first?.querySelector(":scope > .problem").scrollIntoView({ block: "center" });
}

/** Says where a key's value comes from, if that is not the config file. */
function markSource(entry) {
  const [key, ...deeper] = entry.path()?.split(".").slice(entry.path() === "timezone" ? 0 : 2) ?? [];
  if (!key || deeper.length) return;
  const file = draft.stored?.file;
  if (draft.state.pinned.includes(entry.path())) {
    for (const control of entry.querySelectorAll("input, textarea, select, button")) control.disabled = true;
    entry.append(make("small", { className: "source" }, "Set on the command line, which wins over an edit."));
  } else if (file && key in file && !same(draft.base[key], file[key]) && !same(draft.settings()[key], file[key])) {
    const revert = () => {
      draft.revert(key);
      draw();
      entries().find((each) => each.path() === entry.path()).querySelector("input:not([hidden]), textarea, select, button")?.focus();
    };
    const link = button("Use the file’s", revert, { className: "link", ariaLabel: `Use the file’s ${keyWords(key)}` });
    entry.append(make("small", { className: "source" }, "Edited here, over the config file. ", link));
  }
}

function draw() {
  const top = body.scrollTop;
  const parts = Object.entries(PARTS).map(([title, part]) => make("section", { ariaLabel: title }, make("h3", { tabIndex: -1 }, title), ...part(draft, fail)));
  const jump = (part) => () => {
    part.firstChild.focus({ preventScroll: true });
    part.scrollIntoView();
  };
  body.replaceChildren(...parts);
  jumps.replaceChildren(...parts.map((part) => button(part.ariaLabel, jump(part))));
  const [shows, schedule] = parts.slice(-2);
  shows.addEventListener("input", () => [...schedule.children].find((each) => each.followShows).followShows());
  entries().forEach(markSource);
  body.scrollTop = top;
}

/** A change to another channel is no reason to stop. One to this channel is shown first. */
async function send(mayRetry = true) {
  try {
    return await sendEdit("api/edits", "PATCH", draft.change());
  } catch (error) {
    if (error.status !== 409) throw error;
    const theirs = draft.rebase(await getJson("api/edits"));
    const problems = draft.problems();
    if (problems.length) throw Object.assign(error, { problems });
    if (!theirs.length && mayRetry) return send(false);
    draw();
    if (theirs[0] === "removed") throw new Error("Someone removed this channel meanwhile. Save again to bring it back");
    const what = theirs.map(keyWords).join(", ") || "channels";
    throw new Error(`Someone changed the ${what} meanwhile. The form now has their changes with yours on top. Look it over, then save again`);
  }
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (save.ariaDisabled) return;
  if (draft.uploading) return fail(new Error("A file is still uploading. Save again when it is done"));
  const problems = draft.problems();
  if (problems.length) return fail({ problems });
  fail(null);
  save.ariaDisabled = "true";
  setText(save, "Saving…");
  try {
    const state = await send();
    dialog.close();
    saved(state);
  } catch (error) {
    fail(error);
  }
  save.ariaDisabled = null;
  setText(save, "Save");
};

form.oninput = () => setMessage(message, "");

function leave() {
  if (!draft.dirty || confirm("Leave without saving? Your changes to this form will be lost.")) dialog.close();
}

// Enter in a text box would put a half-finished channel on air.
form.onkeydown = (event) => {
  if (event.key === "Enter" && event.target.matches("input, select") && !event.isComposing) event.preventDefault();
};
// Chromium closes a dialog on a second Escape whatever `cancel` says, so the key itself is taken.
dialog.onkeydown = dialog.oncancel = (event) => {
  // Closing a file picker sends a `cancel` too.
  if (event.type === "keydown" ? event.key !== "Escape" : event.target !== dialog) return;
  event.preventDefault();
  leave();
};
dialog.onclose = stopSample;
addEventListener("beforeunload", (event) => {
  if (dialog.open && draft.dirty) event.preventDefault();
});

/** With no `name`, it is for a new channel. `done` gets the state after a save. */
export function openForm(state, name, done) {
  [draft, saved] = [new Draft(state, name), done];
  setText(heading, name ? `Edit ${draft.values.title || name}` : "New channel");
  setMessage(message, "");
  draw();
  dialog.showModal();
  body.scrollTop = 0;
  body.querySelector(name ? "h3" : "input").focus();
}
