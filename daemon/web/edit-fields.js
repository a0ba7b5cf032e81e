// The controls of the channel form. Each reads and writes one key of a plain object.

import { getBlob, request } from "./api.js";
import { make, setMessage, setText, showBlob } from "./dom.js";
import { capital } from "./words.js";

export const FROM_CONFIG = "config";

const UPLOAD_MS = 330_000;
const ACCEPTED = {
  picture: "image/png,image/jpeg,image/webp",
  card: ".json,.png",
  book: ".epub,.txt,.md,.docx,.pdf,.rtf,.html,.htm",
};

let count = 0;

export const button = (label, onclick, properties = {}) => make("button", { type: "button", className: "minor", onclick, ...properties }, label);

export const group = (className, ...children) => make("div", { className }, ...children.filter(Boolean));

/** A message of the daemon's as a sentence. One that starts with a file's name keeps its case. */
export const sentence = (text) => (/^\S*[.\/]/.test(text) ? text : capital(text)) + (/[.?!]$/.test(text) ? "" : ".");

/** Gives an element room for a problem. `path` is its key in a change, or a function that says it. */
export function withProblem(element, path, control) {
  const problem = make("p", { id: `edit-${++count}`, className: "problem" });
  control?.setAttribute("aria-describedby", `${control.getAttribute("aria-describedby") ?? ""} ${problem.id}`.trim());
  element.append(problem);
  element.classList.add("checked");
  element.path = () => (typeof path === "function" ? path() : path);
  element.complain = (text) => {
    setMessage(problem, text && sentence(text));
    if (control) control.ariaInvalid = text ? "true" : null;
  };
  element.addEventListener("input", () => element.complain(""));
  return element;
}

export function field(label, control, { path, hint, beside, className = "" } = {}) {
  control.id = `edit-${++count}`;
  const help = hint && make("small", { id: `edit-${++count}` }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  const caption = make("label", { htmlFor: control.id }, label);
  const parts = control.type === "checkbox" ? [control, group("", caption, help)] : [caption, beside ? group("beside", control, beside) : control, help];
  return withProblem(group(`entry ${control.type === "checkbox" ? "tick" : ""} ${className}`, ...parts), path, control);
}

/** With `blank`, an empty text gives that value in its place, and `undefined` drops the key. */
export function textBox(target, key, options = {}) {
  const { rows, blank, ...properties } = options;
  const box = make(rows ? "textarea" : "input", { dir: "auto", autocomplete: "off", ...(rows && { rows }), ...properties, value: target[key] ?? "" });
  box.addEventListener("input", () => (target[key] = "blank" in options && !box.value.trim() ? blank : box.value));
  return box;
}

export function tickBox(target, key) {
  const box = make("input", { type: "checkbox", checked: target[key] });
  box.addEventListener("input", () => (target[key] = box.checked));
  return box;
}

/** `options` are pairs of a value and its words. A present value that is not among them is added. */
export function menu(target, key, options, wordsFor = String) {
  const all = options.some(([value]) => value === target[key]) ? options : [...options, [target[key], wordsFor(target[key])]];
  const select = make("select", {}, ...all.map(([value, words]) => make("option", { selected: value === target[key] }, words)));
  select.addEventListener("input", () => (target[key] = all[select.selectedIndex][0]));
  return select;
}

/** Radio buttons. `options` are triples of a value, its words and a hint. */
export function choices(legend, present, options, choose, path) {
  const name = `edit-${++count}`;
  const draw = ([value, words, hint]) => {
    const radio = make("input", { type: "radio", name, checked: value === present, oninput: () => choose(value) });
    return make("label", {}, radio, make("span", {}, words, make("small", {}, hint)));
  };
  return withProblem(make("fieldset", { className: "entry" }, make("legend", {}, legend), group("options", ...options.map(draw))), path);
}

/** A button that asks for a file, uploads it, and passes on what the daemon calls it. */
export function uploadButton(form, kind, label, done, complain) {
  const picker = make("input", { type: "file", accept: ACCEPTED[kind], hidden: true });
  const choose = button(label, () => choose.ariaDisabled || picker.click());
  async function send(file) {
    const most = form.state.upload_bytes[kind];
    if (file.size > most) throw new Error(`${file.name} is too large; a ${kind} can have up to ${most / 1e6} MB`);
    const address = `api/edits/uploads?${new URLSearchParams({ kind, label: file.name })}`;
    const upload = await (await request(address, { method: "POST", body: file, signal: AbortSignal.timeout(UPLOAD_MS) })).json();
    form.labels[upload.name] = upload.label;
    return upload;
  }
  picker.onchange = async () => {
    const [file] = picker.files;
    if (!file) return;
    const words = choose.textContent;
    complain("");
    choose.ariaDisabled = "true";
    setText(choose, "Uploading…");
    form.uploading++;
    const upload = await send(file).catch((error) => complain(error.message));
    form.uploading--;
    picker.value = "";
    choose.ariaDisabled = null;
    setText(choose, words);
    if (upload) done(upload);
  };
  return [choose, picker];
}

/** An uploaded file, or one that the config file names. `where` finds a picture of the latter. */
export function fileField(form, label, target, key, kind, { path, hint, where, uploaded, required } = {}) {
  const [image, name] = [make("img", { alt: "", hidden: true }), make("span", { className: "file-name", dir: "auto", role: "status" })];
  const done = (upload) => {
    target[key] = upload.name;
    show();
    uploaded?.(upload);
  };
  const [choose, picker] = uploadButton(form, kind, "", done, (text) => entry.complain(text));
  const remove = button("Remove", () => {
    target[key] = null;
    show();
    choose.focus();
  }, { ariaLabel: `Remove the ${label.toLowerCase()}` });
  async function show() {
    const value = target[key];
    setText(choose, value ? "Replace…" : `Choose a ${kind}…`);
    setText(name, !value ? "" : value === FROM_CONFIG ? "From the config file" : (form.labels[value] ?? `An uploaded ${kind}`));
    remove.hidden = !value || required;
    image.hidden = true;
    if (!value || kind !== "picture") return;
    const address = value === FROM_CONFIG ? `api/edits/config-picture?${new URLSearchParams(where)}` : `api/edits/uploads/${value}`;
    const blob = await getBlob(address).catch(() => null);
    if (blob && target[key] === value) showBlob(image, blob).hidden = false;
  }
  const row = group("file", image, name, choose, remove, picker);
  const entry = make("fieldset", { className: "entry" }, make("legend", {}, label), row, make("small", {}, hint ?? ""));
  show();
  return withProblem(entry, path, choose);
}

/**
 * A list that the user adds to and removes from. `draw(item, remove)` makes one row. The focus
 * goes into a new row, and from a removed one to `fallback()`.
 */
export function rowList(className, items, draw, fallback) {
  const list = make("ul", { className });
  const row = (item) =>
    make("li", {}, draw(item, () => {
      items.splice(items.indexOf(item), 1);
      list.redraw();
      fallback().focus();
    }));
  list.redraw = (focused) => {
    list.replaceChildren(...items.map(row));
    list.children[items.indexOf(focused)]?.querySelector("input:not([hidden]), textarea, select").focus();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  list.add = (item) => {
    items.push(item);
    list.redraw(item);
  };
  list.redraw();
  return list;
}
