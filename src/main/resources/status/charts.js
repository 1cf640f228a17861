// The rates of all nodes together.

import { element } from "./dom.js";
import { count, duration, percent, sum } from "./format.js";

const POINTS = 60;

/** The large figure covers this many samples, so that it can be read before it changes. */
const RECENT = 5;

/** Takes each node's `history`, with the `ageMillis` of its last sample. */
export function charts(histories, sampleMillis) {
  // Nodes sample on their own clocks, so their samples are matched by age.
  const moments = Array.from({ length: POINTS }, (_, index) =>
    histories.flatMap(({ history, ageMillis }) =>
      history[history.length - POINTS + index + Math.floor(ageMillis / sampleMillis)] ?? []));
  const span = duration(POINTS * sampleMillis);
  return [
    hitChart("Reads from memory", "reads", "reads/s", moments, span),
    hitChart("Ref hit rate", "refs", "look-ups/s", moments, span),
    rateChart("commits", "Commits", (sample) => sample.commits, moments, span),
    rateChart("storage", "Storage calls", (sample) => sample.storageCalls, moments, span),
  ];
}

const perSecond = (samples, amount) => sum(samples, (sample) => (1000 * amount(sample)) / Math.max(1, sample.millis));

function recently(moments, amount) {
  const recent = moments.slice(-RECENT).filter((samples) => samples.length);
  return sum(recent, (samples) => perSecond(samples, amount)) / Math.max(1, recent.length);
}

function rateChart(id, title, amount, moments, span) {
  const rates = moments.map((samples) => (samples.length ? perSecond(samples, amount) : NaN));
  const peak = Math.max(0, ...rates.filter(Number.isFinite));
  const shares = rates.map((rate) => rate / (peak || 1));
  return card(id, title, `${count(recently(moments, amount))}/s`, `peak ${count(peak)}/s`, shares, span);
}

function hitChart(title, cache, unit, moments, span) {
  const hits = (sample) => sample.hits[cache] ?? 0;
  const lookUps = (sample) => hits(sample) + (sample.misses[cache] ?? 0);
  const share = (samples) => sum(samples, hits) / sum(samples, lookUps);
  const now = share(moments.slice(-RECENT).flat());
  const note = `${count(recently(moments, lookUps))} ${unit}`;
  return card(cache, title, Number.isNaN(now) ? "–" : percent(now), note, moments.map(share), span);
}

function card(id, title, figure, note, shares, span) {
  const made = element("section", "",
    element("h2", "", title),
    element("p", "summary", element("span", "figure", figure), " ", element("span", "quiet", note)),
    plot(shares),
    element("p", "axis quiet", element("span", "", `${span} ago`), element("span", "", "now")));
  made.id = `chart-${id}`;
  return made;
}

/** Draws shares of the height. NaN leaves a gap: without look-ups there is no hit rate. */
function plot(shares) {
  const runs = [];
  shares.forEach((share, x) => {
    if (Number.isNaN(share)) return;
    if (x === 0 || Number.isNaN(shares[x - 1])) runs.push([]);
    runs.at(-1).push([x, (1 - share).toFixed(3)]);
  });
  const svg = shape("svg", { viewBox: `0 0 ${POINTS - 1} 1`, preserveAspectRatio: "none", "aria-hidden": true });
  for (const run of runs) {
    const line = `M${run[0]}L${run.join(" ")}`;
    svg.append(
      shape("path", { class: "area", d: `${line}V1H${run[0][0]}Z` }),
      shape("path", { class: "line", d: line }));
  }
  return svg;
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
