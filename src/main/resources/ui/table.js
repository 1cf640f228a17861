// One table or view: what it holds, how it grew, who changed it, and its use.

import { html } from "./preact.js";
import { content, get, keyElements, literal, orIf, pinned, resolve, tree } from "./api.js";
import { bytes, count } from "./format.js";
import { useLoad } from "./live.js";
import { author, Code, CommitLink, kindOf, Loaded, Pager, Pairs, plural, Problem, subject, Tag, Time } from "./parts.js";
import { link } from "./route.js";
import { Snapshots } from "./snapshots.js";
import { Path } from "./tables.js";

const COMMITS_SHOWN = 10;
const COMMITS_SEARCHED = 1000;
const ICEBERG_ROUTES = { ICEBERG_TABLE: "tables", ICEBERG_VIEW: "views" };

export function Table({ at, parameters }) {
  const path = parameters.key ?? "";
  const pointer = useLoad(() => content(pinned(at), path), [at.hash]);
  return html`
    <div class="bar title"><${Path} elements=${keyElements(path)} />${pointer.data && html`<${Tag} tone="accent">${kindOf(pointer.data.type)}<//>`}</div>
    <${Loaded} state=${pointer}>${(found) => html`
      ${found.type === "NAMESPACE" && html`<p><a href=${link("tables", { in: path })}>Show what is in it</a></p>`}
      ${found.type in ICEBERG_ROUTES
        ? html`<${Metadata} at=${at} path=${path} pointer=${found} />`
        : html`<section><${Code} title="Content" text=${JSON.stringify(found, null, 2)} /></section>`}
      <div class="columns">
        <${Commits} at=${at} path=${path} parameters=${parameters} />
        <${Use} at=${at} path=${path} version=${found.metadataLocation} />
      </div>`}<//>`;
}

function Metadata({ at, path, pointer }) {
  const loaded = useLoad(() => {
    const elements = keyElements(path).map(encodeURIComponent);
    return get(`/iceberg/v1/${encodeURIComponent(pinned(at))}/namespaces/${elements.slice(0, -1).join("%1F")}/${ICEBERG_ROUTES[pointer.type]}/${elements.at(-1)}`);
  }, [pointer.metadataLocation]);
  const metadata = loaded.data?.metadata;
  if (!metadata) {
    return loaded.error
      ? html`<${Problem} error=${loaded.error} retry=${loaded.retry} /><${Pairs} title="Files" pairs=${[["Metadata", pointer.metadataLocation]]} />`
      : html`<p class="empty">Loading…</p>`;
  }
  const version = metadata.versions?.find((each) => each["version-id"] === metadata["current-version-id"]);
  const schema = metadata.schemas.find((each) => each["schema-id"] === (version?.["schema-id"] ?? metadata["current-schema-id"]));
  return html`
    <${Problem} error=${loaded.error} retry=${loaded.retry} />
    ${version
      ? version.representations.map((each) => html`<section><${Code} title="SQL (${each.dialect})" text=${each.sql} /></section>`)
      : html`<${Figures} metadata=${metadata} /><${Snapshots} metadata=${metadata} />`}
    <div class="columns">
      <${Schema} schema=${schema} />
      <div class="stack">
        <${Pairs} title="Layout" pairs=${layout(metadata, schema)} />
        <${Pairs} title="Properties" pairs=${Object.entries(metadata.properties ?? {}).sort()} />
      </div>
    </div>`;
}

function Figures({ metadata }) {
  const snapshot = metadata.snapshots?.find((each) => each["snapshot-id"] === metadata["current-snapshot-id"]);
  const total = (name) => (snapshot ? Number(snapshot.summary?.[`total-${name}`] ?? NaN) : 0);
  const figures = [
    [total("equality-deletes") ? "Rows, at most" : "Rows", total("records") - (total("position-deletes") || 0), count],
    ["Size", total("files-size"), bytes],
    ["Data files", total("data-files"), count],
    ["Snapshots", metadata.snapshots?.length ?? 0, count],
  ];
  return html`<div class="figures">
    ${figures.map(([name, value, format]) => html`<section><h3 class="quiet">${name}</h3><p class="figure">${Number.isNaN(value) ? "unknown" : format(value)}</p></section>`)}
  </div>`;
}

