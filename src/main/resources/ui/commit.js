// One commit with its changes, and its revert.

import { html } from "./preact.js";
import { ApiError, change, get, locate, pinned, resolve, tree } from "./api.js";
import { CreateRef } from "./branches.js";
import { Diff } from "./diff.js";
import { useLoad, useVersion } from "./live.js";
import { Action, author, CommitLink, Loaded, subject } from "./parts.js";
import { go, link } from "./route.js";
import { Time } from "./time.js";

async function load({ ref = "", hash }) {
  const at = await locate(`${ref.split(/[@~^*]/)[0]}@${hash}`);
  const [entry] = (await get(`${tree(pinned(at))}/history`, { "max-records": 1 })).logEntries;
  if (!entry) throw new ApiError(404, "This is the state before the first commit.");
  return { at, meta: entry.commitMeta };
}

export function Commit({ parameters }) {
  const commit = useLoad(() => load(parameters), []);
  return html`<${Loaded} state=${commit}>${({ at, meta }) => {
    const [parent, ...merged] = meta.parentCommitHashes;
    const body = meta.message.split("\n").slice(1).join("\n").trim();
    return html`<section id="commit">
        <div class="bar">
          <h2 class="path">${subject(meta)}</h2>
          <div class="buttons">
            <a class="button" href=${link("tables", { ref: pinned(at) })}>Browse</a>
            <${CreateRef} type="BRANCH" start=${pinned(at)} />
            <${CreateRef} type="TAG" start=${pinned(at)} />
            ${at.type === "BRANCH" && html`<${Revert} at=${at} meta=${meta} />`}
          </div>
        </div>
        ${body && html`<pre class="message">${body}</pre>`}
        <p class="quiet text">
          ${author(meta)} · <${Time} value=${meta.commitTime} exact /> · commit <code>${meta.hash}</code> · parent <${CommitLink} name=${at.name} hash=${parent} />
          ${merged.map((hash) => html` · merged <${CommitLink} name="" hash=${hash} />`)}
        </p>
      </section>
      <${Diff} title="Changes" from=${pinned(at, parent)} to=${pinned(at)} parameters=${parameters} />`;
  }}<//>`;
}

function Revert({ at, meta }) {
  const tip = useLoad(() => resolve(at.name), [useVersion()]).data;
  const run = async ({ force }) => {
    const { wasApplied } = await change("POST", "/api/revert", { branch: at.name, hash: meta.hash, expectedHash: tip.hash, force: Boolean(force) });
    if (!wasApplied) throw new ApiError(409, "There is nothing to undo: the tables are already as they were before this commit.");
    go(link("history", { ref: at.name }));
  };
  return html`<${Action} label="Revert" tone="danger" disabled=${!tip} title="Revert this commit on ${at.name}?" confirm="Revert" run=${run}>
    <p>A new commit undoes “${subject(meta)}”. Later changes stay, or the revert is refused.</p>
    <label class="check"><input type="checkbox" name="force" /> Also undo all later changes to its tables.</label>
  <//>`;
}
