// The list of past stories, each of which opens as its illustrated book.

import { getBlob, getJson, inChannel } from "./api.js";
import { dumpButton, tell } from "./commands.js";
import { byId, make, setList, setText, showBlob } from "./dom.js";
import { openBook } from "./reader.js";
import { dayAndTime } from "./words.js";

const PAGE = 6;

let shown = { channel: "", mark: "" };
/** For each page turned, the story number that it lies below. */
let turned = [];
let oldest = 0;

async function read(channel, { number, title }) {
  try {
    const book = await getBlob(inChannel(channel, `stories/${number}.html`));
    openBook(title, book, `${channel}-${number}.html`);
  } catch (error) {
    tell(`The book cannot be shown: ${error.message}`, true);
  }
}

function drawStory(channel, first) {
  let story = first;
  const [cover, title, when] = [make("span", { className: "cover" }), make("strong", { dir: "auto" }), make("small")];
  getBlob(inChannel(channel, `media/${story.last_seq}.jpg`)).then(
    (blob) => cover.append(showBlob(make("img", { alt: "" }), blob)),
    () => {}, // Pictures are not kept as long as text.
  );
  function update(now) {
    story = now;
    setText(title, story.title);
    setText(when, `No. ${story.number} · ${dayAndTime(story.aired_at)}${story.finished ? "" : " · unfinished"}`);
  }
  const open = { type: "button", ariaHasPopup: "dialog", onclick: () => read(channel, story) };
  return make("li", { update }, make("button", open, cover, make("span", {}, title, when)), dumpButton("Withdraw", () => story));
}

async function showPage() {
  const { channel } = shown;
  const found = await getJson(inChannel(channel, `stories?last=${PAGE + 1}${turned.length ? `&before=${turned.at(-1)}` : ""}`));
  if (channel !== shown.channel) return;
  const stories = found.slice(-PAGE).reverse();
  oldest = stories.at(-1)?.number;
  setList(byId("stories"), stories, (story) => drawStory(channel, story), (story) => `${channel}/${story.number}`);
  byId("older-stories").hidden = found.length <= PAGE;
  byId("newer-stories").hidden = !turned.length;
}

async function turn(pages) {
  turned = pages;
  await showPage().catch((error) => tell(`The stories cannot be listed: ${error.message}`, true));
  byId("stories").querySelector("button")?.focus();
}

byId("older-stories").onclick = () => turn([...turned, oldest]);
byId("newer-stories").onclick = () => turn(turned.slice(0, -1));

export async function showStories(name, channel) {
  const mark = `${channel.segments_aired} ${channel.dumps} ${channel.text}`;
  if (name === shown.channel && mark === shown.mark) return;
  if (name !== shown.channel) turned = [];
  shown = { channel: name, mark: "" };
  try {
    await showPage();
  } catch (error) {
    // A store in trouble has a warning of its own, and must not make the page look offline.
    if (error.status !== 503) throw error;
  }
  shown.mark = mark;
}
