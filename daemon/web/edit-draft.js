// A channel while it is being edited, and the change that would save it.

import { capital, spaced } from "./words.js";

const sorted = (value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value);
export const same = (one, other) => JSON.stringify(one, (_, value) => sorted(value)) === JSON.stringify(other, (_, value) => sorted(value));

export const showTitle = (show) => show.settings.title?.trim() || (show.name ? capital(spaced(show.name.replaceAll("-", " "))) : "New show");

/** A name for addresses, made from a title and unlike any of `taken`. */
function nameFor(title, fallback, taken) {
  const letters = (title ?? "").normalize("NFKD").replace(/\p{M}|['’]/gu, "").toLowerCase();
  const stem = letters.replace(/[^a-z0-9]+/g, "-").slice(0, 40).replace(/^-|-$/g, "") || fallback;
  const used = taken.map((each) => each.toLowerCase());
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${stem}-${number}` : stem;
    if (!used.includes(name)) return name;
  }
}

/** The form keeps shows and pronunciations as lists, and the schedule points at the shows. */
export class Draft {
  uploading = 0;

  /** With no `name`, it is a new channel. */
  constructor(state, name) {
    this.isNew = !name;
    this.chosenName = name ?? "";
    this.labels = { ...state.labels };
    this.state = state;
    this.load(this.isNew ? { ...state.defaults, premise: "" } : this.base, state.timezone);
    this.untouched = this.snapshot();
  }

  get takenNames() {
    const { channels, edited, clashes } = this.state;
    return [...Object.keys(channels), ...[...edited, ...clashes.map(({ key }) => key)].map((key) => key.split(".")[1] ?? "")];
  }

  get name() {
    return this.chosenName.trim() || nameFor(this.values.title, "channel", this.takenNames);
  }

  get stored() {
    return this.isNew ? undefined : this.state.channels[this.name];
  }

  get base() {
    return this.stored?.settings ?? this.state.defaults;
  }

  load(settings, timezone) {
    const { shows, pronounce, schedule, ...values } = structuredClone(settings);
    Object.assign(this, { values, timezone, reads: Boolean(values.read) });
    this.words = Object.entries(pronounce).map(([written, said]) => ({ written, said }));
    this.shows = Object.entries(shows).map(([name, own]) => ({ name, settings: own, reads: Boolean(own.read === undefined ? values.read : own.read) }));
    this.schedule = schedule.map((entry) => ({ ...entry, show: this.shows.find(({ name }) => name === entry.show) ?? entry.show }));
  }

  /** A show keeps its name, and so its place in its story, whatever its title becomes. */
  showName(wanted) {
    const taken = ["off", ...Object.keys({ ...this.stored?.file?.shows, ...this.base.shows }), ...this.shows.map(({ name }) => name ?? "")];
    for (const show of this.shows) {
      const name = show.name ?? nameFor(show.settings.title, "show", taken);
      if (show === wanted) return name;
      taken.push(name);
    }
  }

  path(...keys) {
    return () => ["channels", this.name, ...keys.map((key) => (typeof key === "function" ? key() : key))].join(".");
  }

  settings() {
    const read = this.reads ? this.values.read : null;
    const show = ({ settings, reads }) => ({ ...settings, read: reads ? (settings.read ?? undefined) : read || settings.read === null ? null : undefined });
    const whole = {
      ...this.values,
      premise: this.reads && !this.values.premise.trim() ? this.base.premise : this.values.premise,
      read,
      pronounce: Object.fromEntries(this.words.filter(({ written, said }) => written.trim() && said.trim()).map(({ written, said }) => [written.trim(), said])),
      shows: Object.fromEntries(this.shows.map((each) => [this.showName(each), show(each)])),
      schedule: this.schedule.map(({ at, days, show }) => ({ at, days: days ?? [], show: show?.settings ? this.showName(show) : show })),
    };
    return JSON.parse(JSON.stringify(whole));
  }

  snapshot() {
    return [this.settings(), this.timezone, this.words.map(Object.values)];
  }

  get dirty() {
    return !same(this.snapshot(), this.untouched);
  }

  /** Only what differs from the base, so that the rest goes on following the config file. */
  difference() {
    if (!this.isNew && !this.stored) return this.settings(); // Someone has removed it.
    const { shows, ...rest } = this.settings();
    const names = Object.keys({ ...this.base.shows, ...shows }).filter((name) => !same(shows[name], this.base.shows[name]));
    const changed = Object.entries(rest).filter(([key, value]) => !same(value, this.base[key]));
    return { ...Object.fromEntries(changed), shows: Object.fromEntries(names.map((name) => [name, shows[name] ?? null])) };
  }

  change() {
    const { revision, timezone } = this.state;
    return { revision, channels: { [this.name]: this.difference() }, ...(this.timezone !== timezone && { timezone: this.timezone }) };
  }

  /** What a change cannot even express. The daemon finds the rest. */
  problems() {
    const found = [];
    const add = (when, message, ...keys) => when && found.push({ key: this.path(...keys)(), message });
    add(this.isNew && this.takenNames.some((each) => each.toLowerCase() === this.name.toLowerCase()), "another channel has this name; choose a different one");
    add(this.isNew && !this.values.title && !this.chosenName.trim(), "give the channel a title", "title");
    add(this.reads && !this.values.read, "choose the book to read", "read");
    for (const show of this.shows) {
      add(!show.name && !show.settings.title, "give the show a title", "shows", this.showName(show), "title");
      add(show.reads && !show.settings.read && !this.reads, "choose the book to read", "shows", this.showName(show), "read");
    }
    this.words.forEach(({ written, said }, at) => {
      add(!written.trim() !== !said.trim(), "fill in both how it is written and how it sounds", "words", at);
      add(written.trim() && this.words.findIndex((each) => each.written.trim() === written.trim()) < at, "this word is listed twice; keep one", "words", at);
    });
    this.schedule.forEach(({ at, days }, index) => {
      add(!at, "choose a time", "schedule", index, "at");
      add(days === null, "choose at least one day", "schedule", index, "days");
    });
    return found;
  }

  /** Put back what the config file gives for one key. */
  revert(key) {
    const settings = { ...this.settings(), [key]: this.stored.file[key] };
    settings.schedule = settings.schedule.filter(({ show }) => [null, "off", ...Object.keys(settings.shows)].includes(show));
    this.load(settings, this.timezone);
  }

  /** Lay this draft's changes over a newer state. Gives the keys that were changed there. */
  rebase(state) {
    const [mine, old, was, whole] = [this.difference(), this.base, this.state, this.settings()];
    if (this.isNew) this.chosenName = this.name;
    const timezone = this.timezone === was.timezone ? state.timezone : this.timezone;
    const removed = this.stored && !state.channels[this.name];
    Object.assign(this, { state, labels: { ...state.labels, ...this.labels } });
    const theirs = Object.keys(old).filter((key) => !same(old[key], this.base[key]));
    const shows = Object.entries({ ...this.base.shows, ...mine.shows }).filter(([, show]) => show);
    if (theirs.length) this.load(removed ? whole : { ...this.base, ...mine, shows: Object.fromEntries(shows) }, timezone);
    this.timezone = timezone;
    return removed ? ["removed"] : [...theirs, ...(was.timezone === state.timezone ? [] : ["timezone"])];
  }
}
