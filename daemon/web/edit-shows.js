// The parts of the channel form that hold its shows, and say when each is on.

import { make, setText } from "./dom.js";
import { showTitle } from "./edit-draft.js";
import { button, field, fileField, group, menu, rowList, textBox, withProblem } from "./edit-fields.js";
import { preview } from "./edit-preview.js";
import { BOOK_HINT, LANGUAGES, PACES, RATINGS, paceWords, source, voiceWords, voicesOf } from "./edit-story.js";
import { capital } from "./words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const DAY_MINUTES = 24 * 60;
const HUES = ["#8fb8ff", "#f79ad3", "#6fdcd0", "#c3a6ff", "#d9d98a", "#ff9c8f"];
const AS_CHANNEL = [undefined, "As the channel"];

const onWords = (show) => (show?.settings ? showTitle(show) : show === "off" ? "Off the air" : (show ?? "The channel’s own"));

export function showsPart(draft, fail) {
  const { shows } = draft;

  function draw(show, remove) {
    const own = show.settings;
    const path = (...keys) => draft.path("shows", () => draft.showName(show), ...keys);
    const heading = make("h4", { dir: "auto" }, showTitle(show));
    const title = textBox(own, "title", { blank: undefined, placeholder: show.name ? showTitle({ ...show, settings: {} }) : "Bedtime" });
    title.addEventListener("input", () => setText(heading, showTitle(show)));
    const premise = field("Premise", textBox(own, "premise", { rows: 2, blank: undefined }), { path: path("premise"), hint: "Leave it empty to use the channel’s." });
    const book = fileField(draft, "Book", own, "read", "book", { path: path("read"), hint: BOOK_HINT, required: true });
    const pick = (label, key, options, words) => field(label, menu(own, key, [AS_CHANNEL, ...options], words), { path: path(key) });
    const drop = () => {
      draft.schedule.splice(0, Infinity, ...draft.schedule.filter((entry) => entry.show !== show));
      remove();
    };
    const number = shows.indexOf(show) + 1;
    const more = group(
      "pair",
      pick("Gentle stories", "gentle", [[true, "Yes, ending in sleep"], [false, "No"]]),
      pick("Who it is for", "rating", RATINGS),
      pick("Narrator", "voice", voicesOf(draft), voiceWords),
      pick("Pace", "speed", PACES, paceWords),
      pick("Language", "language", LANGUAGES),
      field("Look of the pictures", textBox(own, "style", { blank: undefined, placeholder: AS_CHANNEL[1] }), { path: path("style") }),
    );
    const card = make(
      "fieldset",
      { className: "item", ariaLabel: `Show ${number}` },
      group("heading", heading, button("Preview", () => preview(draft, fail, show), { ariaLabel: `Preview show ${number}` }), button("Remove", drop, { ariaLabel: `Remove show ${number}` })),
      field("Title", title, { path: path("title") }),
      ...source(show, premise, book, path("source")),
      make("details", { open: ["gentle", "rating", "voice", "speed", "language", "style"].some((key) => own[key] !== undefined) }, make("summary", {}, "Mood, voice and pictures"), more),
    );
    return withProblem(card, path());
  }

  const add = button("Add a show", () => list.add({ settings: {}, reads: false }));
  const addBook = button("Add a book hour", () => list.add({ settings: { title: "Book hour" }, reads: true }));
  const list = rowList("items", shows, draw, () => add);
  return [
    make("small", {}, "Each show has the channel’s cast and keeps its own place in its story. The schedule says when it is on."),
    withProblem(group("entry", list, group("actions", add, addBook)), draft.path("shows")),
  ];
}

const minutes = (at) => Number(at.slice(0, 2)) * 60 + Number(at.slice(3, 5));

