// Sends an operator's commands, and tells what came of them.

import { command } from "./api.js";
import { byId, make, reply } from "./dom.js";

const SHOWN_MS = 8000;

let target = { name: "", paused: false, story: null };
let timer;

export function tell(text, failed = false) {
  reply(byId("operate-reply"), text, failed);
  clearTimeout(timer);
  timer = setTimeout(() => reply(byId("operate-reply"), ""), failed ? 2 * SHOWN_MS : SHOWN_MS);
}

export function aimAt(name, { paused, story }) {
  target = { name, paused, story };
}

/** A click handler. The button is marked busy, not disabled, which would cost it the focus. */
export const sends = (choose) => async (event) => {
  const button = event.currentTarget;
  if (button.ariaDisabled) return;
  const [payload, done] = choose();
  if (!payload) return;
  button.ariaDisabled = "true";
  try {
    await command(target.name, payload);
    tell(done);
  } catch (error) {
    tell(`Refused: ${error.message}`, true);
  }
  button.ariaDisabled = null;
};

byId("pause").onclick = sends(() => (target.paused ? [{ action: "resume" }, "Resumed."] : [{ action: "pause" }, "Paused."]));
byId("skip").onclick = sends(() => [{ action: "skip" }, "Skipped."]);
byId("new-story").onclick = sends(() => [{ action: "new_story" }, "A new story follows what is in the buffer."]);
// By number, so that it is the story that the operator saw. There is no time to ask twice.
byId("dump").onclick = sends(() => [{ action: "dump", story: target.story }, "The story is off the air."]);

/** For a story that is not on air, where there is time to ask. */
export function dumpButton(label, story) {
  const ask = () => confirm(`Delete story ${story().number}, “${story().title}”, everywhere? Only the log of dumps keeps its text.`);
  const onclick = sends(() => (ask() ? [{ action: "dump", story: story().number }, "The story is deleted."] : []));
  return make("button", { type: "button", className: "minor danger", ariaLabel: `${label} story ${story().number}`, onclick }, label);
}
