// The Operate view: the channel's figures and outputs, and the parts that have files of their own.

import { getJson } from "./api.js";
import { showApproval } from "./approval.js";
import { showStories } from "./archive.js";
import { aimAt } from "./commands.js";
import { byId, make, setBadge, setList, setMessage, setText } from "./dom.js";
import { showComing, showDumps } from "./dumps.js";
import { showEditor } from "./editor.js";
import { showHealth } from "./health.js";
import { showIncidents } from "./incidents.js";
import { showLinks } from "./links.js";
import { showModels } from "./models.js";
import { showPending } from "./pending.js";
import { showPlay } from "./play.js";
import { showTrends } from "./trends.js";
import { capital, duration, seconds, spaced } from "./words.js";

const ECONOMY = "The machine is too slow for everything, so the channel has given this up for now.";

function drawOutput({ name }) {
  const [why, mark] = [make("small"), make("span")];
  function update({ state, detail }) {
    setMessage(why, detail);
    setBadge(mark, state);
  }
  return make("li", { update }, make("div", {}, make("strong", {}, name), why), mark);
}

function setFigure(id, text, worrying = false) {
  setText(byId(id), text);
  byId(id).classList.toggle("worrying", worrying);
}

export async function showOperate(status, name) {
  const channel = status.channels[name];
  const economising = channel.economy !== "full";
  aimAt(name, channel);
  showEditor();
  setText(byId("pause"), channel.paused ? "Resume" : "Pause");
  showHealth(status);
  showPlay(name, channel);
  setFigure("buffer", seconds(channel.buffer_s), channel.segments_aired > 0 && channel.buffer_s < 10);
  setFigure("reruns", duration(channel.rerun_s), channel.rerun);
  setFigure("reserve", duration(channel.reserve_s));
  setFigure("unspoken", channel.segments_unspoken.toLocaleString(), channel.unspoken);
  setFigure("aired", channel.segments_aired.toLocaleString());
  setFigure("economy", capital(spaced(channel.economy)), economising);
  byId("economy").title = economising ? ECONOMY : "";
  setList(byId("outputs"), channel.outputs, drawOutput, (output) => output.name);
  const [drills, incidents, coming] = await Promise.all([getJson("api/drills"), showIncidents(), showComing(name), showApproval(name, channel)]);
  showPending(name, status, incidents, coming);
  showModels(status.models, drills);
  const [trend] = await Promise.all([showTrends(name, Object.keys(status.models)), showStories(name, channel), showDumps(name, channel), showLinks(name)]);
  const deadAirS = trend.week_dead_air_s[name] ?? 0;
  setFigure("dead-air", deadAirS < 100 ? seconds(deadAirS) : duration(deadAirS), deadAirS > 0);
}
