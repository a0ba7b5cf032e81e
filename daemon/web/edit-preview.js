// Samples of the unsaved form: a voice alone, or text, picture and voice in a dialog.

import { request } from "./api.js";
import { make, setText, showBlob } from "./dom.js";
import { showTitle } from "./edit-draft.js";
import { button, group } from "./edit-fields.js";

const WAIT_MS = 270_000;
const BUSY_TRIES = 4;

const player = make("audio", { controls: true, ariaLabel: "The sample’s voice" });
const heading = make("h2", { id: "sample-title", dir: "auto" });
const body = group("sample");
const again = button("Try another");
const dialog = make("dialog", { id: "sample", className: "sheet" }, group("heading", heading, again, button("Close", () => dialog.close(), { autofocus: true })), body);
dialog.setAttribute("aria-labelledby", heading.id);
document.body.append(dialog);

let asking = null;

export function stopSample() {
  asking?.abort();
  player.pause();
}
dialog.onclose = () => dialog.open || stopSample();

const decoded = (text, type) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], { type });

function play(sound) {
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(decoded(sound, "audio/wav"));
  player.play().catch(() => {});
}

/** Gives nothing if it was stopped. The daemon takes a moment to notice that the last one was. */
async function sample(draft, trial) {
  stopSample();
  const own = (asking = new AbortController());
  const signal = AbortSignal.any([own.signal, AbortSignal.timeout(WAIT_MS)]);
  const payload = JSON.stringify({ channel: draft.name, ...trial });
  for (let tries = 1; !own.signal.aborted; tries++) {
    try {
      return await (await request("api/edits/preview", { method: "POST", headers: { "Content-Type": "application/json" }, body: payload, signal })).json();
    } catch (error) {
      if (!own.signal.aborted && (error.status !== 429 || tries === BUSY_TRIES)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  }
}

/** A voice needs only these, so it can be heard while the rest of the form is unfinished. */
function ofTheVoice(draft) {
  const { cast, voice, speed, language, character_voices, pronounce, rating } = draft.difference();
  return { cast: cast?.filter(({ name }) => name.trim()), voice, speed, language, character_voices, pronounce, rating };
}

export function hearButton(draft, fail, words) {
  const hear = button("Hear", async () => {
    if (hear.ariaDisabled) return;
    hear.ariaDisabled = "true";
    try {
      const found = await sample(draft, { settings: ofTheVoice(draft), ...words() });
      if (found?.sound) play(found.sound);
      else if (found) fail(new Error(found.notes.join(" ")));
    } catch (error) {
      fail(error);
    }
    hear.ariaDisabled = null;
  });
  return hear;
}

/** `fail` puts an error, and its `problems`, on the form. */
export async function preview(draft, fail, show) {
  const problems = draft.problems();
  if (problems.length) return fail({ problems });
  fail(null);
  setText(heading, `Preview of ${show ? showTitle(show) : draft.values.title || draft.name}`);
  const waiting = "Writing, speaking and painting a sample. What is on air goes first, so this can take a minute or two.";
  body.replaceChildren(make("progress", { ariaLabel: "Making a sample" }), make("p", { className: "waiting", role: "status" }, waiting));
  again.onclick = () => preview(draft, fail, show);
  again.hidden = true;
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]").focus();
  try {
    const found = await sample(draft, { settings: draft.difference(), show: show && draft.showName(show) });
    if (!found) return;
    const parts = [
      found.picture && showBlob(make("img", { alt: "The sample’s picture" }), decoded(found.picture, "image/jpeg")),
      found.sound && player,
      found.title && make("h3", { dir: "auto" }, found.title),
      found.text && make("p", { className: "told", dir: "auto", role: "status" }, found.text),
      ...found.notes.map((note) => make("p", { className: "notice" }, note)),
      make("small", {}, "Nothing has been saved, and none of this goes on air."),
    ];
    body.replaceChildren(...parts.filter(Boolean));
    again.hidden = false;
    if (found.sound) play(found.sound);
  } catch (error) {
    dialog.close();
    fail(error);
  }
}
