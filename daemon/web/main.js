// Polls the daemon and keeps each part of the page in step with it.

import { askForToken, forgetAccess, getAccess, showAccess } from "./access.js";
import { getJson } from "./api.js";
import { byId, setText } from "./dom.js";
import { showHealth, showState } from "./health.js";
import { showOperate } from "./operate.js";
import { Player } from "./player.js";
import { showPoll } from "./poll.js";
import { followLinks, kiosk, showChannels, showViews, wantedChannel, wantsBallot, wantsOperate } from "./route.js";
import { showStory } from "./story.js";
import { offerSuggestions } from "./suggest.js";

const POLL_MS = { operate: 1000, watch: 1000, kiosk: 3000, hidden: 30_000 };

const video = byId("video");
const say = (text) => setText(byId("connection"), text);
const player = new Player(video, say);

let channelName = "";
let needsApproval = false;
let hiddenAt = performance.now();
let wake = () => {};

/** A tab that nobody sees or hears gives up its viewer's place. OBS hides the bare view, though. */
function unattended() {
  const unseen = document.hidden && !document.pictureInPictureElement && !kiosk;
  return unseen && video.muted && performance.now() - hiddenAt > POLL_MS.hidden / 2;
}

function showTitle(title, state) {
  document.title = `${["degraded", "offline"].includes(state) ? "⚠ " : ""}${title} · storycast`;
}

async function refresh() {
  const access = await getAccess();
  showAccess(access, wantsOperate());
  if (!access.watch) {
    player.stop();
    showState("locked");
    return say(kiosk ? "This stream is private. Add #token=TOKEN to the address." : "This stream is private.");
  }
  const status = await getJson("api/status");
  const names = Object.keys(status.channels);
  const name = wantedChannel() ?? names[0];
  showChannels(names, name);
  if (!names.includes(name)) {
    player.stop();
    return say(`There is no channel called “${name}”.`);
  }
  channelName = name;
  needsApproval = status.channels[name].approval;
  if (unattended() || wantsBallot()) player.stop();
  else if (player.channel !== name) player.play(name);
  if (kiosk) return;

  const channel = status.channels[name];
  const title = channel.title || (status.state === "starting" ? "The story is about to begin" : "Once upon a time");
  showTitle(title, status.state);
  if (document.hidden) return;
  setText(byId("title"), title);
  setText(byId("byline"), `${name} · ${channel.viewers} watching`);
  const operating = wantsOperate() && access.operate;
  showPoll(name, channel, () => wake());
  showHealth(status, channel, operating);
  if (operating) await showOperate(status, name);
  else await showStory(name, channel);
}

async function poll() {
  for (;;) {
    const woken = new Promise((resolve) => (wake = resolve));
    try {
      await refresh();
      document.body.classList.remove("stale");
    } catch (error) {
      forgetAccess();
      showState("offline");
      showTitle("Offline", "offline");
      document.body.classList.add("stale");
      if (!player.channel) say(`Waiting: ${error.message}.`);
    }
    const pace = kiosk ? "kiosk" : document.hidden ? "hidden" : wantsOperate() ? "operate" : "watch";
    const timer = setTimeout(wake, POLL_MS[pace]);
    await woken;
    clearTimeout(timer);
  }
}

video.onvolumechange = () => {
  byId("sound").classList.toggle("primary", video.muted);
  setText(byId("sound").lastElementChild, video.muted ? "Sound on" : "Mute");
};
byId("sound").onclick = () => {
  video.muted = !video.muted;
  video.play().catch(() => {});
};
byId("fullscreen").onclick = () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) byId("stage").requestFullscreen();
  else video.webkitEnterFullscreen?.();
};
document.addEventListener("visibilitychange", () => {
  hiddenAt = performance.now();
  wake();
});
// Frees the viewer's place at once. If the page comes back, the next poll plays again.
addEventListener("pagehide", () => player.stop());

// OBS and kiosk browsers allow sound without a click. Others refuse, and the player mutes.
if (kiosk) video.muted = false;
showViews();
followLinks(() => {
  showViews();
  wake();
});
askForToken(() => wake());
offerSuggestions(() => channelName, () => needsApproval);
poll();
