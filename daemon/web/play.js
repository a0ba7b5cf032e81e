// Plays a show from a story's beginning, out of turn.

import { sends } from "./commands.js";
import { byId, make, setList, setText } from "./dom.js";

const [show, count] = [byId("play-show"), byId("play-count")];

byId("play-now").onclick = sends(() => [{ action: "play", show: show.value, stories: Number(count.value) }, "A story starts from its beginning."]);
byId("end-play").onclick = sends(() => [{ action: "end_play" }, "The channel goes back to what was on."]);

export function showPlay(name, { shows, show_title: title, stories_to_play: left }) {
  const choices = [...shows, { name: "", title: "The channel’s own" }];
  const key = (each) => `${name}/${each.name}/${each.title}`;
  const chosen = show.selectedOptions[0];
  setList(show, choices, (each) => make("option", { value: each.name }, each.title), key);
  if (!chosen?.isConnected) show.selectedIndex = 0;
  show.hidden = !shows.length;
  byId("end-play").hidden = !left;
  setText(byId("playing"), left ? `Playing${title && ` ${title}`}: ${left} ${left === 1 ? "story" : "stories"} to go` : "");
}
