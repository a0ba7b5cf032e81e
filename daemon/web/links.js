// The addresses to give to TV apps, podcast apps and speakers.

import { getJson } from "./api.js";
import { byId, make, setList } from "./dom.js";

let shown = null;

function drawLink([label, url]) {
  // Selected and not copied, for a page that is served by plain HTTP has no clipboard.
  const field = make("input", { type: "text", readOnly: true, value: url, onfocus: () => field.select() });
  return make("li", {}, make("label", {}, make("small", {}, label), field));
}

export async function showLinks(name) {
  if (name === shown) return;
  const { playlist, guide, channels } = await getJson("api/links");
  const rows = [
    ["Playlist, for Jellyfin, Kodi or VLC", playlist],
    ["TV guide", guide],
    ["Podcast", channels[name]?.podcast],
    ["Sound alone, for a speaker", channels[name]?.audio],
  ];
  setList(byId("links"), rows.filter(([, url]) => url), drawLink);
  shown = name;
}
