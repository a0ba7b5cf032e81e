// The channel's title and logo, in the header and on the tab.

import { getBlob } from "./api.js";
import { byId, setText } from "./dom.js";

const [logo, icon] = [byId("logo"), byId("icon")];
const OWN = { title: document.title, logo: logo.src };

let shown = { title: OWN.title, logoPath: null };

/** A channel with no title has its name in that place. */
export const channelTitle = (name, channel) => channel.channel_title || name;

function setLogo(src) {
  if (logo.src !== OWN.logo) URL.revokeObjectURL(logo.src);
  logo.src = icon.href = src;
}

async function showLogo(path) {
  // An address of this page's own, for the status names the daemon as other machines reach it.
  const blob = path && (await getBlob(path).catch(() => null));
  if (path !== shown.logoPath) return;
  setLogo(blob ? URL.createObjectURL(blob) : OWN.logo);
  if (path && !blob) shown.logoPath = null;
}

/** With no arguments, it is storycast's own. */
export function showBrand(name = "", channel = {}) {
  const title = channelTitle(name, channel);
  const url = channel.logo_url;
  const logoPath = url ? url.slice(url.lastIndexOf(`/${encodeURIComponent(name)}/`) + 1) : null;
  const changed = logoPath !== shown.logoPath;
  shown = { title: title === name ? OWN.title : title, logoPath };
  setText(byId("brand"), shown.title);
  if (changed) showLogo(logoPath);
}

export function showTab(headline, alarm = false) {
  document.title = `${alarm ? "⚠ " : ""}${headline} · ${shown.title}`;
}
