// The transcript and the recent pictures.

import { getBlob, getJson, inChannel } from "./api.js";
import { byId, make, setList, showBlob } from "./dom.js";
import { openPicture } from "./reader.js";

const MAX_PASSAGES = 100;
const MAX_PICTURES = 6;

let shown = { channel: "", mark: "" };
let passages = [];
let pictures = [];
let fetched = new Set();

// The transcript follows the voice, unless the reader has scrolled back.
const log = byId("transcript");
let following = true;
let followedAt = "";
const size = () => `${log.clientWidth} ${log.clientHeight} ${log.scrollHeight}`;
function follow() {
  if (following) log.scrollTo(0, log.scrollHeight);
  followedAt = size();
}
log.onscroll = () => {
  // A change of size scrolls too, as when a phone is turned, and that is not the reader's doing.
  if (size() === followedAt) following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  else follow();
};
new ResizeObserver(follow).observe(log);
document.fonts.addEventListener("loadingdone", follow);
byId("announce").onchange = (event) => (log.ariaLive = event.target.checked ? "polite" : "off");

// Not by its time, for the segment that a restart cut short airs again.
const identity = (segment) => `${segment.channel}/${segment.seq}/${segment.text}`;

export async function showStory(name, channel) {
  const mark = `${channel.segments_aired} ${channel.text}`;
  const dumped = name === shown.channel && channel.dumps > shown.dumps;
  if (name === shown.channel && mark === shown.mark && !dumped) return;
  if (dumped) byId("reader").close();
  if (name !== shown.channel || dumped) {
    [following, passages, fetched] = [true, [], new Set()];
    showTranscript();
    keepPictures([]);
  }
  shown = { channel: name, mark: "", dumps: channel.dumps };
  const recent = await getJson(inChannel(name, "recent"));
  // A tab that was away for long has missed some, and the story must not read as if it had not.
  if (recent[0]?.seq > passages.at(-1)?.seq + 1) passages = [];
  const latest = recent.slice(-MAX_PASSAGES);
  passages = [...passages.filter((each) => each.seq < latest[0]?.seq), ...latest].slice(-MAX_PASSAGES);
  const told = new Set(passages.map(identity));
  if (pictures.some(({ segment }) => !told.has(identity(segment)))) keepPictures(pictures.filter(({ segment }) => told.has(identity(segment))));
  showTranscript();
  await fetchPictures(latest.filter((each) => each.image_url).slice(-2 * MAX_PICTURES));
  // A segment may reach the list a moment after it reaches the status.
  if (!channel.text || recent.at(-1)?.text === channel.text) shown.mark = mark;
}

function showTranscript() {
  const blocks = passages.flatMap((passage, index) => {
    const before = passages[index - 1];
    const heading = [passage.title, passage.rerun && "(rerun)"].filter(Boolean).join(" ");
    const opens = heading && (passage.story !== before?.story || passage.rerun !== before.rerun);
    return [...(opens ? [["h3", heading, `${heading} ${identity(passage)}`]] : []), ["p", passage.text, identity(passage)]];
  });
  setList(log, blocks, ([tag, text]) => make(tag, { dir: "auto" }, text));
  follow();
}

async function fetchPictures(illustrated) {
  for (const segment of illustrated.filter((each) => !fetched.has(identity(each)))) {
    try {
      const blob = await getBlob(inChannel(segment.channel, `media/${segment.seq}.jpg`));
      const bytes = new Uint8Array(await blob.arrayBuffer());
      if (!isHeld(bytes)) keepPictures([{ blob, bytes, segment }, ...pictures].slice(0, MAX_PICTURES));
    } catch (error) {
      if (!error.status) throw error;
    }
    fetched.add(identity(segment));
  }
  fetched = new Set(illustrated.map(identity));
}

/** A picture may stay on screen for several segments. */
function isHeld(bytes) {
  const last = pictures[0]?.bytes;
  return last?.length === bytes.length && last.every((byte, index) => byte === bytes[index]);
}

function drawPicture({ blob, segment: { channel, seq, title, text } }) {
  const onclick = () => openPicture(title, blob, `${channel}-${seq}.jpg`, text);
  const image = showBlob(make("img", { alt: `Illustration: ${text}` }), blob);
  return make("li", {}, make("button", { type: "button", ariaHasPopup: "dialog", onclick }, image));
}

function keepPictures(kept) {
  pictures = kept;
  byId("gallery").hidden = byId("glow").hidden = !kept.length;
  if (kept.length) showBlob(byId("glow"), kept[0].blob);
  setList(byId("pictures"), kept, drawPicture, ({ segment }) => identity(segment));
}
