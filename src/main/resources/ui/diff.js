// How tables differ between two commits, in rows and columns.

import { html } from "./preact.js";
import { get, keyName, keyPath } from "./api.js";
import { count } from "./format.js";
import { useLoad } from "./live.js";
import { KeyLink, kindOf, Loaded, Pager, plural, Tag } from "./parts.js";

const TONES = { ADDED: "good", REMOVED: "bad", REPLACED: "bad", CHANGED: "accent", RENAMED: "accent" };

const number = (value) => (value == null ? "?" : count(value));

const Count = ({ noun, of }) => html`<li>
  <span class="good">+${number(of.added)}</span> <span class="bad">−${number(of.removed)}</span> ${noun}${" "}
  <span class="quiet">(${number(of.from)} → ${number(of.to)})</span>
</li>`;

const differs = ({ added, removed }) => added !== 0 || removed !== 0;

/** What an item of a diff says beyond its key and its kind of change. `brief` leaves out the files. */
export const Facts = ({ of: { table, formerKey, key, properties, problem }, brief }) => html`<ul class="facts">
  ${formerKey && html`<li>renamed from <code>${keyName(formerKey)}</code> to <code>${keyName(key)}</code></li>`}
  ${table && html`
    ${(brief || differs(table.rows)) && html`<${Count} noun="rows" of=${table.rows} />`}
    ${differs(table.files) && !(brief && differs(table.rows)) && html`<${Count} noun="files" of=${table.files} />`}
    ${table.equalityDeletes > 0 && html`<li>${plural(table.equalityDeletes, "delete")} by key, whose rows are not counted</li>`}
    ${table.columns.map(({ from, to }) => html`<li>
      column <code class=${!from ? "good" : !to ? "bad" : ""}>${!from ? `+ ${to}` : !to ? `− ${from}` : `${from} → ${to}`}</code>
    </li>`)}
    ${table.columnsMoved && html`<li>columns moved</li>`}
    ${table.partitioningChanged && html`<li>new partitioning</li>`}`}
  ${(table?.properties ?? properties ?? []).map((name) => html`<li>property <code>${name}</code></li>`)}
  ${problem && html`<li class="quiet">${problem}</li>`}
</ul>`;

export const Kind = ({ of }) => html`<${Tag} tone=${TONES[of.change]}>${kindOf(of.type)} ${of.change.toLowerCase()}<//>`;

/** `revision` has the item's new state. */
export const Name = ({ of, revision }) =>
  html`<strong>${of.change === "REMOVED" ? keyName(of.key) : html`<${KeyLink} revision=${revision} tableKey=${of.key} />`}</strong>`;

/** A key can have two items: what it held is dropped, and another table is renamed to it. */
export const idOf = (item) => `${keyPath(item.key.elements)} ${item.change}`;

export function Diff({ title, from, to, parameters }) {
  const diff = useLoad(() => get("/api/diff", { from, to, renames: true, "page-token": parameters.page }), [from, to, parameters.page]);
  return html`<section id="diff">
    <h2>${title}</h2>
    <${Loaded} state=${diff}>${({ diffs, token }) => html`
      <ul class="rows">${diffs.map((item) => html`<li key=${idOf(item)}>
        <div class="grow"><${Name} of=${item} revision=${to} /> <${Kind} of=${item} /><${Facts} of=${item} /></div>
      </li>`)}</ul>
      ${!diffs.length && html`<p class="empty">No table differs.</p>`}
      <${Pager} name="page" next=${token} parameters=${parameters} />`}<//>
  </section>`;
}
