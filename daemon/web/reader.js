// The dialog that shows a picture or a book at full size.

import { byId, make, setText } from "./dom.js";

const dialog = byId("reader");
const save = byId("reader-save");
/** The open dialog has an entry in the history, so that Back closes it and does nothing else. */
let inHistory = false;

function empty() {
  byId("reader-body").replaceChildren();
  URL.revokeObjectURL(save.href);
}

/** `draw` gets an address for `blob`, which lasts until the dialog closes. */
function open(title, blob, fileName, draw) {
  empty();
  setText(byId("reader-title"), title);
  Object.assign(save, { href: URL.createObjectURL(blob), download: fileName });
  byId("reader-body").append(draw(save.href));
  dialog.showModal();
  if (!inHistory) history.pushState(null, "");
  inHistory = true;
}

export function openPicture(title, blob, fileName, caption) {
  open(title || "Picture", blob, fileName, (src) => make("figure", {}, make("img", { src, alt: "" }), make("figcaption", { dir: "auto" }, caption)));
}

export function openBook(title, blob, fileName) {
  function onload({ target: frame }) {
    // The frame has the keys, so that they scroll the book. They never reach the dialog.
    frame.contentDocument.addEventListener("keydown", ({ key }) => key === "Escape" && dialog.close());
    frame.contentWindow.focus();
  }
  open(title, blob, fileName, (src) => make("iframe", { sandbox: "allow-same-origin", title, src, onload }));
}

byId("reader-close").onclick = () => dialog.close();
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
dialog.onclose = () => {
  if (dialog.open) return;
  empty();
  if (inHistory) history.back();
  inHistory = false;
};
addEventListener("popstate", () => {
  inHistory = false;
  dialog.close();
});
