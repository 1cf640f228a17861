// Who may do what: the caller's own rights, and the grants and keys that they may manage.

import { html } from "./preact.js";
import { get } from "./api.js";
import { useLoad, useVersion } from "./live.js";
import { Filter, Loaded, plural, Tag } from "./parts.js";
import { Time } from "./time.js";

const MOST_SHOWN = 200;
const VERBS = { read: "reads", write: "reads and writes", own: "owns" };

async function load() {
  const [me, listing] = await Promise.all([get("/api/access/whoami"), get("/api/access/grants")]);
  return { me, ...listing, keys: me.administrator ? (await get("/api/access/keys")).keys : [] };
}

const has = (text, part = "") => text.toLowerCase().includes(part.toLowerCase());

/** A grant on a namespace above the named one reaches it too. */
const reaches = (namespace, name = "") => namespace === "*" || has(namespace, name) || name.startsWith(`${namespace}.`);

const Roles = ({ roles }) => roles.map((role) => html`<${Tag}>${role}<//> `);

function Rows({ id, items, empty, children }) {
  return html`<ul class="rows" id=${id}>${items.slice(0, MOST_SHOWN).map((each) => html`<li class="wraps">${children(each)}</li>`)}</ul>
    <p class="empty" hidden=${items.length > 0 && items.length <= MOST_SHOWN}>
      ${items.length ? `And ${plural(items.length - MOST_SHOWN, "other")}. Use the filters to find one.` : empty}</p>`;
}

export function Access({ parameters }) {
  const state = useLoad(load, [useVersion()]);
  return html`<${Loaded} state=${state}>${({ me, grants, protectedBranches, ties, keys }) => html`<div class="stack">
    <section id="me">
      <h2>You are ${me.name}</h2>
      <p><${Roles} roles=${me.roles} />${me.administrator ? "You may manage all keys and grants."
        : !me.limited ? "Authorization is off, so you may do everything but manage keys and grants."
        : "Below are your grants, and those in the namespaces that you own."}
        ${me.rules && " The server's access rules may allow more than grants do."}</p>
    </section>
    <section>
      <div class="bar">
        <h2>Grants</h2>
        <div class="buttons">
          <${Filter} name="role" label="Role" parameters=${parameters} resets="page" />
          <${Filter} name="namespace" label="Namespace or table" parameters=${parameters} resets="page" />
        </div>
      </div>
      <${Rows} id="grants" empty="None. An administrator or an owner gives one with: refcache grant read NAMESPACE --to ROLE"
        items=${grants.filter((each) => has(each.role, parameters.role) && reaches(each.namespace, parameters.namespace))}>${(grant) => html`
        <div class="grow"><${Tag}>${grant.role}<//> ${VERBS[grant.level]} <strong>${grant.namespace === "*" ? "the whole catalog" : grant.namespace}</strong></div>
        <span class="quiet">${grant.branches === "*" ? "on all branches" : `on ${grant.branches}`}</span>`}<//>
    </section>
    <section hidden=${!protectedBranches.length && !ties.length}>
      <h2>Limits</h2>
      <ul class="rows" id="limits">
        ${protectedBranches.map((name) => html`<li>${name} changes only by merge.</li>`)}
        ${ties.map((tie) => html`<li>New tables of ${tie.namespace} go to the warehouse ${tie.warehouse}.</li>`)}
      </ul>
    </section>
    ${me.administrator && html`<section>
      <h2>Keys</h2>
      <${Rows} id="keys" empty="None." items=${keys.filter((key) => key.roles.some((role) => has(role, parameters.role)))}>${(key) => html`
        <div class="grow"><strong>${key.name}</strong> <${Roles} roles=${key.roles} /></div>
        <span class="quiet">
          ${key.lastUsedAt ? html`used <${Time} value=${key.lastUsedAt} />` : "never used"}
          ${key.expiresAt && `, ${Date.parse(key.expiresAt) < Date.now() ? "expired" : "expires"} on ${key.expiresAt.slice(0, 10)}`}
        </span>`}<//>
    </section>`}
  </div>`}<//>`;
}
