// Plays the stream over HTTP, for when WebRTC cannot connect: no UDP, a tunnel, no network.

import { inChannel, request } from "./api.js";

const TYPE = 'video/mp4; codecs="avc1.42E01F, opus"';
const FROZEN_MS = 8000;
const CUSHION_S = 0.8;
const MAX_DELAY_S = 4;
const KEEP_S = 10;

export const canFallBack = () => Boolean(window.MediaSource?.isTypeSupported(TYPE));

function once(target, name, signal) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    const done = () => {
      signal.removeEventListener("abort", abort);
      resolve();
    };
    target.addEventListener(name, done, { once: true });
  });
}

/** Returns when the stream ends, as it does at a dump, or freezes. Calls `ready` whenever there is enough to play. */
export async function playFallback(video, channel, stopped, ready) {
  const ending = new AbortController();
  const { signal } = ending;
  const end = () => ending.abort();
  let watchdog = setTimeout(end, FROZEN_MS);
  stopped.addEventListener("abort", end, { signal });
  try {
    const reader = (await request(inChannel(channel, "live.mp4?until_dump"), { signal })).body.getReader();
    const source = new MediaSource();
    video.srcObject = null;
    video.src = URL.createObjectURL(source);
    await once(source, "sourceopen", signal);
    URL.revokeObjectURL(video.src);
    const buffer = source.addSourceBuffer(TYPE);
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      buffer.appendBuffer(piece.value);
      await once(buffer, "updateend", signal);
      clearTimeout(watchdog);
      watchdog = setTimeout(end, FROZEN_MS);
      const { buffered } = buffer;
      const live = buffered.length ? buffered.end(buffered.length - 1) : 0;
      if (live < CUSHION_S) continue;
      if (live - video.currentTime > MAX_DELAY_S) video.currentTime = live - CUSHION_S;
      ready();
      if (live - buffered.start(0) > 2 * KEEP_S) {
        buffer.remove(0, live - KEEP_S);
        await once(buffer, "updateend", signal);
      }
    }
  } catch (error) {
    // A refusal is worth telling; a broken stream is just connected again.
    if (error.status) throw error;
  } finally {
    clearTimeout(watchdog);
    end();
  }
}
