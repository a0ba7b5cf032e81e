// The poll that is open, and then its result.

import { command, excuse } from "./api.js";
import { byId, make, reply, setList, setText } from "./dom.js";

const answer = byId("poll-reply");
const kept = {};
let shownId = "";
let sending = false;

/** Storage is refused in some frames. A value then lasts until a reload. */
function recall(key) {
  try {
    return localStorage.getItem(key) ?? kept[key];
  } catch {
    return kept[key];
  }
}

function keep(key, value) {
  kept[key] = value;
  try {
    localStorage.setItem(key, value);
  } catch {
    // As above.
  }
  return value;
}

/** Tells this browser from the others behind its address. */
const voter = () => recall("voter") ?? keep("voter", crypto.getRandomValues(new Uint32Array(3)).join("-"));

function ownVote(channel, poll) {
  const [id, option] = (recall(`vote ${channel}`) ?? "").split(" ");
  return id === poll.id ? Number(option) : null;
}

async function vote(channel, poll, option, changed) {
  if (sending || poll.winner || ownVote(channel, poll)) return;
  sending = true;
  try {
    await command(channel, { action: "vote", option, poll: poll.id, voter: voter() });
    keep(`vote ${channel}`, `${poll.id} ${option}`);
    reply(answer, "Your vote is in.");
  } catch (error) {
    reply(answer, `Not counted: ${excuse(error)}.`, true);
  }
  sending = false;
  changed();
}

function drawOption(channel, { option, text }, changed) {
  const tally = make("span", { className: "tally" });
  const button = make("button", { type: "button" }, make("span", { className: "number" }, option), make("span", { className: "way", dir: "auto" }, text), tally);
  function update({ votes, poll }) {
    const [own, all] = [ownVote(channel, poll), poll.options.reduce((sum, each) => sum + each.votes, 0)];
    setText(tally, `${votes.toLocaleString()} ${votes === 1 ? "vote" : "votes"}`);
    button.style.setProperty("--share", `${(100 * votes) / (all || 1)}%`);
    button.classList.toggle("won", poll.winner === option);
    button.ariaPressed = String(own === option);
    button.ariaDisabled = own || poll.winner ? "true" : null;
    button.onclick = () => vote(channel, poll, option, changed);
  }
  return make("li", { update }, button);
}

function outcome({ options, winner }) {
  const { votes, text } = options[winner - 1];
  const tied = options.filter((each) => each.votes === votes).length > 1;
  const who = !votes ? "No votes, so the storyteller chose" : tied ? "A tie, so the storyteller chose" : "The audience chose";
  return `${who}: ${text}`;
}

export function showPoll(channel, { poll, votes }, changed) {
  byId("poll").hidden = !poll;
  byId("no-poll").hidden = Boolean(poll);
  setText(byId("no-poll"), votes ? "The next vote will appear here." : "This channel holds no votes.");
  if (poll?.id !== shownId) reply(answer, "");
  shownId = poll?.id;
  setText(byId("poll-question"), poll?.question ?? "");
  setText(byId("poll-clock"), !poll ? "" : poll.winner ? "Closed" : `${poll.left_s} s left`);
  setText(byId("poll-news"), poll ? `A vote has opened: ${poll.question}` : "");
  if (poll?.winner && answer.textContent !== outcome(poll)) reply(answer, outcome(poll));
  const options = poll?.options.map((each) => ({ ...each, poll })) ?? [];
  setList(byId("ways"), options, (each) => drawOption(channel, each, changed), ({ option }) => `${channel}/${poll.id}/${option}`);
}
