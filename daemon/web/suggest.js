// The suggestion box.

import { command, excuse } from "./api.js";
import { byId, flash, reply } from "./dom.js";
import { counted } from "./words.js";

const MAX_CHARACTERS = 500;

const [form, box, answer] = [byId("suggest"), byId("suggestion"), byId("suggest-reply")];
const button = form.querySelector("button");
let target = { name: "", approval: false };

export function aimSuggestions(name, { approval }) {
  if (name !== target.name) reply(answer, "");
  target = { name, approval };
}

function tooLong() {
  const over = [...box.value.trim()].length - MAX_CHARACTERS;
  return over > 0 ? `That is ${counted(over, "character")} too long. The limit is ${MAX_CHARACTERS}.` : "";
}

box.oninput = () => reply(answer, tooLong(), true);

form.onsubmit = async (event) => {
  event.preventDefault();
  const text = box.value;
  // The second half of a double click finds the first under way, or thanked for.
  if (button.ariaDisabled || (!text && answer.textContent)) return;
  if (tooLong()) return reply(answer, tooLong(), true);
  if (!/[\p{L}\p{N}]/u.test(text)) return flash(answer, "Write a few words first.", true);
  button.ariaDisabled = "true";
  try {
    await command(target.name, { action: "suggest", text: text.trim() });
    if (box.value === text) box.value = "";
    flash(answer, target.approval ? "Thank you. A moderator will look at it." : "Thank you. The storyteller has it.");
  } catch (error) {
    flash(answer, `Not taken: ${excuse(error)}.`, true);
  }
  button.ariaDisabled = null;
};
