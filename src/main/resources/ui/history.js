// A ref's commits as a graph, with those that its merges brought.

import { html, useRef } from "./preact.js";
import { get, keyName, orIf, pinned, tree } from "./api.js";
import { GraphRow, layOut } from "./graph.js";
import { useLoad } from "./live.js";
import { author, CommitLink, Loaded, Pager, subject, Tag } from "./parts.js";
import { link } from "./route.js";
import { Time } from "./time.js";

const PAGE = 30;
const COMMITS_PER_MERGE = 8;
const KEYS_PER_COMMIT = 4;

async function log(revision, size) {
  const { logEntries, hasMore } = await get(`${tree(revision)}/history`, { "max-records": size });
  return { commits: logEntries.map((entry) => entry.commitMeta), next: hasMore ? logEntries.at(-1).parentCommitHash : null };
}

/** `earlier` holds the merged commits of the last call, which cannot have changed. */
async function page(revision, earlier) {
  const { commits, next } = await log(revision, PAGE);
  const sources = commits.map((meta) => meta.parentCommitHashes[1]).filter(Boolean);
  const merged = new Map(await Promise.all(sources.map(async (hash) =>
    [hash, earlier.current.get(hash) ?? (await log(`@${hash}`, COMMITS_PER_MERGE).catch(orIf([403, 404], { commits: [] }))).commits])));
  earlier.current = merged;
  const placed = new Set(commits.map((meta) => meta.hash));
  // An older commit might be one of the ref's own, on a later page.
  const isNew = (meta) => !placed.has(meta.hash) && (!next || new Date(meta.commitTime) > new Date(commits.at(-1).commitTime));
  const rows = [];
  for (const meta of commits.toReversed()) {
    const side = merged.get(meta.parentCommitHashes[1]) ?? [];
    const own = side.slice(0, [...side, null].findIndex((each) => !each || !isNew(each)));
    own.forEach((each) => placed.add(each.hash));
    rows.unshift(meta, ...own.map((each) => ({ ...each, merged: true })));
  }
  return { ...layOut(rows, Boolean(next)), next };
}

export function History({ at, parameters }) {
  const revision = pinned(at, parameters.from);
  const earlier = useRef(new Map());
  const graph = useLoad(() => page(revision, earlier), [revision]);
  return html`<section>
    <h2>History</h2>
    <${Loaded} state=${graph}>${({ rows, width, next }) => html`
      <ul class="rows" id="history">${rows.map((row) => {
        const name = row.meta.merged ? "" : at.name;
        return html`<li key=${row.meta.hash}>
          <${GraphRow} row=${row} width=${width} />
          <div class="grow">
            <a class="subject" href=${link("commit", { ref: name, hash: row.meta.hash })}>${subject(row.meta)}</a>
            <div class="quiet">${author(row.meta)} · <${Time} value=${row.meta.commitTime} /> <${ChangedKeys} name=${name} meta=${row.meta} /></div>
          </div>
          <${CommitLink} name=${name} hash=${row.meta.hash} />
        </li>`;
      })}</ul>
      ${!rows.length && html`<p class="empty">There is no commit yet.</p>`}
      <${Pager} name="from" next=${next} parameters=${parameters} label="Older" />`}<//>
  </section>`;
}

/** The first few. The log would give all, and a commit may have thousands. */
function ChangedKeys({ name, meta }) {
  const [from, to] = [meta.parentCommitHashes[0], meta.hash].map((hash) => pinned({ name, hash }));
  const { data } = useLoad(() => get(`${tree(from)}/diff/${encodeURIComponent(to)}`, { "max-records": KEYS_PER_COMMIT }), []);
  return data && html`${data.diffs.map((diff) => html`<${Tag} tone=${diff.to ? "" : "bad"}>${keyName(diff.key)}<//> `)}${data.hasMore && "and more"}`;
}
