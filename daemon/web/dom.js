// Everything reaches the page through these, as text and never as markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const badge = (state, text = state) => make("span", { className: `badge ${state}` }, text);

/** A message as children, with what stands between backticks set as code. */
export const withCode = (text) =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));

export const small = (text) => make("small", {}, ...withCode(text));

/** Unchanged text is left alone, or a screen reader would announce it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const drawnFrom = new WeakMap();

/** Draw one child for each item. Unchanged ones are kept, with their focus and selection. */
export function setList(parent, items, draw) {
  const old = [...parent.children];
  const children = items.map((item) => {
    const key = JSON.stringify(item);
    const index = old.findIndex((child) => drawnFrom.get(child) === key);
    const child = index < 0 ? draw(item) : old.splice(index, 1)[0];
    drawnFrom.set(child, key);
    return child;
  });
  for (const child of old) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

export function reply(element, text, failed = false) {
  element.classList.toggle("failed", failed);
  element.textContent = text;
}
