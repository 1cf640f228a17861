// One table or view: what it holds, how it grew, who changed it, and its use.

import { html } from "./preact.js";
import { content, get, keyElements, orIf, pinned } from "./api.js";
import { bytes, count } from "./format.js";
import { useLoad } from "./live.js";
import { Code, kindOf, Loaded, Pairs, Problem, Tag } from "./parts.js";
import { Commits, Fate } from "./past.js";
import { link } from "./route.js";
import { Snapshots } from "./snapshots.js";
import { Path } from "./tables.js";
import { Time } from "./time.js";

const ICEBERG_ROUTES = { ICEBERG_TABLE: "tables", ICEBERG_VIEW: "views" };

export function Table({ at, parameters }) {
  const path = parameters.key ?? "";
  const pointer = useLoad(() => content(pinned(at), path).catch(orIf([404], null)), [at.hash]);
  return html`
    <div class="bar title"><${Path} elements=${keyElements(path)} />${pointer.data && html`<${Tag} tone="accent">${kindOf(pointer.data.type)}<//>`}</div>
    <${Loaded} state=${pointer}>${(found) => html`<div class="stack" key=${found?.id}>
      <${found ? Present : Fate} at=${at} path=${path} pointer=${found} parameters=${parameters} />
    </div>`}<//>`;
}

const Present = ({ at, path, pointer, parameters }) => html`
  ${pointer.type === "NAMESPACE" && html`<p><a href=${link("tables", { in: path })}>Show what is in it</a></p>`}
  <div class="stack">${pointer.type in ICEBERG_ROUTES
    ? html`<${Metadata} at=${at} path=${path} pointer=${pointer} parameters=${parameters} />`
    : html`<section><${Code} title="Content" text=${JSON.stringify(pointer, null, 2)} /></section>`}</div>
  <div class="columns">
    <${Commits} at=${at} path=${path} id=${pointer.id} parameters=${parameters} />
    <${Use} at=${at} path=${path} version=${pointer.metadataLocation} />
  </div>`;

/** Gives `metadata`, or a `note` on why there is none to show. */
async function metadataOf(at, path, type) {
  const levels = keyElements(path);
  const name = levels.pop();
  const namespace = levels.join("\x1f");
  // A browser takes one or two dots in a URL for a folder.
  const isDots = (text) => /^\.\.?$/.test(text);
  if (/[@#]/.test(name) || isDots(namespace)) return { note: "Its name cannot be written in a URL of the Iceberg catalog, so only its location is shown." };
  const segments = [pinned(at), "namespaces", namespace, ICEBERG_ROUTES[type], isDots(name) ? `${name}#${at.hash}` : name];
  // A snapshot's id is too large for a number.
  const keepDigits = (field, value, found) => (field.endsWith("snapshot-id") && typeof value === "number" ? found.source : value);
  try {
    return await get(`/iceberg/v1/${segments.map(encodeURIComponent).join("/")}`, {}, keepDigits);
  } catch (error) {
    if (!/nessie\.catalog\.warehouses|^The location /.test(error.message)) throw error;
    return { note: "Its files are outside this server's warehouses, so only its location is shown." };
  }
}

function Metadata({ at, path, pointer, parameters }) {
  const loaded = useLoad(() => metadataOf(at, path, pointer.type), [pointer]);
  const { metadata, note } = loaded.data ?? {};
  return html`
    <${Problem} error=${loaded.error} retry=${loaded.retry} />
    ${metadata
      ? html`<${Details} metadata=${metadata} parameters=${parameters} />`
      : note || loaded.error
        ? html`<div class="stack">${note && html`<p class="notice">${note}</p>`}<${Pairs} title="Files" pairs=${[["Metadata", pointer.metadataLocation]]} /></div>`
        : html`<p class="empty">Loading…</p>`}`;
}

function Details({ metadata, parameters }) {
  const version = metadata.versions?.find((each) => each["version-id"] === metadata["current-version-id"]);
  const schema = metadata.schemas.find((each) => each["schema-id"] === (version?.["schema-id"] ?? metadata["current-schema-id"]));
  return html`
    <div class="stack">${version
      ? version.representations.map((each) => html`<section><${Code} title="SQL (${each.dialect})" text=${each.sql} /></section>`)
      : html`<${Figures} metadata=${metadata} /><${Snapshots} metadata=${metadata} parameters=${parameters} />`}</div>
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

function Use({ at, path, version }) {
  // A server that counts nothing has no such route.
  const { data } = useLoad(() => get(`/api/usage/tables/${encodeURIComponent(path)}`, { ref: at.name }), [version]);
  return data && html`<${Pairs} title="Use, on all branches" pairs=${[
    ["Reads", html`${count(data.reads)}, the last <${Time} value=${data.lastRead} />`],
    ["Commits", html`${count(data.commits)}, the last <${Time} value=${data.lastCommit} />`],
    data.callers?.length && ["Callers this week", data.callers.map((caller) => `${caller.name} (${count(caller.requests)})`).join(", ")],
  ].filter(Boolean)} />`;
}
