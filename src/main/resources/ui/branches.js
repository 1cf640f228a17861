// Branches and tags: their distance from the default branch, their last use, and their life cycle.

import { html, useRef } from "./preact.js";
import { ApiError, change, get, pinned, query, resolve, tree } from "./api.js";
import { useLoad, useVersion } from "./live.js";
import { Action, CommitLink, Filter, Loaded, Pager, plural, subject, Tag } from "./parts.js";
import { go, link } from "./route.js";
import { Time } from "./time.js";

const PAGE = 30;
const LISTS = { branch: "Branches", tag: "Tags", deleted: "Deleted" };

/** The server counts no further than 1,000. */
const distance = (commits) => (commits == null ? "" : commits >= 1000 ? "999+" : commits);

export function CreateRef({ type, start, tone }) {
  const noun = type.toLowerCase();
  const run = async ({ name, from }) => {
    await change("POST", `/api/v2/trees?${query({ name: name.trim(), type })}`, await resolve(from.trim()));
    go(link("branches", { list: noun, q: name.trim() }));
  };
  return html`<${Action} label="New ${noun}" tone=${tone} title="New ${noun}" confirm="Create" run=${run}>
    <label>Name <input name="name" required autocomplete="off" autocapitalize="none" /></label>
    <label>From <input name="from" defaultValue=${start} placeholder="the default branch" autocomplete="off" autocapitalize="none" /></label>
  <//>`;
}

export function DeleteRef({ of, base, then }) {
  const noun = of.type.toLowerCase();
  const run = async () => {
    await change("DELETE", tree(pinned(of)));
    then?.();
  };
  return html`<${Action} label="Delete" tone="danger" title="Delete the ${noun} ${of.name}?" confirm="Delete" run=${run}>
    <${Unmerged} of=${of} base=${base} />
    <p>You can restore it under “Deleted”, until a cleanup has removed its commits.</p>
  <//>`;
}

/** A merged branch can still be alone in holding data, which its count of commits does not show. */
function Unmerged({ of, base }) {
  const ahead = of.ahead > 0;
  const { data, error } = useLoad(async () => (ahead ? null : get("/api/review", { source: pinned(of), target: base, "max-records": 1 })), []);
  const warning = ahead ? `It has ${of.ahead >= 1000 ? "many commits" : plural(of.ahead, "commit")} that ${base} lacks.`
    : error ? `It may hold data that ${base ?? "the default branch"} lacks. ${error.message}`
    : data?.keptAll === false && `It may be alone in holding some data: ${base ?? "the default branch"} ${data.merged ? "has left out, undone or dropped" : "lacks"} some of its changes.`;
  return html`<p class="warning" hidden=${!warning}>${warning}</p>`;
}

export function Branches({ parameters }) {
  const list = Object.hasOwn(LISTS, parameters.list) ? parameters.list : "branch";
  return html`<section>
    <div class="bar">
      <nav class="tabs small" aria-label="Kinds of refs">
        ${Object.entries(LISTS).map(([name, label]) => html`<a href=${link("branches", { list: name })} aria-current=${name === list ? "page" : null}>${label}</a>`)}
      </nav>
      <div class="buttons">
        ${list !== "deleted" && html`<${Filter} name="q" label="Name begins with" parameters=${parameters} resets="page" />`}
        <${CreateRef} type=${list === "tag" ? "TAG" : "BRANCH"} start=${parameters.ref} tone="primary" />
      </div>
    </div>
    <${list === "deleted" ? Deleted : Refs} key=${list} type=${list} parameters=${parameters} />
  </section>`;
}