function typeName(type) {
  if (type.type === "list") return `list<${typeName(type.element)}>`;
  if (type.type === "map") return `map<${typeName(type.key)}, ${typeName(type.value)}>`;
  return type.type ?? type;
}

/** With the fields of structs, at any depth, under their full names. */
function columns(type, prefix = "") {
  if (type.type === "list") return columns(type.element, prefix);
  if (type.type === "map") return [...columns(type.key, `${prefix}key.`), ...columns(type.value, prefix)];
  return (type.fields ?? []).flatMap((field) => [{ ...field, name: prefix + field.name }, ...columns(field.type, `${prefix}${field.name}.`)]);
}

const Schema = ({ schema }) => html`<section id="schema">
  <h2>Schema</h2>
  <table>
    <thead><tr><th>Column</th><th>Type</th><th>Required</th></tr></thead>
    <tbody>${columns(schema).map((column) => html`<tr key=${column.id}>
      <td class="text">${column.name}${column.doc && html`<div class="quiet">${column.doc}</div>`}</td>
      <td class="text"><code>${typeName(column.type)}</code></td>
      <td>${column.required ? "yes" : ""}</td>
    </tr>`)}</tbody>
  </table>
</section>`;

function layout(metadata, schema) {
  const names = new Map(columns(schema).map((column) => [column.id, column.name]));
  const term = (field) => (field.transform === "identity" ? names.get(field["source-id"]) : `${field.transform}(${names.get(field["source-id"])})`);
  const spec = metadata["partition-specs"]?.find((each) => each["spec-id"] === metadata["default-spec-id"]);
  const order = metadata["sort-orders"]?.find((each) => each["order-id"] === metadata["default-sort-order-id"]);
  return [
    spec && ["Partitioned by", spec.fields.filter((field) => field.transform !== "void").map(term).join(", ") || "nothing"],
    order?.fields.length && ["Sorted by", order.fields.map((field) => `${term(field)} ${field.direction}`).join(", ")],
    ["Format", metadata["format-version"]],
    ["Location", metadata.location],
  ].filter(Boolean);
}

/** Looks through a stretch of the history at a time, since the table may not have changed in a long one. */
async function commitsOf(revision, path) {
  const last = await resolve(`${revision}~${COMMITS_SEARCHED}`).catch(orIf([404], null));
  const { logEntries, hasMore } = await get(`${tree(revision)}/history`, {
    filter: `operations.exists(op, op.encodedKey == ${literal(path)})`, "limit-hash": last?.hash, "max-records": COMMITS_SHOWN,
  });
  const next = hasMore || (last && logEntries.at(-1)?.commitMeta.hash === last.hash) ? logEntries.at(-1).parentCommitHash : last?.hash;
  return { commits: logEntries.map((entry) => entry.commitMeta), next };
}

function Commits({ at, path, parameters }) {
  const revision = pinned(at, parameters.from);
  const log = useLoad(() => commitsOf(revision, path), [revision]);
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

function Use({ at, path, version }) {
  // A server that counts nothing has no such route.
  const { data } = useLoad(() => get(`/api/usage/tables/${encodeURIComponent(path)}`, { ref: at.name }), [version]);
  return data && html`<${Pairs} title="Use, on all branches" pairs=${[
    ["Reads", html`${count(data.reads)}, the last <${Time} value=${data.lastRead} />`],
    ["Commits", html`${count(data.commits)}, the last <${Time} value=${data.lastCommit} />`],
    data.callers?.length && ["Callers this week", data.callers.map((caller) => `${caller.name} (${count(caller.requests)})`).join(", ")],
  ].filter(Boolean)} />`;
}
