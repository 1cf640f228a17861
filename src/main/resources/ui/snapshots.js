// A table's rows over time, as a chart with a step for each snapshot.

import { html } from "./preact.js";
import { count } from "./format.js";
import { plural } from "./parts.js";

const MOST_MARKS = 200;

/** The current snapshot and its ancestors, oldest first. */
function points(metadata) {
  const byId = new Map((metadata.snapshots ?? []).map((snapshot) => [snapshot["snapshot-id"], snapshot]));
  const found = [];
  for (let at = byId.get(metadata["current-snapshot-id"]); at && found.length < byId.size; at = byId.get(at["parent-snapshot-id"])) {
    const rows = at.summary?.["total-records"] - (at.summary?.["total-position-deletes"] ?? 0);
    found.push({ time: at["timestamp-ms"], rows, operation: at.summary?.operation });
  }
  return found.filter((point) => Number.isFinite(point.rows)).reverse();
}

export function Snapshots({ metadata }) {
  const all = points(metadata);
  if (all.length < 2) return null;
  const [first, last] = [all[0], all.at(-1)];
  const most = all.reduce((highest, point) => Math.max(highest, point.rows), 1);
  const x = (point) => Math.min(100, Math.max(0, (100 * (point.time - first.time)) / (last.time - first.time || 1)));
  const y = (point) => 100 - (100 * point.rows) / most;
  const steps = `M0,${y(first)}${all.map((point) => `H${x(point)}V${y(point)}`).join("")}`;
  const when = (point) => new Date(point.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`<section id="snapshots">
    <div class="bar"><h2>Rows over time</h2><span class="quiet">0 to ${count(most)}</span></div>
    <svg class="chart" role="img" aria-label="From ${count(first.rows)} to ${plural(last.rows, "row")} in ${plural(all.length, "snapshot")}">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="area" d="${steps}V100H0Z" /><path class="line" d=${steps} />
      </svg>
      ${all.slice(-MOST_MARKS).map((point) => html`<circle class=${point.operation} cx="${x(point)}%" cy="${y(point)}%" r="3.5">
        <title>${when(point)}: ${point.operation}, ${plural(point.rows, "row")}</title>
      </circle>`)}
    </svg>
    <div class="bar quiet"><span>${when(first)}</span><span>${when(last)}</span></div>
  </section>`;
}
