// A table's snapshots: its rows over time, with a step for each, and their list.

import { html } from "./preact.js";
import { count } from "./format.js";
import { Pager, plural, Tag } from "./parts.js";
import { exactly, Time } from "./time.js";

const MOST_MARKS = 200;
const PAGE = 10;
const LEGEND = { append: "append", overwrite: "overwrite", delete: "delete", replace: "replace (compaction)" };

const rowsOf = (snapshot) => snapshot.summary?.["total-records"] - (snapshot.summary?.["total-position-deletes"] ?? 0);

/** The current snapshot and its ancestors, oldest first. */
function lineage(metadata) {
  const byId = new Map(metadata.snapshots.map((snapshot) => [snapshot["snapshot-id"], snapshot]));
  const found = [];
  for (let at = byId.get(metadata["current-snapshot-id"]); at && found.length < byId.size; at = byId.get(at["parent-snapshot-id"])) found.push(at);
  return found.reverse();
}

export function Snapshots({ metadata, parameters }) {
  if (!metadata.snapshots?.length) return null;
  const line = lineage(metadata);
  const points = line
    .map((snapshot) => ({ time: snapshot["timestamp-ms"], rows: rowsOf(snapshot), operation: snapshot.summary?.operation }))
    .filter((point) => Number.isFinite(point.rows));
  return html`<div class="stack">
    ${points.length > 0 && html`<${Chart} points=${points} />`}
    <${List} metadata=${metadata} line=${new Set(line)} parameters=${parameters} />
  </div>`;
}

function Chart({ points }) {
  const [first, last] = [points[0], points.at(-1)];
  const most = points.reduce((highest, point) => Math.max(highest, point.rows), 1);
  const x = (point) => Math.min(100, Math.max(0, (100 * (point.time - first.time)) / (last.time - first.time || 1)));
  const y = (point) => 100 - (100 * point.rows) / most;
  const steps = `M0,${y(first)}${points.map((point) => `H${x(point)}V${y(point)}`).join("")}H100`;
  const marks = points.slice(-MOST_MARKS);
  const kindOf = (point) => (Object.hasOwn(LEGEND, point.operation) ? point.operation : "append");
  return html`<section id="chart">
    <div class="bar"><h2>Rows over time</h2><span class="quiet">0 to ${count(most)}</span></div>
    <svg class="chart" role="img" aria-label="From ${count(first.rows)} to ${plural(last.rows, "row")} in ${plural(points.length, "snapshot")}">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="area" d="${steps}V100H0Z" /><path class="line" d=${steps} />
      </svg>
      ${marks.map((point) => html`<circle class=${kindOf(point)} cx="${x(point)}%" cy="${y(point)}%" r="3.5">
        <title>${exactly(point.time)}: ${point.operation}, ${plural(point.rows, "row")}</title>
      </circle>`)}
    </svg>
    <div class="bar quiet"><span>${exactly(first.time)}</span><span>${points.length > 1 ? exactly(last.time) : "now"}</span></div>
    <ul class="legend quiet">${Object.keys(LEGEND).filter((kind) => marks.some((point) => kindOf(point) === kind)).map((kind) => html`<li class=${kind}>${LEGEND[kind]}</li>`)}</ul>
  </section>`;
}

/** `line` holds those that led to the current one. A page begins at an id, so new snapshots do not shift it. */
function List({ metadata, line, parameters }) {
  const all = metadata.snapshots.toReversed().sort((a, b) => b["sequence-number"] - a["sequence-number"] || b["timestamp-ms"] - a["timestamp-ms"]);
  const start = Math.max(0, all.findIndex((snapshot) => snapshot["snapshot-id"] === parameters.snapshot));
  const number = (value) => (Number.isFinite(value) ? count(value) : "");
  const change = (value, sign, tone) => value > 0 && html`<span class=${tone}>${sign}${count(value)}</span> `;
  return html`<section id="snapshots">
    <h2>Snapshots</h2>
    <table>
      <thead><tr><th>Id</th><th>Made</th><th>Operation</th><th class="number">Change</th><th class="number">Rows</th></tr></thead>
      <tbody>${all.slice(start, start + PAGE).map((snapshot) => {
        const id = snapshot["snapshot-id"];
        const summed = (name) => Number(snapshot.summary?.[name] ?? 0);
        const refs = Object.entries(metadata.refs ?? {}).filter(([, ref]) => ref["snapshot-id"] === id);
        return html`<tr key=${id}>
          <td><code>${id}</code>${" "}
            ${refs.map(([name, ref]) => html`<${Tag} tone="accent">${name === "main" ? "current" : `${ref.type} ${name}`}<//> `)}
            ${!refs.length && !line.has(snapshot) && html`<${Tag}>not an ancestor<//>`}</td>
          <td><${Time} value=${snapshot["timestamp-ms"]} /></td>
          <td>${snapshot.summary?.operation}</td>
          <td class="number">${change(summed("added-records"), "+", "good")}${change(summed("deleted-records") + summed("added-position-deletes") - summed("removed-position-deletes"), "−", "bad")}</td>
          <td class="number">${number(rowsOf(snapshot))}</td>
        </tr>`;
      })}</tbody>
    </table>
    <${Pager} name="snapshot" next=${all[start + PAGE]?.["snapshot-id"]} parameters=${parameters} label="Older snapshots" />
  </section>`;
}
