// What the address asks for: a channel, and the Watch, Operate, voting or bare view.

import { watchKey } from "./api.js";
import { channelTitle } from "./brand.js";
import { byId, make, setList, setText } from "./dom.js";

const query = () => new URLSearchParams(location.search);
// A page that frames this one could trick an operator into clicking.
const framed = window.top !== window;

export const kiosk = query().has("kiosk");
export const wantedChannel = () => query().get("channel");
export const wantsOperate = () => query().has("operate") && !kiosk && !framed;
export const wantsBallot = () => query().has("vote") && !kiosk && !wantsOperate();

function address(channel, view) {
  const parts = [channel && `channel=${encodeURIComponent(channel)}`, view, watchKey && `key=${encodeURIComponent(watchKey)}`].filter(Boolean);
  return parts.length ? `?${parts.join("&")}` : location.pathname;
}

/** Calls `changed` after a link in the header or the Back button, with no new page load. */
export function followLinks(changed) {
  byId("views").hidden = framed;
  addEventListener("popstate", changed);
  document.querySelector("header").onclick = (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.href !== location.href) history.pushState(null, "", link.href);
    changed();
  };
}

export function showViews() {
  const operate = wantsOperate();
  document.body.classList.toggle("kiosk", kiosk);
  document.body.classList.toggle("operate", operate);
  document.body.classList.toggle("vote", wantsBallot());
  byId(operate ? "commands" : "book").append(byId("suggest"));
  for (const view of ["watch", "operate", "kiosk"]) {
    byId(`to-${view}`).href = address(wantedChannel(), view === "watch" ? "" : view);
  }
  byId("leave-kiosk").href = byId("to-watch").href;
  byId("to-watch").ariaCurrent = operate || wantsBallot() ? null : "page";
  byId("to-operate").ariaCurrent = operate ? "page" : null;
}

export function showChannels(channels, current) {
  const names = Object.keys(channels);
  const view = wantsOperate() ? "operate" : wantsBallot() ? "vote" : "";
  byId("channels").hidden = names.length < 2 && names[0] === current;
  setList(byId("channels"), names, () => make("a", { dir: "auto" }));
  names.forEach((name, index) => {
    const link = byId("channels").children[index];
    setText(link, channelTitle(name, channels[name]));
    link.href = address(name, view);
    link.ariaCurrent = name === current ? "page" : null;
  });
}
