// What this tab may do, and the form that asks for the token.

import { getJson, hasToken, request, setToken } from "./api.js";
import { byId, flash, reply } from "./dom.js";

let known = null;
let edition = null;

/** The daemon may come back with another token, other rules or a newer page. */
export function forgetAccess() {
  known = null;
}

export async function getAccess() {
  if (known) return known;
  const found = await getJson("api/access");
  if (hasToken() && !found.operate) {
    setToken("");
    flash(byId("unlock-reply"), "That is not the token.", true);
  }
  const served = (await request("static/main.js", { method: "HEAD" })).headers.get("ETag");
  if (served !== (edition ??= served)) location.reload();
  return (known = found);
}

export function showAccess(access, operate) {
  const locked = !access.watch || (operate && !access.operate);
  const hadFocus = byId("unlock").contains(document.activeElement);
  const appears = locked && byId("unlock").hidden;
  byId("unlock").hidden = !locked;
  byId("suggest").hidden = !access.suggest;
  byId("lock").hidden = !hasToken();
  document.body.classList.toggle("locked", locked);
  if (appears) byId("token").focus({ preventScroll: true });
  if (hadFocus && !locked) byId(operate ? "to-operate" : "to-watch").focus({ preventScroll: true });
}

export function askForToken(changed) {
  byId("lock").onclick = () => {
    setToken("");
    // So that nothing which only an operator may read stays in the page.
    location.reload();
  };
  byId("unlock").onsubmit = (event) => {
    event.preventDefault();
    setToken(byId("token").value.trim());
    byId("token").value = "";
    reply(byId("unlock-reply"), "");
    forgetAccess();
    changed();
  };
}
