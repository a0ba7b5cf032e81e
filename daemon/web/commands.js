// Sends an operator's commands, and tells what came of them.

import { command } from "./api.js";
import { byId, flash, make } from "./dom.js";
import { awaitAnswer, awaitNewStory, awaitResume, isWaitingForStory } from "./pending.js";

let target = { name: "", paused: false, idle: false, story: null };
let refresh = () => {};

export const tell = (text, failed = false) => flash(byId("operate-reply"), text, failed);

export function aimAt(name, { paused, idle, story }) {
  target = { name, paused, idle, story };
}

export function afterCommands(changed) {
  refresh = changed;
}

/**
 * A click handler. `choose` gives the payload, the reply and what to call once it is accepted, or
 * nothing to send nothing. The button is marked busy, not disabled, which would cost it the focus.
 */
export const sends = (choose) => async (event) => {
  const button = event.currentTarget;
  if (button.ariaDisabled) return;
  const [payload, done, accepted] = choose() ?? [];
  if (!payload) return;
  const { name } = target;
  button.ariaDisabled = "true";
  try {
    await awaitAnswer(button.ariaLabel ?? button.textContent, command(name, payload));
    tell(done);
    accepted?.(name);
  } catch (error) {
    tell(`Refused: ${error.message}`, true);
  }
  button.ariaDisabled = null;
  refresh();
};

function skip() {
  if (target.idle) return tell("No passage is under way, so there is nothing to skip.", true);
  if (!target.paused) return [{ action: "skip" }, "Skipped."];
  const accepted = (name) => {
    target.idle = true;
    awaitResume(name);
  };
  return [{ action: "skip" }, "The rest of the paused passage is dropped.", accepted];
}

function newStory() {
  if (isWaitingForStory(target.name)) return tell("A new story is on its way already.");
  return [{ action: "new_story" }, "A new story follows what is in the buffer.", awaitNewStory];
}

byId("pause").onclick = sends(() => (target.paused ? [{ action: "resume" }, "Resumed."] : [{ action: "pause" }, "Paused."]));
byId("skip").onclick = sends(skip);
byId("new-story").onclick = sends(newStory);
// By number, so that it is the story that the operator saw. There is no time to ask twice.
byId("dump").onclick = sends(() => [{ action: "dump", story: target.story }, "The story is off the air."]);

/** For a story that is not on air, where there is time to ask. */
export function dumpButton(label, story) {
  const ask = () => confirm(`Delete story ${story().number}, “${story().title}”, everywhere? Only the log of dumps keeps its text.`);
  const onclick = sends(() => (ask() ? [{ action: "dump", story: story().number }, "The story is deleted."] : []));
  return make("button", { type: "button", className: "minor danger", ariaLabel: `${label} story ${story().number}`, onclick }, label);
}
