// Requests to the daemon. Paths are relative, so the page works under a proxy's prefix.

const TIMEOUT_MS = 10_000;
// A drill waits for the job that its model is busy with.
const COMMAND_MS = 75_000;
/** It opens a private stream for watching only, and stays in the address. */
export const watchKey = new URLSearchParams(location.search).get("key");
let token = "";

export function setToken(value) {
  token = value;
  try {
    sessionStorage.setItem("token", value);
  } catch {
    // Storage is refused in some frames; the token then lasts until a reload.
  }
}

export const hasToken = () => token !== "";

try {
  token = sessionStorage.getItem("token") ?? "";
} catch {
  // As above.
}

const given = /^#token=([!-~]+)$/.exec(location.hash);
if (given) {
  try {
    setToken(decodeURIComponent(given[1]));
  } catch {
    setToken(given[1]);
  }
  history.replaceState(null, "", location.pathname + location.search);
}

/** Rejects with a message for people, and with `status` if the daemon answered. */
export async function request(path, { headers, ...options } = {}) {
  let response;
  try {
    const url = new URL(path, location.href);
    if (watchKey) url.searchParams.set("key", watchKey);
    response = await fetch(url, {
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
      ...options,
    });
  } catch {
    throw new Error("the daemon is not answering");
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const error = new Error(body.error ?? `the server answered ${response.status}`);
  throw Object.assign(error, { status: response.status, problems: body.problems });
}

/** Why a viewer's suggestion or vote failed. The daemon's other reasons are for its operator. */
export function excuse({ status, message }) {
  if (status === 401 || status === 403) return "it is not open to viewers here";
  return [409, 422, 429].includes(status) ? message.replace(/; they need .*/, "") : "something went wrong; please try again";
}

export const getJson = async (path) => (await request(path)).json();

/** Media are fetched, not linked, because an element cannot send the token. */
export const getBlob = async (path) => (await request(path)).blob();

export const inChannel = (channel, path) => `${encodeURIComponent(channel)}/${path}`;

export const command = (channel, payload) =>
  request(inChannel(channel, "command"), {
    method: "POST",
    signal: AbortSignal.timeout(COMMAND_MS),
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(payload),
  });
