// The record of who moved which ref.

import { html } from "./preact.js";
import { get, keyName, orIf } from "./api.js";
import { useLoad, useVersion } from "./live.js";
import { CommitLink, Filter, Loaded, Pager, Tag } from "./parts.js";
import { link } from "./route.js";
import { Time } from "./time.js";

const PAGE = 30;
const KEYS_SHOWN = 4;
const VERBS = {
  CREATE: "created", COMMIT: "committed to", MERGE: "merged into", TRANSPLANT: "transplanted to", REVERT: "reverted a commit on",
  ASSIGN: "reset", DELETE: "deleted", RESTORE: "restored", IMPORT: "imported",
};

/** Each filter may be a part of a name. The whole name of a ref shows only that ref, however far back its changes are. */
async function load({ name, table, caller, page }) {
  const newest = (filters) => get("/api/changes", { order: "newest", "max-records": PAGE, ...filters });
  const whole = name && (await newest({ ref: name, "max-records": 1 }).catch(orIf([400, 403], null)))?.changes.length;
  return newest({ [whole ? "ref" : "ref-contains"]: name, "key-contains": table, "caller-contains": caller, cursor: page });
}

const AccessChange = ({ caller, description, time }) => html`<li class="wraps"><div class="grow">
  ${caller || "Someone with access to the database"}: <a href=${link("access")}>${description}</a>
  <div class="quiet"><${Time} value=${time} /></div>
</div></li>`;

export function Changes({ parameters }) {
  const { name, table, caller, page } = parameters;
  const record = useLoad(() => load(parameters), [name, table, caller, page, useVersion()]);
  return html`<section>
    <div class="bar">
      <h2>Changes of all branches and tags</h2>
      <div class="buttons">
        ${Object.entries({ name: "Branch or tag", table: "Table", caller: "User" }).map(([field, label]) =>
          html`<${Filter} name=${field} label=${label} parameters=${parameters} resets="page" />`)}
      </div>
    </div>
    <${Loaded} state=${record}>${({ changes, cursor, hasMore }) => html`
      <ul class="rows" id="changes">${changes.map((each) => each.type === "ACCESS" ? html`<${AccessChange} key=${each.cursor} ...${each} />` : html`<li key=${each.cursor} class="wraps">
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
