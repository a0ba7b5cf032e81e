// The parts of the channel form that say what it tells, with whom, and in which voices.

import { make, setText } from "./dom.js";
import { FROM_CONFIG, button, choices, field, fileField, group, menu, rowList, textBox, tickBox, uploadButton, withProblem } from "./edit-fields.js";
import { hearButton } from "./edit-preview.js";

const CODES = "ar ca cs cy da de el en es fa fi fr hi hu is it nl no pl pt pt-BR ro ru sk sl sr sv sw tr uk vi zh".split(" ");
const names = new Intl.DisplayNames(["en"], { type: "language", languageDisplay: "standard" });
export const LANGUAGES = CODES.map((code) => [code, names.of(code)]).sort(([, a], [, b]) => a.localeCompare(b));
export const RATINGS = [
  ["children", "Children", "The strictest filter"],
  ["general", "Everyone", "Allows adventure"],
  ["mature", "Adults", "Allows darker stories"],
];
export const PACES = [[0.8, "Very slow"], [0.9, "Slow"], [1, "Normal"], [1.1, "Brisk"], [1.25, "Fast"]];
export const paceWords = (speed) => `${speed} times normal`;

export function voiceWords(voice) {
  const role = /^(female|male)-(\d+)$/.exec(voice);
  if (role) return `${role[1] === "female" ? "Woman" : "Man"} ${role[2]}`;
  return voice === FROM_CONFIG ? "The config file’s voice" : (voice ?? "The usual voice");
}

export const voicesOf = (draft) => draft.state.voices.map((voice) => [voice, voiceWords(voice)]);

/** Stories or a book. `owner.reads` says which, and only that one's field is shown. */
export function source(owner, invented, book, path) {
  const show = (reads) => ([owner.reads, invented.hidden, book.hidden] = [reads, reads, !reads]);
  const options = [[false, "New stories", "Made up as it goes"], [true, "A book", "Read aloud, from its bookmark"]];
  show(owner.reads);
  return [choices("What it tells", owner.reads, options, show, path), invented, book];
}

export const BOOK_HINT = "An EPUB, Word, PDF or text file.";

export function channelPart(draft) {
  const { values } = draft;
  const title = textBox(values, "title", { blank: null, placeholder: draft.isNew ? "Family Tales" : draft.name });
  const name = textBox(draft, "chosenName", { placeholder: draft.name, autocapitalize: "none", spellcheck: false });
  title.addEventListener("input", () => (name.placeholder = draft.name));
  return [
    group(
      "pair",
      field("Title", title, { path: draft.path("title"), hint: "What viewers see on the picture and in the guide." }),
      draft.isNew && field("Short name", name, { path: draft.path(), hint: "Part of its address. It cannot be changed later." }),
    ),
    fileField(draft, "Logo", values, "logo", "picture", { path: draft.path("logo"), hint: "A PNG, JPEG or WebP picture.", where: { channel: draft.name } }),
    field("Rest while nobody is watching", tickBox(values, "on_demand"), { path: draft.path("on_demand"), hint: "The story waits where it is, and goes on when someone tunes in." }),
  ];
}

export function storyPart(draft) {
  const { values } = draft;
  const example = "Two cousins and their dog look after a little ferry on a wide, slow river.";
  const premise = field("Premise", textBox(values, "premise", { rows: 3, placeholder: example }), {
    path: draft.path("premise"),
    hint: "Who the stories are about, and where. A new premise starts a new series.",
  });
  const book = fileField(draft, "Book", values, "read", "book", { path: draft.path("read"), hint: BOOK_HINT, required: true });
  return [
    ...source(draft, premise, book, draft.path("source")),
    choices("Who it is for", values.rating, RATINGS, (rating) => (values.rating = rating), draft.path("rating")),
    field("Gentle stories", tickBox(values, "gentle"), { path: draft.path("gentle"), hint: "No danger, and every story ends in sleep." }),
    group(
      "pair",
      field("Language", menu(values, "language", LANGUAGES), { path: draft.path("language") }),
      field("Look of the pictures", textBox(values, "style", { placeholder: "watercolour, warm light" }), { path: draft.path("style") }),
    ),
  ];
}

