// What is about to air, and the log of what was taken off the air.

import { getBlob, getJson, inChannel } from "./api.js";
import { dumpButton } from "./commands.js";
import { byId, make, setList, showBlob } from "./dom.js";
import { openPicture } from "./reader.js";
import { dayAndTime } from "./words.js";

const SHOWN_DUMPS = 10;

let logged = "";

function drawStory({ story, title }) {
  const name = title || "Untitled";
  const heading = make("div", {}, make("strong", { dir: "auto" }, name), make("small", {}, `No. ${story}`));
  return make("li", { className: "story" }, heading, dumpButton("Dump", () => ({ number: story, title: name })));
}

function drawPassage(channel, { id, title, text, scene }) {
  const cover = make("span", { className: "cover" });
  let asked = false;
  function show(blob) {
    const onclick = () => openPicture(title, blob, `${channel}-coming-${id}.jpg`, scene);
    const image = showBlob(make("img", { alt: `Picture: ${scene}` }), blob);
    cover.replaceWith(make("button", { type: "button", className: "cover", ariaHasPopup: "dialog", onclick }, image));
  }
  function update({ has_picture }) {
    // It may have aired by now.
    if (has_picture && !asked) getBlob(inChannel(channel, `buffer/${id}.jpg`)).then(show, () => {});
    asked ||= has_picture;
  }
  return make("li", { update }, cover, make("p", { dir: "auto" }, text));
}

/** Resolves to the passages. */
export async function showComing(name) {
  const passages = await getJson(inChannel(name, "buffer"));
  const rows = passages.flatMap((each, index) => (each.story === passages[index - 1]?.story ? [each] : [{ story: each.story, title: each.title }, each]));
  const draw = (row) => (row.id === undefined ? drawStory(row) : drawPassage(name, row));
  setList(byId("coming"), rows, draw, ({ story, id, text }) => `${name}/${story}/${id}/${text}`);
  return passages;
}

function drawDump({ story, title, at, by, passages, left_out }) {
  const summary = make("summary", {}, make("strong", { dir: "auto" }, title || "Untitled"), make("small", {}, `No. ${story} · ${dayAndTime(at)} · by ${by}`));
  const removed = passages.flatMap(({ text, aired_at }, index) => {
    const turns = !aired_at && (index === 0 || passages[index - 1].aired_at);
    return [...(turns ? [make("p", { className: "label" }, "Did not air")] : []), make("p", { dir: "auto" }, text)];
  });
  const note = left_out ? [make("small", {}, `${left_out} earlier passages are not kept.`)] : [];
  return make("li", {}, make("details", {}, summary, ...note, ...removed));
}

export async function showDumps(name, channel) {
  // A restart counts from zero again, and so does the count of segments.
  const mark = `${name} ${channel.dumps} ${channel.segments_aired}`;
  if (mark === logged) return;
  try {
    const dumps = await getJson(inChannel(name, `dumps?last=${SHOWN_DUMPS}`));
    byId("dumps-part").hidden = !dumps.length;
    setList(byId("dumps"), dumps.reverse(), drawDump, ({ story, at }) => `${name}/${story}/${at}`);
  } catch (error) {
    if (error.status !== 503) throw error;
  }
  logged = mark;
}