/** A picture of the week. As in the daemon, an entry with days wins over a daily one at its time. */
function drawWeek(draft) {
  const timed = draft.schedule.filter(({ at, days }) => at && days).sort((a, b) => minutes(a.at) - minutes(b.at) || Math.sign(a.days.length) - Math.sign(b.days.length));
  const starts = DAYS.map((day) => timed.filter(({ days }) => !days.length || days.includes(day)));
  let on = starts.flat().at(-1)?.show ?? null;
  const paint = (element, show) => {
    element.style.background = show === "off" ? "#ffffff1f" : show ? HUES[draft.shows.indexOf(show) % HUES.length] : "var(--gold)";
    return element;
  };
  const rows = DAYS.flatMap((day, index) => {
    let from = 0;
    const bars = [...starts[index], { at: "24:00" }].map(({ at, show }) => {
      const bar = paint(make("span", { title: onWords(on) }), on);
      bar.style.width = `${(100 * (minutes(at) - from)) / DAY_MINUTES}%`;
      [from, on] = [minutes(at), show === undefined ? on : show];
      return bar;
    });
    return [make("span", {}, capital(day)), group("bars", ...bars)];
  });
  const hours = group("hours", ...["0:00", "6:00", "12:00", "18:00", "24:00"].map((hour) => make("span", {}, hour)));
  const used = new Set(timed.length ? timed.map(({ show }) => show) : [null]);
  const key = [...used].map((show) => make("li", { dir: "auto" }, paint(make("i"), show), onWords(show)));
  const idle = draft.shows.filter((show) => !used.has(show)).map(showTitle);
  return [
    make("div", { className: "days", ariaHidden: "true" }, ...rows, make("span"), hours),
    make("ul", { className: "key" }, ...key),
    make("small", { className: "worrying" }, idle.length ? `Not in the schedule yet: ${idle.join(", ")}.` : ""),
  ];
}

export function schedulePart(draft) {
  const { schedule } = draft;

  function draw(entry, remove) {
    const at = schedule.indexOf(entry);
    const ticks = DAYS.map((day) => make("input", { type: "checkbox", checked: entry.days !== null && (!entry.days.length || entry.days.includes(day)) }));
    const days = make("fieldset", { className: "entry" }, make("legend", {}, "On"), group("weekdays", ...DAYS.map((day, index) => make("label", {}, ticks[index], capital(day)))));
    days.addEventListener("input", () => {
      const chosen = DAYS.filter((day, index) => ticks[index].checked);
      entry.days = chosen.length === DAYS.length ? [] : chosen.length ? chosen : null;
    });
    const row = make(
      "fieldset",
      { className: "slot", ariaLabel: `Time ${at + 1}` },
      field("From", textBox(entry, "at", { type: "time", dir: "ltr", ...(entry.at.length > 5 && { step: 1 }) }), { path: draft.path("schedule", at, "at") }),
      field("Show", menu(entry, "show", [null, ...draft.shows, "off"].map((show) => [show, onWords(show)])), { path: draft.path("schedule", at, "show") }),
      withProblem(days, draft.path("schedule", at, "days")),
      group("actions", button("Remove", remove, { ariaLabel: `Remove time ${at + 1}` })),
    );
    return withProblem(row, draft.path("schedule", at));
  }

  const add = button("Add a time", () => {
    const hour = schedule.length ? (Math.floor(minutes(schedule.at(-1).at) / 60) + 1) % 24 : 8;
    const show = draft.shows.find((each) => !schedule.some((entry) => entry.show === each)) ?? null;
    list.add({ at: `${String(hour).padStart(2, "0")}:00`, days: [], show });
  });
  const list = rowList("lines", schedule, draw, () => add);
  const week = group("week", ...drawWeek(draft));
  const whole = withProblem(group("entry", list, group("actions", add)), draft.path("schedule"));
  whole.addEventListener("input", () => week.replaceChildren(...drawWeek(draft)));
  whole.followShows = list.redraw;

  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const named = (zone) => zone.replaceAll("_", " ");
  const others = Intl.supportedValuesOf("timeZone").filter((zone) => zone !== here).map((zone) => [zone, named(zone)]);
  const zones = [[null, `The server’s own (${draft.state.machine_time})`], [here, `${named(here)} (this device’s)`], ...others];
  return [
    make("small", {}, "What starts at one time stays on until the next. With no times, the channel tells its own stories all day."),
    whole,
    week,
    group("pair", field("Time zone", menu(draft, "timezone", zones), { path: "timezone", hint: "It holds for all channels." })),
  ];
}
