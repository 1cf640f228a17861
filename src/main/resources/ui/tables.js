// The namespaces, tables and views of a commit, and the search among them.

import { html } from "./preact.js";
import { ApiError, content, get, keyElements, keyPath, literal, orIf, pinned, tree } from "./api.js";
import { FirstTable } from "./connect.js";
import { useLoad } from "./live.js";
import { Filter, kindOf, Loaded, Pager, Tag } from "./parts.js";
import { link } from "./route.js";

const PAGE = 100;

/** The way down to a key. Its last element is the page's title. */
export const Path = ({ elements }) => html`<h2 class="path">
  ${elements.length ? html`<a href=${link("tables")}>Catalog</a>` : "Catalog"}
  ${elements.map((name, i) => html`<span class="quiet"> / </span>${
    i < elements.length - 1 ? html`<a href=${link("tables", { in: keyPath(elements.slice(0, i + 1)) })}>${name}</a>` : name}`)}
</h2>`;

async function search(revision, { in: namespace, q, page }) {
  const pattern = `(?iu)${q.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`;
  const found = await get(`${tree(revision)}/entries`, {
    filter: `entry.key.matches(${literal(pattern)})`, "prefix-key": namespace, "page-token": page, "max-records": PAGE,
  });
  return { entries: found.entries, next: found.token, searched: true };
}

async function list(revision, parameters) {
  const { in: namespace, q, page } = parameters;
  const found = await (q ? search(revision, parameters) : get("/api/children", { revision, namespace, first: page, "max-records": PAGE }));
  if (namespace && !found.entries.length) {
    const own = await content(revision, namespace).catch(orIf([404], null)).catch(orIf([403], { type: "NAMESPACE" }));
    if (own?.type !== "NAMESPACE") throw new ApiError(404, `There is no namespace ${keyElements(namespace).join(".")} here.`);
  }
  return found;
}

export function Tables({ at, parameters }) {
  const { in: namespace, q, page } = parameters;
  const revision = pinned(at);
  const listing = useLoad(() => list(revision, parameters), [revision, q, page]);
  const empty = listing.current && !listing.data.entries.length && !namespace && !q && !page;
  return html`<section>
      <div class="bar">
        <${Path} elements=${keyElements(namespace)} />
        <${Filter} name="q" label="Search by name" parameters=${parameters} resets="page" />
      </div>
      <${Loaded} state=${listing}>${({ entries, next, searched }) => html`
        <ul class="rows" id="entries">
          ${entries.map(({ name: { elements }, type }) => {
            const path = keyPath(elements);
            return html`<li key=${path}>
              <a class="grow" href=${type === "NAMESPACE" ? link("tables", { in: path }) : link("table", { key: path })}>${searched ? elements.join(".") : elements.at(-1)}</a>
              <${Tag} tone=${type === "NAMESPACE" ? "" : "accent"}>${kindOf(type)}<//>
            </li>`;
          })}
        </ul>
        ${!entries.length && html`<p class="empty">${searched ? "No name matches." : "There is nothing here yet, or nothing that you may see."}</p>`}
        <${Pager} name="page" next=${next} parameters=${parameters} />`}<//>
    </section>
    ${empty && at.type === "BRANCH" && html`<${FirstTable} at=${at} />`}`;
}
