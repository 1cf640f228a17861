// How tables differ between two commits, in rows and columns.

import { html } from "./preact.js";
import { get, keyName, keyPath } from "./api.js";
import { count } from "./format.js";
import { useLoad } from "./live.js";
import { KeyLink, kindOf, Loaded, Pager, plural, Tag } from "./parts.js";

const TONES = { ADDED: "good", REMOVED: "bad", CHANGED: "accent" };

const number = (value) => (value == null ? "?" : count(value));

const Count = ({ noun, of }) => (of.added !== 0 || of.removed !== 0) && html`<li>
  <span class="good">+${number(of.added)}</span> <span class="bad">−${number(of.removed)}</span> ${noun}${" "}
  <span class="quiet">(${number(of.from)} → ${number(of.to)})</span>
</li>`;

const TableChanges = ({ table }) => html`<ul class="facts">
  <${Count} noun="rows" of=${table.rows} />
  <${Count} noun="files" of=${table.files} />
  ${table.equalityDeletes > 0 && html`<li>${plural(table.equalityDeletes, "delete")} by key, whose rows are not counted</li>`}
  ${table.columns.map(({ from, to }) => html`<li>
    column <code class=${!from ? "good" : !to ? "bad" : ""}>${!from ? `+ ${to}` : !to ? `− ${from}` : `${from} → ${to}`}</code>
  </li>`)}
  ${table.partitioningChanged && html`<li>new partitioning</li>`}
  ${table.properties.map((name) => html`<li>property <code>${name}</code></li>`)}
</ul>`;

/** `beside` adds to each item. */
export function Diff({ title, from, to, sinceFork, parameters, beside }) {
  const diff = useLoad(() => get("/api/diff", { from, to, "since-fork": sinceFork, "page-token": parameters.page }), [from, to, parameters.page]);
  return html`<section id="diff">
    <h2>${title}</h2>
    <${Loaded} state=${diff}>${({ diffs, token }) => html`
      <ul class="rows">${diffs.map((item) => html`<li key=${keyPath(item.key.elements)} class="wraps">
        <div class="grow">
          <strong>${item.change === "REMOVED" ? keyName(item.key) : html`<${KeyLink} revision=${to} tableKey=${item.key} />`}</strong>${" "}
          <${Tag} tone=${TONES[item.change]}>${kindOf(item.type)} ${item.change.toLowerCase()}<//>
          ${item.table && html`<${TableChanges} table=${item.table} />`}
          ${item.problem && html`<p class="quiet">${item.problem}</p>`}
        </div>
        ${beside?.(item)}
      </li>`)}</ul>
      ${!diffs.length && html`<p class="empty">No table differs.</p>`}
      <${Pager} name="page" next=${token} parameters=${parameters} />`}<//>
  </section>`;
}
