// Sends an operator's commands, and tells what came of them.

import { command } from "./api.js";
import { byId, reply } from "./dom.js";

const SHOWN_MS = 8000;

let target = { name: "", paused: false };
let timer;

export function tell(text, failed = false) {
  reply(byId("operate-reply"), text, failed);
  clearTimeout(timer);
  timer = setTimeout(() => reply(byId("operate-reply"), ""), failed ? 2 * SHOWN_MS : SHOWN_MS);
}

export function aimAt(name, paused) {
  target = { name, paused };
}

/** A click handler. The button is marked busy, not disabled, which would cost it the focus. */
export const sends = (choose) => async (event) => {
  const button = event.currentTarget;
  if (button.ariaDisabled) return;
  const [payload, done] = choose();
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
