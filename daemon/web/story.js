// The transcript and the recent pictures.

import { inChannel, request } from "./api.js";
import { byId, make, setList } from "./dom.js";

const MAX_PASSAGES = 100;
const MAX_PICTURES = 6;

let passages = [];
let pictures = [];
let fetched = new Set();

// The transcript follows the voice, unless the reader has scrolled back.
const log = byId("transcript");
let following = true;
const follow = () => following && log.scrollTo(0, log.scrollHeight);
log.onscroll = () => (following = log.scrollHeight - log.scrollTop - log.clientHeight < 40);
new ResizeObserver(follow).observe(log);

const identity = (segment) => `${segment.channel}/${segment.seq}/${segment.aired_at}`;

export function clearStory() {
  following = true;
  passages = [];
  fetched = new Set();
  showTranscript();
  keepPictures([]);
}

export async function showStory(recent) {
  const known = new Set(passages.map(identity));
  const latest = recent.slice(-MAX_PASSAGES);
  passages = [...passages, ...latest.filter((each) => !known.has(identity(each)))].slice(-MAX_PASSAGES);
  showTranscript();

  const seen = fetched;
  const illustrated = latest.filter((each) => each.image_url).slice(-2 * MAX_PICTURES);
  for (const segment of illustrated.filter((each) => !seen.has(identity(each)))) {
    seen.add(identity(segment));
    // Fetched, not linked, because an <img> cannot carry the token.
    const bytes = await request(inChannel(segment.channel, `media/${segment.seq}.jpg`))
      .then((response) => response.arrayBuffer())
      .then((buffer) => new Uint8Array(buffer), () => null);
    if (seen !== fetched) return;
    if (bytes && !isHeld(bytes)) {
      const url = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
      keepPictures([{ url, bytes, text: segment.text }, ...pictures].slice(0, MAX_PICTURES));
    }
  }
  if (seen === fetched) fetched = new Set(illustrated.map(identity));
}

/** A picture may stay on screen for several segments. */
function isHeld(bytes) {
  const last = pictures[0]?.bytes;
  return last?.length === bytes.length && last.every((byte, index) => byte === bytes[index]);
}

function showTranscript() {
  const blocks = passages.flatMap(({ story, title, text }, index) => {
    const opens = title && story !== passages[index - 1]?.story;
    return [...(opens ? [["h3", title]] : []), ["p", text]];
  });
  setList(log, blocks, ([tag, text]) => make(tag, { dir: "auto" }, text));
  follow();
}

function keepPictures(kept) {
  for (const picture of pictures) if (!kept.includes(picture)) URL.revokeObjectURL(picture.url);
  pictures = kept;
  byId("gallery").hidden = byId("glow").hidden = !kept.length;
  if (kept.length) byId("glow").src = kept[0].url;
  setList(byId("pictures"), kept.map(({ url, text }) => [url, text]), ([src, text]) =>
    make("li", {}, make("img", { src, alt: `Illustration: ${text}`, title: text })),
  );
}