function Refs({ type, parameters }) {
  const { q, page } = parameters;
  const listing = useLoad(() => get("/api/refs", { type, prefix: q, after: page, "max-records": PAGE }), [q, page, useVersion()]);
  return html`<${Loaded} state=${listing}>${({ refs, base, hasMore }) => html`
    <ul class="rows" id="refs">${refs.map((ref) => html`<li key=${ref.name} class="wraps">
      <div class="grow">
        <a href=${link("tables", { ref: ref.name })}><strong>${ref.name}</strong></a>${" "}
        ${ref.name === base && html`<${Tag} tone="accent">default<//>`}
        <div class="quiet line">${ref.head ? html`<${Time} value=${ref.head.commitTime} /> · ${subject(ref.head)}` : "No commit to show"}</div>
      </div>
      <span class="cell">${ref.name !== base && ref.ahead != null && html`
        <span class=${ref.ahead ? "good" : "quiet"}>${distance(ref.ahead)} ahead</span> <span class="quiet">· ${distance(ref.behind)} behind</span>`}</span>
      <${LastUse} of=${ref} />
      <div class="buttons cell">${ref.name !== base && html`
        <a class="button" href=${link("review", { source: ref.name })}>Review</a>
        <${DeleteRef} of=${ref} base=${base} />`}</div>
    </li>`)}</ul>
    ${!refs.length && html`<p class="empty">There are none${q && " with such a name"}.</p>`}
    <${Pager} name="page" next=${hasMore && refs.at(-1).name} parameters=${parameters} />`}<//>`;
}

function LastUse({ of }) {
  const { data } = useLoad(() => get(`/api/usage/refs/${encodeURIComponent(of.name)}`), [of.hash]);
  const last = data && [data.lastRead, data.lastCommit].filter(Boolean).sort().at(-1);
  return html`<span class="quiet cell">${data && (last ? html`used <${Time} value=${last} />` : "never used")}</span>`;
}

/** `known` holds what followed each deletion, until a ref is created or restored. */
async function deletions(cursor, known) {
  const changes = (filters) => get("/api/changes", { "max-records": 1, ...filters });
  const [page, latest] = await Promise.all([
    changes({ type: "delete", order: "newest", cursor, "max-records": PAGE }),
    changes({ type: "create,restore", order: "newest" }),
  ]);
  const state = latest.changes[0]?.cursor;
  if (known.current.state !== state) known.current = { state, next: new Map() };
  const { next } = known.current;
  await Promise.all(page.changes.filter((gone) => !next.has(gone.cursor)).map(async (gone) =>
    next.set(gone.cursor, (await changes({ ref: gone.ref, type: "create,restore", cursor: gone.cursor })).changes[0]?.newHash)));
  return { ...page, changes: page.changes.filter((gone) => next.get(gone.cursor) !== gone.oldHash) };
}

function Deleted({ parameters }) {
  const known = useRef({ next: new Map() });
  const record = useLoad(() => deletions(parameters.page, known), [parameters.page, useVersion()]);
  return html`<${Loaded} state=${record}>${({ changes, cursor, hasMore }) => html`
    <ul class="rows" id="deleted">${changes.map((gone) => html`<li key=${gone.cursor} class="wraps">
      <div class="grow">
        <strong>${gone.ref}</strong> <${Tag}>${gone.refType.toLowerCase()}<//>
        <div class="quiet">deleted <${Time} value=${gone.time} />${gone.caller && ` by ${gone.caller}`}</div>
      </div>
      <${CommitLink} name="" hash=${gone.oldHash} />
      <${Action} label="Restore" title="Restore ${gone.ref}?" confirm="Restore" run=${() => restore(gone)}><p>It will point to ${gone.oldHash.slice(0, 10)} again.</p><//>
    </li>`)}</ul>
    ${!changes.length && html`<p class="empty">${hasMore ? "These were all restored." : "There is none to restore."}</p>`}
    <${Pager} name="page" next=${hasMore && cursor} parameters=${parameters} label="Older" />`}<//>`;
}

/** The route for restoring undoes a name's latest change, so it suits only the row of that one. */
async function restore({ ref, refType, oldHash, cursor }) {
  const [latest] = (await get("/api/changes", { ref, order: "newest", "max-records": 1 })).changes;
  if (latest?.cursor === cursor) {
    const { tip } = await change("POST", "/api/refs/restore", { name: ref });
    if (tip !== oldHash) throw new ApiError(409, `${ref} has changed meanwhile, and that change was undone instead. It is now at ${tip.slice(0, 10)}.`);
  } else {
    await change("POST", `/api/v2/trees?${query({ name: ref, type: refType })}`, { type: "DETACHED", hash: oldHash });
  }
  go(link("branches", { list: refType.toLowerCase(), q: ref }));
}