export function castPart(draft, fail) {
  const { cast } = draft.values;
  const nobody = { name: "", who: "", look: "", voice: null, picture: null, card: null, origin: null };

  function draw(one, remove) {
    const at = cast.indexOf(one);
    const path = (key) => draft.path("cast", at, key);
    const heading = make("h4", { dir: "auto" });
    const name = textBox(one, "name", { placeholder: "Bao" });
    const retitle = () => setText(heading, `${one.name.trim() || "New character"}${at ? "" : " · the hero"}`);
    name.addEventListener("input", retitle);
    retitle();
    const promote = () => {
      cast.unshift(...cast.splice(at, 1));
      list.redraw(one);
    };
    const fromCard = ({ character, who }) => {
      Object.assign(one, { name: one.name || character, who: one.who || who });
      list.redraw(one);
    };
    const hear = hearButton(draft, fail, () => ({ say: `Hello, I am ${one.name.trim() || "new here"}.`, speaker: one.name.trim() }));
    const voice = menu(one, "voice", [[null, "Chosen for them"], ...voicesOf(draft)], voiceWords);
    const where = { channel: draft.name, character: one.origin };
    const card = make(
      "fieldset",
      { className: "item", ariaLabel: `Character ${at + 1}` },
      group("heading", heading, at > 0 && button("Make hero", promote), button("Remove", remove, { ariaLabel: `Remove character ${at + 1}` })),
      group(
        "pair",
        field("Name", name, { path: path("name") }),
        field("Voice", voice, { path: path("voice"), beside: hear }),
        field("Who they are", textBox(one, "who", { placeholder: "an octopus who shelves books" }), { path: path("who") }),
        field("What they look like", textBox(one, "look", { placeholder: "a purple octopus in round glasses" }), { path: path("look") }),
        fileField(draft, "Picture", one, "picture", "picture", { path: path("picture"), hint: "Best whole, facing right, on a clear background.", where }),
        fileField(draft, "Character card", one, "card", "card", { path: path("card"), hint: "If you have one: a JSON or PNG file with their story.", uploaded: fromCard }),
      ),
    );
    return withProblem(card, draft.path("cast", at));
  }

  const add = button("Add a character", () => list.add({ ...nobody }));
  const list = rowList("items", cast, draw, () => add);
  const addCard = ({ name, character, who }) => list.add({ ...nobody, name: character, who, card: name });
  const adding = group("actions", add, ...uploadButton(draft, "card", "Add from a character card…", addCard, (text) => whole.complain(text)));
  const whole = withProblem(group("entry", list, adding), draft.path("cast"));
  return [make("small", {}, "The first is the hero. With nobody here, the cast comes from the premise."), whole];
}

export function voicesPart(draft, fail) {
  const { values, words } = draft;

  function draw(word, remove) {
    const hear = hearButton(draft, fail, () => ({ say: word.written.trim() || "Hello." }));
    const row = group(
      "word",
      field("Written", textBox(word, "written", { placeholder: "Niamh" })),
      field("Sounds like", textBox(word, "said", { placeholder: "Neev" }), { path: draft.path("pronounce", () => word.written.trim().slice(0, 80)) }),
      group("actions", hear, button("Remove", remove, { ariaLabel: `Remove pronunciation ${words.indexOf(word) + 1}` })),
    );
    return withProblem(row, draft.path("words", words.indexOf(word)));
  }

  const add = button("Add a pronunciation", () => list.add({ written: "", said: "" }));
  const list = rowList("lines", words, draw, () => add);
  const hear = hearButton(draft, fail, () => ({ say: `${values.title?.trim() || "Welcome"}. Once upon a time, a story began.` }));
  const spelling = make("fieldset", { className: "entry" }, make("legend", {}, "Pronunciations"), make("small", {}, "For a name that is said wrongly, spell out how it sounds."), list, group("actions", add));
  return [
    group(
      "pair",
      field("Narrator", menu(values, "voice", [[null, voiceWords(null)], ...voicesOf(draft)], voiceWords), { path: draft.path("voice"), beside: hear }),
      field("Pace", menu(values, "speed", PACES, paceWords), { path: draft.path("speed") }),
    ),
    field("Characters have their own voices", tickBox(values, "character_voices"), { path: draft.path("character_voices"), hint: "Otherwise the narrator speaks for those who were given none." }),
    withProblem(spelling, draft.path("pronounce")),
  ];
}
