// Polls the daemon and keeps each part of the page in step with it.

import { askForToken, forgetAccess, getAccess, showAccess } from "./access.js";
import { getJson } from "./api.js";
import { showBrand, showTab } from "./brand.js";
import { afterCommands } from "./commands.js";
import { offerControls } from "./controls.js";
import { byId, make, setList, setText } from "./dom.js";
import { keepFocus } from "./focus.js";
import { isTroubled, operatorState } from "./health.js";
import { showOperate } from "./operate.js";
import { Player } from "./player.js";
import { showPoll } from "./poll.js";
import { airState, headline, showProgramme, showState } from "./programme.js";
import { followLinks, kiosk, showChannels, showViews, wantedChannel, wantsBallot, wantsOperate } from "./route.js";
import { showStory } from "./story.js";
import { aimSuggestions } from "./suggest.js";
import { capital } from "./words.js";

const POLL_MS = { operate: 1000, watch: 1000, kiosk: 3000, hidden: 30_000 };

const video = byId("video");
const player = new Player(video, say);

let operating = false;
let hiddenAt = performance.now();
let wake = () => {};

/** A tab that nobody sees or hears gives up its viewer's place. OBS hides the bare view, though. */
function unattended() {
  const unseen = document.hidden && !document.pictureInPictureElement && !kiosk;
  return unseen && video.muted && performance.now() - hiddenAt > POLL_MS.hidden / 2;
}

function say(text, reason = "") {
  const lines = [text && make("span", {}, text), reason && make("small", { className: "operating" }, capital(reason))].filter(Boolean);
  setList(byId("connection"), lines, (line) => line, (line) => line.textContent);
}

/** For when there is no channel to show. */
function showNothing(state, words, why) {
  player.stop();
  showBrand();
  showState(state, words);
  showTab(words);
  setText(byId("title"), words);
  say(why);
}

async function refresh() {
  const access = await getAccess();
  operating = wantsOperate() && access.operate;
  showAccess(access, wantsOperate());
  if (!access.watch) return showNothing("locked", "Private", "This stream is private.");
  const status = await getJson("api/status");
  const name = wantedChannel() ?? Object.keys(status.channels)[0];
  const channel = Object.hasOwn(status.channels, name) && status.channels[name];
  showChannels(status.channels, name);
  document.body.classList.toggle("lost", !channel);
  if (!channel) return showNothing("lost", "No such channel", `There is no channel called “${name.slice(0, 64)}”.${kiosk ? "" : " Choose one at the top."}`);
  if (unattended() || wantsBallot()) player.stop();
  else if (player.channel !== name) player.play(name);
  showBrand(name, channel);
  showTab(headline(status, channel), operating && isTroubled(status));
  if (kiosk || document.hidden) return;

  showState(...(operating ? operatorState : airState)(status, channel));
  showProgramme(status, name);
  aimSuggestions(name, channel);
  showPoll(name, channel, () => wake());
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
      showState("offline", "Offline");
      showTab("Offline", operating);
      document.body.classList.add("stale");
      if (!player.channel) say("Connecting…", error.message);
    }
    const pace = kiosk ? "kiosk" : document.hidden ? "hidden" : wantsOperate() ? "operate" : "watch";
    const timer = setTimeout(wake, POLL_MS[pace]);
    await woken;
    clearTimeout(timer);
  }
}

document.addEventListener("visibilitychange", () => {
  hiddenAt = performance.now();
  wake();
});
// Frees the viewer's place at once. If the page comes back, the next poll plays again.
addEventListener("pagehide", () => player.stop());

keepFocus();
offerControls();
showViews();
followLinks(() => {
  showViews();
  wake();
});
askForToken(() => wake());
afterCommands(() => wake());
poll();
