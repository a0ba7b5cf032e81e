// Everything reaches the page through these, as text and never as markup.

const REPLY_MS = 8000;

export const byId = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A message as children, with what stands between backticks set as code. */
const withCode = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));

/** Unchanged text is left alone, or a screen reader would announce it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Like `setText`, for the daemon's own messages. */
export function setMessage(element, text) {
  if (element.message !== text) element.replaceChildren(...(text ? withCode(text) : []));
  element.message = text;
}

export function setBadge(element, state, text = state) {
  element.className = `badge ${state}`;
  setText(element, text);
}

/**
 * Draw one child for each item. A child whose key is still wanted is kept, with its focus and
 * selection. A child may have `update(item)`, called each time, and `dispose()`.
 */
export function setList(parent, items, draw, keyOf = JSON.stringify) {
  const old = [...parent.children];
  const children = items.map((item) => {
    const key = keyOf(item);
    const index = old.findIndex((child) => child.key === key);
    const child = index < 0 ? Object.assign(draw(item), { key }) : old.splice(index, 1)[0];
    child.update?.(item);
    return child;
  });
  for (const child of old) {
    child.dispose?.();
    child.remove();
  }
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** Fill a `dl` from pairs of a term and its text. */
export function setFacts(list, pairs) {
  const draw = ([term]) => {
    const value = make("dd", { dir: "auto" });
    return make("div", { update: ([, text]) => setText(value, text) }, make("dt", {}, term), value);
  };
  setList(list, pairs.filter(([, text]) => text), draw, ([term]) => term);
}

/** What came of an action. It stays until the next. */
export function reply(element, text, failed = false) {
  clearTimeout(element.clearing);
  element.classList.toggle("failed", failed);
  element.textContent = text;
}

/** A reply that clears itself. */
export function flash(element, text, failed = false) {
  reply(element, text, failed);
  element.clearing = setTimeout(() => reply(element, ""), failed ? 2 * REPLY_MS : REPLY_MS);
}

/** The address is given up once the picture is decoded, so nothing is left to clean up. */
export function showBlob(image, blob) {
  image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(blob);
  return image;
}
