// Polls the daemon and keeps each part of the page in step with it.

import { command, getJson, hasToken, inChannel, setToken } from "./api.js";
import { byId, make, reply, setList, setText } from "./dom.js";
import { showHealth, showState } from "./health.js";
import { showAccess, showOperate } from "./operate.js";
import { Player } from "./player.js";
import { clearStory, showStory } from "./story.js";

const query = new URLSearchParams(location.search);
const kiosk = query.has("kiosk");
const video = byId("video");
const say = (text) => setText(byId("connection"), text);
const player = new Player(video, say);

let wanted = query.get("channel");
let access = null;
let storyMark = "";
let wake = () => {};

function switchTo(event, name) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  wanted = name;
  history.replaceState(null, "", event.currentTarget.href);
  wake();
}

function showChannels(names, name) {
  const nav = byId("channels");
  nav.hidden = names.length < 2 && names[0] === name;
  setList(nav, names, (each) =>
    make("a", { href: `?channel=${encodeURIComponent(each)}`, onclick: (event) => switchTo(event, each) }, each),
  );
  for (const link of nav.children) link.ariaCurrent = link.textContent === name ? "page" : null;
}

async function checkAccess() {
  const found = await getJson("api/access");
  if (hasToken() && !found.operate) {
    setToken("");
    reply(byId("operate-reply"), "That is not the token.", true);
  }
  showAccess(found);
  byId("suggest").hidden = !found.suggest;
  if (!found.watch) {
    player.stop();
    showState("locked");
    say("This stream is private. Enter its token under Operate.");
    if (!kiosk) byId("operate").showModal();
  }
  return found;
}

async function refresh() {
  access ??= await checkAccess();
  if (!access.watch) return;
  const status = await getJson("api/status");
  const names = Object.keys(status.channels);
  const name = wanted ?? names[0];
  showChannels(names, name);
  if (!names.includes(name)) {
    player.stop();
    say(`There is no channel called “${name}”.`);
    return;
  }
  if (player.channel !== name) {
    clearStory();
    storyMark = "";
    player.play(name);
  }
  if (kiosk) return;

  const channel = status.channels[name];
  const title = channel.title || (status.state === "starting" ? "The story is about to begin" : "Once upon a time");
  setText(byId("title"), title);
  setText(byId("byline"), `${name} · ${channel.viewers} watching`);
  document.title = `${title} · storycast`;
  showHealth(status, channel);
  await showOperate(status, name, access);

  const mark = `${channel.segments_aired} ${channel.text}`;
  if (mark !== storyMark) {
    const recent = await getJson(inChannel(name, "recent"));
    await showStory(recent);
    // A segment may reach the list a moment after it reaches the status.
    if (!channel.text || recent.at(-1)?.text === channel.text) storyMark = mark;
  }
}

async function poll() {
  for (;;) {
    const woken = new Promise((resolve) => (wake = resolve));
    try {
      await refresh();
    } catch (error) {
      // The daemon may come back with another token or other rules.
      access = null;
      showState("offline");
      if (!player.channel) say(`Waiting: ${error.message}.`);
    }
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, kiosk ? 3000 : 1000))]);
  }
}

function showSound() {
  byId("sound").classList.toggle("primary", video.muted);
  setText(byId("sound").lastElementChild, video.muted ? "Sound on" : "Mute");
}

video.onvolumechange = showSound;
byId("sound").onclick = () => {
  video.muted = !video.muted;
  video.play().catch(() => {});
};
byId("fullscreen").onclick = () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) byId("stage").requestFullscreen();
  else video.webkitEnterFullscreen?.();
};
byId("announce").onchange = (event) => (byId("transcript").ariaLive = event.target.checked ? "polite" : "off");
byId("operate-toggle").addEventListener("click", () => wake());

byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  byId("token").value = "";
  reply(byId("operate-reply"), "");
  access = null;
  wake();
};

byId("suggest").onsubmit = async (event) => {
  event.preventDefault();
  try {
    await command(player.channel, { action: "suggest", text: byId("suggestion").value });
    byId("suggestion").value = "";
    reply(byId("suggest-reply"), "Thank you. The storyteller has it.");
  } catch (error) {
    reply(byId("suggest-reply"), `Not taken: ${error.message}`, true);
  }
};

// Frees the viewer's place at once. If the page comes back, the next poll plays again.
addEventListener("pagehide", () => player.stop());

if (kiosk) {
  document.body.classList.add("kiosk");
  // OBS and kiosk browsers allow sound without a click. Others refuse, and the player mutes.
  video.muted = false;
}
poll();
