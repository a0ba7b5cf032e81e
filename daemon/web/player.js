// Plays a channel by WHEP, and connects again whenever the picture stops.

import { inChannel, request } from "./api.js";
import { canFallBack, playFallback } from "./fallback.js";

const FROZEN_S = 8;
const NO_NETWORK_MS = 2000;
const GATHER_MS = 2500;
const RETRY_CAP_MS = 5000;
const QUOTED = String.raw`"((?:[^"\\]|\\.)*)"`;
const ICE_LINK = new RegExp(`<([^>]+)>; rel="ice-server"(?:; username=${QUOTED}; credential=${QUOTED})?`, "g");

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function iceServers(links) {
  const unquote = (text) => text?.replace(/\\(.)/g, "$1");
  return [...(links ?? "").matchAll(ICE_LINK)].map(([, urls, username, credential]) => ({
    urls,
    username: unquote(username),
    credential: unquote(credential),
  }));
}

function gathered(peer) {
  return new Promise((resolve) => {
    peer.onicegatheringstatechange = () => peer.iceGatheringState === "complete" && resolve();
    setTimeout(resolve, GATHER_MS);
  });
}

/** Firefox, for one, can lack H.264 for WebRTC and still have it for the fallback. */
const hasCodec = () => Boolean(window.RTCRtpReceiver?.getCapabilities("video").codecs.some(({ mimeType }) => mimeType === "video/H264"));

/** A count that rises while video arrives. A hidden tab may stop decoding, and that is no fault. */
async function progress(peer) {
  for (const report of (await peer.getStats()).values()) {
    if (report.type === "inbound-rtp" && report.kind === "video") {
      return (document.hidden ? report.packetsReceived : report.framesDecoded) ?? 0;
    }
  }
  return 0;
}

export class Player {
  #video;
  #say;
  #run = null;

  /** `say` gets what to tell the viewer, and "" while all is well; and the reason, for an operator. */
  constructor(video, say) {
    this.#video = video;
    this.#say = say;
  }

  get channel() {
    return this.#run?.channel;
  }

  async play(channel) {
    this.stop();
    const run = (this.#run = { channel, peer: null, session: null, played: false, stopped: new AbortController() });
    if (!hasCodec() && !canFallBack()) return this.#say("This browser cannot play the story.", "it has no H.264 video");
    this.#say("Connecting…");
    for (let wait = 500; this.#run === run; wait = Math.min(wait * 2, RETRY_CAP_MS)) {
      let problem = ["Reconnecting…"];
      run.played = false;
      try {
        if (hasCodec()) await this.#connect(run);
        if (!hasCodec() || !(await this.#watch(run))) await this.#fallBack(run);
      } catch (error) {
        problem = [error.status === 503 ? "Every seat is taken. Waiting for one…" : "Reconnecting…", error.message];
      }
      hangUp(run);
      if (this.#run !== run) return;
      this.#say(...problem);
      if (run.played) wait = 500;
      // Spread out, so that all viewers do not return at once after a restart.
      await sleep(wait * (0.5 + Math.random() / 2));
    }
  }

  stop() {
    if (this.#run) hangUp(this.#run);
    this.#run?.stopped.abort();
    this.#run = null;
  }

  async #connect(run) {
    const endpoint = inChannel(run.channel, "whep");
    const servers = iceServers((await request(endpoint, { method: "OPTIONS" })).headers.get("Link"));
    if (this.#run !== run) return;
    const peer = (run.peer = new RTCPeerConnection({ iceServers: servers, bundlePolicy: "max-bundle" }));
    const tracks = ["video", "audio"].map((kind) => peer.addTransceiver(kind, { direction: "recvonly" }).receiver.track);
    await peer.setLocalDescription();
    // Without ICE servers the daemon needs none of our addresses: we reach it.
    if (servers.length) await gathered(peer);
    const response = await request(endpoint, {
      method: "POST",
      headers: { "Content-Type": "application/sdp" },
      body: peer.localDescription.sdp,
    });
    run.session = new URL(`whep/${response.headers.get("Location").split("/").pop()}`, response.url);
    await peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
    this.#video.srcObject = new MediaStream(tracks);
    this.#start();
  }

  #start() {
    this.#video.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      this.#video.muted = true;
      this.#video.play().catch(() => {});
    });
  }

  /** Returns when the stream has ended or frozen, and says whether it ever connected. */
  async #watch(run) {
    const { peer } = run;
    const open = () =>
      this.#run === run && peer.connectionState !== "failed" && peer.getReceivers()[0].transport.state !== "closed";
    let last = 0;
    // Counted in checks, not by the clock, so that a page that was suspended gets a fair chance.
    for (let stillMs = 0; stillMs < FROZEN_S * 1000 && open(); ) {
      const stepMs = run.played ? 1000 : 200;
      await sleep(stepMs);
      const count = await progress(peer);
      stillMs = count === last ? stillMs + stepMs : 0;
      last = count;
      if (count) this.#playing(run);
      // A browser with no network but loopback opens no WebRTC socket, so waiting is of no use.
      if (stillMs >= NO_NETWORK_MS && peer.connectionState === "new" && canFallBack()) break;
    }
    return run.played || this.#run !== run || peer.connectionState === "connected";
  }

  async #fallBack(run) {
    if (!canFallBack()) throw new Error("no media arrives. UDP may be blocked between this browser and the daemon");
    hangUp(run);
    // Starting again at once drops what is fetched and not yet played, which a dump must not leave.
    for (let played = true; played && this.#run === run; ) {
      played = false;
      await playFallback(this.#video, run.channel, run.stopped.signal, () => {
        if (!played) this.#start();
        played = true;
        this.#playing(run);
      });
    }
  }

  #playing(run) {
    if (this.#run !== run) return;
    run.played = true;
    this.#say("");
  }
}

function hangUp(run) {
  run.peer?.close();
  if (run.session) request(run.session, { method: "DELETE", keepalive: true }).catch(() => {});
  run.peer = run.session = null;
}
