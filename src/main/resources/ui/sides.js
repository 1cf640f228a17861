// One table of a review: what each side did, and what the target gets under the present choice.

import { html } from "./preact.js";
import { get, keyName, keyPath, pinned } from "./api.js";
import { Facts, Kind, Name } from "./diff.js";
import { CommitLink, plural, Tag } from "./parts.js";

/** So that a request's line stays short. */
const KEYS_PER_REQUEST = 10;

const FATES = {
  MERGED: ["good", "merged"],
  LEFT_OUT: ["bad", "left out"],
  REVERTED: ["bad", "reverted since"],
  DROPPED: ["bad", "dropped since"],
};

export const getReview = (source, target, more) => get("/api/review", { source: pinned(source), target: pinned(target), ...more });

/** The rows of some keys, wherever they would be among the pages. */
export async function rowsOf(source, target, paths) {
  const rows = new Map();
  for (let at = 0; at < paths.length; at += KEYS_PER_REQUEST) {
    const { tables } = await getReview(source, target, { key: paths.slice(at, at + KEYS_PER_REQUEST) });
    for (const row of tables) rows.set(pathsOf(row).join(" "), row);
  }
  return [...rows.values()];
}

/** A rename is one row with two keys, and a choice for either holds for both. */
export const pathsOf = ({ source: { change } }) => [change.key, change.formerKey].filter(Boolean).map((key) => keyPath(key.elements));

/** What a map by key has for a row. */
export const lookUp = (map, row) => pathsOf(row).map((path) => map.get(path)).find(Boolean);

const Change = ({ of }) => html`${!["CHANGED", "RENAMED"].includes(of.change) || !(of.table || of.formerKey || of.properties) ? html`<${Kind} of=${of} />` : ""}<${Facts} of=${of} brief />`;

function Side({ side, name }) {
  const earlier = (side?.commitCount ?? 0) - (side?.commits.length ?? 0);
  return html`<div>
    <h3>What ${name ?? "this commit"} did</h3>
    ${side ? html`<${Change} of=${side.change} />` : html`<p class="quiet">Nothing</p>`}
    ${side?.commits.map(({ hash, subject }) => html`<p class="quiet line"><${CommitLink} name=${name ?? ""} hash=${hash} /> ${subject}</p>`)}
    ${earlier > 0 && html`<p class="quiet">and ${plural(earlier, "earlier commit")}</p>`}
  </div>`;
}

function Outcome({ row, plan }) {
  const choice = lookUp(plan.choices, row);
  const combined = lookUp(plan.combined, row);
  if (lookUp(plan.open, row)) return html`<${Tag} tone="bad">conflict<//>`;
  if (!choice && combined) {
    return html`<${Tag} tone="good">combined<//><${Facts} of=${{ ...combined, ...(!row.target?.change.formerKey && { key: row.key, formerKey: row.source.change.formerKey }) }} brief /><p class="quiet">The merge ${combined.summary}.</p>`;
  }
  const result = choice === "ours" ? null : !row.target ? row.source.change : choice ? row.taken : row.joined;
  return result ? html`<${Change} of=${result} />` : html`<p class="quiet">As it is</p>`;
}

/** `plan` is that of the dry run, once there is one. `children` lets the reader choose. */
export function Sides({ row, source, target, plan, children }) {
  const conflict = plan && lookUp(plan.conflicts, row);
  const [tone, fate] = FATES[row.fate] ?? [];
  return html`<li class="sides">
    <div class="bar">
      <div class="grow"><${Name} of=${row.source.change} revision=${pinned(source)} /> ${fate && html`<${Tag} tone=${tone}>${fate}<//>`}</div>
      ${!fate && children}
    </div>
    ${conflict && html`<p class=${lookUp(plan.open, row) ? "" : "quiet"}>${reasonOf(conflict)}</p>`}
    <div class="thirds">
      <${Side} side=${row.source} name=${source.name} />
      ${!fate && html`<${Side} side=${row.target} name=${target.name} />
        <div><h3>${target.name} after the merge</h3>${plan && html`<${Outcome} row=${row} plan=${plan} />`}</div>`}
    </div>
  </li>`;
}

export const reasonOf = ({ conflict }) => conflict.message.replace(/^The value of key .* has changed\. (?=The )/, "");

/** What the chosen sides give up, for the confirmation. */
export const Losses = ({ rows, choices, source, target }) => rows.filter((row) => lookUp(choices, row)).map((row) => {
  const takes = lookUp(choices, row) === "theirs";
  const lost = takes ? row.target : row.source;
  return lost && html`<div class="notice">
    <strong>${keyName(row.key)}</strong> loses what ${takes ? target.name : source.name ?? "this commit"} did${takes ? "" : ", also in later merges"}:
    <${Change} of=${lost.change} />
  </div>`;
});
