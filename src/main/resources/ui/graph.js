// Lays commits out in lanes, and draws one row of that.

import { html } from "./preact.js";

const LANE_PIXELS = 14;
const COLOURS = 4;

/**
 * Children must come before their parents. Each row has the commit's lane, and its lines as
 * [lane at the top or null, lane at the bottom or null]; null stands for the commit itself.
 */
export function layOut(commits, hasOlder) {
  const shown = new Set(commits.map((meta) => meta.hash));
  // The commit that each lane leads to.
  const lanes = [];
  const free = () => [...lanes, null].findIndex((hash) => !hash);
  const rows = commits.map((meta) => {
    const lane = lanes.includes(meta.hash) ? lanes.indexOf(meta.hash) : free();
    const lines = lanes.flatMap((hash, i) => (hash ? [[i, hash === meta.hash ? null : i]] : []));
    lanes.forEach((hash, i) => hash === meta.hash && (lanes[i] = null));
    meta.parentCommitHashes.forEach((parent, i) => {
      if (!shown.has(parent) && !(i === 0 && lane === 0 && hasOlder)) return;
      const next = i === 0 ? lane : free();
      lanes[next] = parent;
      lines.push([null, next]);
    });
    lanes[lane] ??= null;
    return { meta, lane, lines };
  });
  return { rows, width: lanes.length };
}

export function GraphRow({ row, width }) {
  const x = (lane) => LANE_PIXELS * ((lane ?? row.lane) + 0.5);
  const colour = (lane) => `lane-${lane === 0 ? 0 : 1 + ((lane - 1) % (COLOURS - 1))}`;
  return html`<div class="graph" style=${{ width: `${LANE_PIXELS * width}px` }}><svg aria-hidden="true">
    ${row.lines.map(([top, bottom]) => html`<line class=${colour(top ?? bottom)} x1=${x(top)} y1=${top === null ? "50%" : 0} x2=${x(bottom)} y2=${bottom === null ? "50%" : "100%"} />`)}
    <circle class="${colour(row.lane)} ${row.meta.parentCommitHashes.length > 1 ? "merge" : ""}" cx=${x(row.lane)} cy="50%" r="4" />
  </svg></div>`;
}
