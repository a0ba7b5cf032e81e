// The commands from this tab that have yet to show on air.

import { byId, make, setList, setText } from "./dom.js";

/** By what each is about: its `channel`, if it has one, `isOver(now)` and `words(now)`. */
const waiting = new Map();
/** What Operate saw last. */
let seen = null;

const ifPaused = ({ channel }) => (channel.paused ? ", after you resume" : "");

export const isWaitingForStory = (name) => waiting.has(`story ${name}`);

export function awaitNewStory(name) {
  if (seen?.name !== name) return;
  const { channel, coming } = seen;
  const last = Math.max(channel.story ?? 0, ...coming.map(({ story }) => story));
  const isOver = (now) => now.channel.show !== channel.show || (now.channel.story > last && !now.channel.rerun);
  function words(now) {
    const aheadS = now.coming.reduce((sum, { story, duration_s: durationS }) => sum + (story <= last ? durationS : 0), 0);
    return `A new story begins ${aheadS ? `in about ${Math.ceil(aheadS / 5) * 5} s` : "next"}${ifPaused(now)}.`;
  }
  waiting.set(`story ${name}`, { channel: name, isOver, words });
}

export function awaitResume(name) {
  waiting.set(`skip ${name}`, { channel: name, isOver: (now) => !now.channel.paused, words: () => "The next passage begins when you resume." });
}

export function awaitDrill(kind, fault) {
  if (!seen) return;
  const known = new Set(seen.incidents.map(({ id }) => id));
  const { pid } = seen.models[kind];
  // Another worker does not have the damage.
  const isOver = (now) => (pid && now.models[kind]?.pid !== pid) || now.incidents.some(({ id, model }) => model === kind && !known.has(id));
  waiting.set(`drill ${kind}`, { isOver, words: (now) => `The drill “${fault}” shows at the ${kind} model’s next job${ifPaused(now)}.` });
}

/** For a command that the daemon has not answered yet, as when a drill waits for a busy model. */
export function awaitAnswer(label, answer) {
  const key = `answer ${label}`;
  waiting.set(key, { isOver: () => false, words: () => `${label}: waiting for its turn.` });
  return answer.finally(() => waiting.delete(key));
}

function drawPending() {
  const row = make("li", { update: ([, { words }]) => setText(row, words(seen)) });
  return row;
}

export function showPending(name, status, incidents, coming) {
  seen = { name, channel: status.channels[name], models: status.models, incidents, coming };
  const here = () => [...waiting].filter(([, { channel }]) => (channel ?? name) === name);
  for (const [key, { isOver }] of here()) if (isOver(seen)) waiting.delete(key);
  setList(byId("pending"), here(), drawPending, ([key]) => key);
}
