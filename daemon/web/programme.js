// What the audience is told: what is on, and what comes next. Nothing here names the machinery.

import { channelTitle } from "./brand.js";
import { byId, setBadge, setText } from "./dom.js";
import { soon } from "./words.js";

const OFF = "off";

/** The state's class and its words. */
export function airState(status, channel) {
  if (channel.paused) return ["paused", "Paused"];
  if (channel.show === OFF) return ["off", "Off air"];
  if (channel.quiet) return ["off", "Interval"];
  if (channel.resting) return ["resting", "On demand"];
  if (status.state === "starting" || (channel.idle && !channel.segments_aired)) return ["starting", "Starting"];
  if (channel.idle) return ["waiting", "Back soon"];
  return channel.rerun ? ["rerun", "Rerun"] : ["on_air", "On air"];
}

export function headline(status, channel) {
  if (channel.show === OFF) return "Off the air";
  if (channel.quiet) return "A short interval";
  if (channel.title) return channel.title;
  if (channel.resting) return "The story waits for a viewer";
  return airState(status, channel)[0] === "starting" ? "The story is about to begin" : "Once upon a time";
}

function comingNext({ show, next_slot: next }) {
  if (!next) return "";
  const when = soon(next.at);
  if (next.show === OFF) return show === OFF ? "" : `Goes off the air ${when}`;
  if (show === OFF) return `Back ${when}${next.title && ` with ${next.title}`}`;
  return `Next: ${next.title || "more stories"}, ${when}`;
}

/** A first start downloads for minutes, and must not look stuck. */
function showWait(status, channel) {
  const sizes = Object.values(status.models).flatMap(({ state, detail }) => {
    const found = state === "loading" && /(\d+) of (\d+) MB/.exec(detail);
    return found ? [found.slice(1).map(Number)] : [];
  });
  const [done, total] = [0, 1].map((index) => sizes.reduce((sum, each) => sum + each[index], 0));
  byId("wait").hidden = airState(status, channel)[0] !== "starting";
  setText(byId("wait-share"), total ? `${Math.floor((100 * done) / total)}%` : "");
  if (total) byId("wait-bar").value = done / total;
  else byId("wait-bar").removeAttribute("value");
}

export function showProgramme(status, name) {
  const channel = status.channels[name];
  setText(byId("title"), headline(status, channel));
  setText(byId("on-air"), channel.quiet ? "" : channel.text);
  setText(byId("caption"), channel.quiet ? "" : channel.text);
  setText(byId("show"), channel.show_title || channelTitle(name, channel));
  setText(byId("audience"), `${channel.viewers.toLocaleString()} watching`);
  setText(byId("next"), comingNext(channel));
  showWait(status, channel);
}

export const showState = (state, words) => setBadge(byId("state"), state, words);
