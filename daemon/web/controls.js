// The player's buttons. Over a picture that fills the screen, they hide while nobody moves.

import { byId, setText } from "./dom.js";
import { kiosk } from "./route.js";

const SHOWN_MS = 3000;

const [stage, video] = [byId("stage"), byId("video")];
let timer;

function reveal() {
  stage.classList.add("stirred");
  clearTimeout(timer);
  timer = setTimeout(() => stage.classList.remove("stirred"), SHOWN_MS);
}

function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  if (!document.fullscreenEnabled) return video.webkitEnterFullscreen?.();
  // Only phones and tablets can turn the picture.
  const turn = () => video.videoWidth > video.videoHeight && screen.orientation.lock?.("landscape");
  return stage.requestFullscreen().then(turn).catch(() => {});
}

export function offerControls() {
  video.onvolumechange = () => {
    byId("sound").classList.toggle("primary", video.muted);
    setText(byId("sound").lastElementChild, video.muted ? "Sound on" : "Mute");
  };
  byId("sound").onclick = () => {
    stage.classList.add("sound-chosen");
    video.muted = !video.muted;
    video.play().catch(() => {});
  };
  byId("fullscreen").onclick = toggleFullScreen;
  for (const name of ["pointermove", "pointerdown", "keydown", "fullscreenchange"]) addEventListener(name, reveal);
  if (!kiosk) return;
  addEventListener("keydown", ({ key }) => key === "Escape" && byId("leave-kiosk").click());
  // OBS and kiosk browsers allow sound without a click. Others refuse, and the player mutes.
  video.muted = false;
}
