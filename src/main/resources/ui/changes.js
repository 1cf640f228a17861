// The record of who moved which ref.

import { html } from "./preact.js";
import { get, keyName } from "./api.js";
import { useLoad, useVersion } from "./live.js";
import { CommitLink, Filter, Loaded, Pager, Tag, Time } from "./parts.js";
import { link } from "./route.js";

const PAGE = 30;
const KEYS_SHOWN = 4;
const VERBS = {
  CREATE: "created", COMMIT: "committed to", MERGE: "merged into", TRANSPLANT: "transplanted to", REVERT: "reverted a commit on",
  ASSIGN: "reset", DELETE: "deleted", RESTORE: "restored", IMPORT: "imported",
};

export function Changes({ parameters }) {
  const { name, table, caller, page } = parameters;
  const record = useLoad(
    () => get("/api/changes", { ref: name, key: table, caller, cursor: page, order: "newest", "max-records": PAGE }),
    [name, table, caller, page, useVersion()]);
  return html`<section>
    <div class="bar">
      <h2>Changes of all branches and tags</h2>
      <div class="buttons">
        ${Object.entries({ name: "Branch or tag", table: "Table", caller: "User" }).map(([field, label]) =>
          html`<${Filter} name=${field} label=${label} parameters=${parameters} resets="page" />`)}
      </div>
    </div>
    <${Loaded} state=${record}>${({ changes, cursor, hasMore }) => html`
      <ul class="rows" id="changes">${changes.map((each) => html`<li key=${each.cursor} class="wraps">
        <div class="grow">
          ${each.caller || "Someone"} <span class=${["ASSIGN", "DELETE"].includes(each.type) ? "bad" : ""}>${VERBS[each.type] ?? each.type}</span>${" "}
          <a href=${link("history", { ref: each.ref })}>${each.ref}</a>${each.source && ` from ${each.source}`}
          <div class="quiet">
            <${Time} value=${each.time} /> ${each.keys.slice(0, KEYS_SHOWN).map((key) => html`<${Tag}>${keyName(key)}<//> `)}
            ${(each.moreKeys || each.keys.length > KEYS_SHOWN) && "and more"}
          </div>
        </div>
        <span class="quiet">
          ${each.oldHash && html`<${CommitLink} name=${each.newHash ? each.ref : ""} hash=${each.oldHash} />`}
          ${each.oldHash && each.newHash && " → "}
          ${each.newHash && html`<${CommitLink} name=${each.ref} hash=${each.newHash} />`}
        </span>
      </li>`)}</ul>
      ${!changes.length && html`<p class="empty">${hasMore ? "None among the latest changes." : "None is on record."}</p>`}
      <${Pager} name="page" next=${hasMore && cursor} parameters=${parameters} label="Older" />`}<//>
    ${record.error?.status === 410 && html`<${Pager} name="page" parameters=${parameters} />`}
  </section>`;
}
