// The dialog that shows a picture or a book at full size.

import { byId, setText } from "./dom.js";

const dialog = byId("reader");
const save = byId("reader-save");

function empty() {
  byId("reader-body").replaceChildren();
  URL.revokeObjectURL(save.href);
}

/** `draw` gets an address for `blob`, which lasts until the dialog closes. */
export function openReader(title, blob, fileName, draw) {
  empty();
  setText(byId("reader-title"), title);
  Object.assign(save, { href: URL.createObjectURL(blob), download: fileName });
  byId("reader-body").append(draw(save.href));
  dialog.showModal();
}

byId("reader-close").onclick = () => dialog.close();
dialog.onclick = (event) => event.target === dialog && dialog.close();
dialog.onclose = () => dialog.open || empty();
