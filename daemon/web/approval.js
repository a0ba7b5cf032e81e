// The suggestions that wait for an operator's decision.

import { getJson, inChannel } from "./api.js";
import { sends } from "./commands.js";
import { byId, make, setList, setText } from "./dom.js";

// A decided row keeps its place for a while, or the next would slide under a finger.
const LINGER_MS = 4000;

let shown = { name: "", rows: [] };

function drawRow({ id, text, from }) {
  const words = make("p", { id: `idea-${id}`, dir: "auto" }, text);
  const button = (action, label, done, className) => {
    const element = make("button", { type: "button", className, onclick: sends(() => [{ action, id }, done]) }, label);
    element.setAttribute("aria-describedby", words.id);
    return element;
  };
  const choices = make("div", { className: "choices" }, button("reject", "Reject", "Rejected.", ""), button("approve", "Approve", "Approved.", "primary"));
  const update = ({ goneAt }) => (row.inert = goneAt !== undefined);
  const row = make("li", { update }, make("div", {}, words, make("small", {}, from)), choices);
  return row;
}

export async function showApproval(name, channel) {
  const wanted = channel.approval || channel.suggestions_held > 0;
  const held = wanted ? await getJson(inChannel(name, "suggestions")) : [];
  const now = performance.now();
  const among = (list, { id }) => list.some((each) => each.id === id);
  let rows = shown.name === name ? shown.rows : [];
  for (const row of rows) if (!among(held, row)) row.goneAt ??= now;
  if (rows.every(({ goneAt }) => goneAt === undefined || now - goneAt > LINGER_MS)) rows = rows.filter((row) => among(held, row));
  shown = { name, rows: [...rows, ...held.filter((each) => !among(rows, each))] };
  byId("approval").hidden = !wanted;
  setText(byId("approval-count"), `${held.length} waiting`);
  setList(byId("held"), shown.rows, drawRow, ({ id }) => id);
}
