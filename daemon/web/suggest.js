// The suggestion box.

import { command } from "./api.js";
import { byId, reply } from "./dom.js";

export function offerSuggestions(channel, needsApproval) {
  const [box, answer] = [byId("suggestion"), byId("suggest-reply")];
  box.oninput = () => reply(answer, "");
  byId("suggest").onsubmit = async (event) => {
    event.preventDefault();
    const text = box.value;
    try {
      await command(channel(), { action: "suggest", text });
      if (box.value === text) box.value = "";
      reply(answer, needsApproval() ? "Thank you. A moderator will look at it." : "Thank you. The storyteller has it.");
    } catch (error) {
      reply(answer, `Not taken: ${error.message}`, true);
    }
  };
}
