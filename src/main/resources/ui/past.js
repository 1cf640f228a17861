// A table's commits under all of its names, and what became of one that is gone.

import { html } from "./preact.js";
import { content, get, literal, NO_COMMIT, orIf, pinned, resolve, tree } from "./api.js";
import { useLoad } from "./live.js";
import { author, CommitLink, KeyLink, Loaded, Pager, plural, subject } from "./parts.js";
import { link } from "./route.js";
import { Time } from "./time.js";

const COMMITS_SHOWN = 10;
const COMMITS_SEARCHED = 1000;
const STRETCHES_SEARCHED = 20;
const CHANGES_SEARCHED = 1000;

/**
 * Looks through a stretch of the history at a time, since the table may not have changed in a long one.
 * Its id stays through renames. A drop has only the name.
 */
async function commitsOf(revision, path, id, size) {
  const { hash } = (await resolve(`${revision}~${COMMITS_SEARCHED}`).catch(orIf([404], null))) ?? { hash: NO_COMMIT };
  const { logEntries, hasMore } = await get(`${tree(revision)}/history`, {
    filter: `operations.exists(op, op.encodedKey == ${literal(path)}${id ? ` || op.content.id == ${literal(id)}` : ""})`,
    "limit-hash": hash === NO_COMMIT ? null : hash,
    "max-records": size,
  });
  const oldest = logEntries.at(-1);
  const next = hasMore || oldest?.commitMeta.hash === hash ? oldest.parentCommitHash : hash;
  return { commits: logEntries.map((entry) => entry.commitMeta), next: next === NO_COMMIT ? null : next };
}

export function Commits({ at, path, id, parameters }) {
  const revision = pinned(at, parameters.from);
  const log = useLoad(() => commitsOf(revision, path, id, COMMITS_SHOWN), [revision, id]);
  return html`<section id="commits">
    <h2>Commits</h2>
    <${Loaded} state=${log}>${({ commits, next }) => html`
      <ul class="rows">${commits.map((meta) => html`<li key=${meta.hash}>
        <div class="grow">${subject(meta)}<div class="quiet">${author(meta)} · <${Time} value=${meta.commitTime} /></div></div>
        <${CommitLink} name=${at.name} hash=${meta.hash} />
      </li>`)}</ul>
      ${!commits.length && html`<p class="empty">None${next && ` among these ${plural(COMMITS_SEARCHED, "commit")}`}.</p>`}
      <${Pager} name="from" next=${next} parameters=${parameters} label="Older" />`}<//>
  </section>`;
}

/** The last commit with that name has removed it. `before` is the state that still had it. */
async function fateOf(at, path) {
  for (let from = at.hash, left = STRETCHES_SEARCHED; from && left > 0; left--) {
    const { commits: [last], next } = await commitsOf(pinned(at, from), path, null, 1);
    if (last) {
      const before = pinned(at, last.parentCommitHashes[0]);
      const { id } = await content(before, path);
      const { diffs, hasMore } = await get(`${tree(before)}/diff/${encodeURIComponent(pinned(at, last.hash))}`, { "max-records": CHANGES_SEARCHED });
      return { last, before, id, renamed: diffs.find((diff) => diff.to?.id === id)?.key, unsure: hasMore };
    }
    from = next;
  }
  return null;
}

/** For a name that the commit `at` does not have. */
export function Fate({ at, path, parameters }) {
  const fate = useLoad(() => fateOf(at, path).catch(orIf([403, 404], null)), []);
  return html`<${Loaded} state=${fate}>${(found) => html`<div class="stack">
    <p class="notice" id="fate">${!found ? "There is no table or view of this name here." : html`
      ${found.renamed ? html`Renamed to <${KeyLink} revision=${parameters.ref} tableKey=${found.renamed} />` : found.unsure ? "Dropped or renamed" : "Dropped"}${" "}
      by ${author(found.last)} <${Time} value=${found.last.commitTime} />, in <${CommitLink} name=${at.name} hash=${found.last.hash} />.${" "}
      <a href=${link("table", { ref: found.before, key: path })}>Show it as it was</a>`}
    </p>
    <${Commits} at=${{ ...at, hash: found?.last.hash ?? at.hash }} path=${path} id=${found?.id} parameters=${parameters} />
  </div>`}<//>`;
}
