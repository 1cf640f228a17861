// Shows the status document: a verdict, the charts and the nodes.

import { charts } from "./charts.js";
import { byId, element, update } from "./dom.js";
import { bytes, duration, sum } from "./format.js";
import { showTraffic } from "./traffic.js";

const STATES = {
  CACHING: ["good", "Caching"],
  NOT_CACHING: ["warning", "Not caching"],
  CACHE_OFF: ["", "Ref cache off"],
  UNREACHABLE: ["bad", "Unreachable"],
};

export function showCluster(status) {
  const reporting = status.nodes.filter((node) => node.report);
  const isOfLostNode = (problem) => status.lostNodes.some((lost) => problem.startsWith(`${lost.address}: `));
  const problems = reporting.flatMap((node) =>
    node.report.problems.filter((problem) => !isOfLostNode(problem)).map((problem) => `${name(node)} cannot reach ${problem}`));
  const histories = reporting.map((node) => ({ history: node.report.history, ageMillis: 0 }));
  showVerdict(...verdict(status, problems));
  update(byId("updated"), `Updated at ${new Date().toLocaleTimeString()}`);
  update(byId("charts"), ...charts([...histories, ...status.pastHistories], status.sampleMillis));
  update(byId("nodes"), ...status.lostNodes.map(lostRow), ...status.nodes.map(memberRow));
  showTraffic(status.reads);
  const withDatabase = reporting.filter((node) => node.report.databaseProblem).map((node) => `${name(node)}: ${node.report.databaseProblem}`);
  update(byId("problems"), ...[...withDatabase, ...problems].map((problem) => element("li", "", problem)));
  document.querySelector("main").className = "";
}

export function showSilence(reason = "This node does not answer") {
  showVerdict("bad", reason);
  document.querySelector("main").className = "outdated";
}

function showVerdict(tone, text) {
  byId("verdict").className = tone;
  update(byId("verdict"), text);
  document.title = `${text} · Refcache`;
}

/** The worst thing that is true. */
function verdict({ nodes, lostNodes, lostNodesKnown }, problems) {
  const share = (found, total, singular, plural) => {
    if (found === 0) return null;
    if (total === 1) return `The node ${singular}`;
    if (found === total) return `All ${found} nodes ${plural}`;
    return `${found} of ${total} nodes ${found === 1 ? singular : plural}`;
  };
  const some = (test, singular, plural = singular) => share(nodes.filter(test).length, nodes.length, singular, plural);
  const inState = (state) => (node) => node.state === state;
  const lost = lostNodes.length;
  const startedSince = (gone) => nodes.filter((node) => node.report && node.report.uptimeSeconds * 1000 < gone.silentMillis).length;
  // The latest loss comes first, and each needs a new node of its own.
  const madeUpFor = lostNodes.every((gone, index) => startedSince(gone) > index);
  return [
    ["bad", some((node) => node.report?.databaseUp === false, "cannot use the database")],
    ["bad", !madeUpFor && share(lost, lost + nodes.length, "is lost", "are lost")],
    ["bad", some(inState("UNREACHABLE"), "is unreachable", "are unreachable")],
    ["warning", lost > 0 && (lost === 1 ? "1 node is lost; another has started since" : `${lost} nodes are lost; others have started since`)],
    ["warning", some(inState("NOT_CACHING"), "is not caching", "are not caching")],
    ["warning", problems.length > 0 && "A peer or service name cannot be reached"],
    ["warning", !lostNodesKnown && "This node cannot look up lost nodes"],
    ["good", some(inState("CACHING"), "is caching", "are caching")],
    ["", "The ref cache is off"],
  ].find(([, text]) => text);
}

const name = (node) => node.address ?? `node ${node.id.slice(0, 8)}`;

function lostRow(node) {
  const silence = duration(node.silentMillis - (node.silentMillis % 1000), 2);
  const when = `Last seen ${silence} ago, at ${new Date(node.lastSeen).toLocaleTimeString()}`;
  return row(node, "bad", "Lost", "", [explanation(element("div", "", sentence(node.reason)), element("div", "quiet", when))]);
}

function memberRow(node) {
  const [tone, label] = STATES[node.state] ?? ["", node.state];
  if (!node.report) return row(node, tone, label, "", [explanation(node.reason)]);
  return row(node, tone, label, node.state === "CACHE_OFF" ? "" : node.reason, figures(node.report));
}

function row(node, tone, label, reason, cells) {
  const made = element("tr", tone === "bad" ? "failing" : "",
    element("td", "", element("div", "address", name(node)), element("div", "quiet", node.self ? "serves this page" : "")),
    element("td", "", element("div", `state ${tone}`, label), element("div", "reason", reason)),
    ...cells);
  return Object.assign(made, { id: `node-${node.id}` });
}

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

const explanation = (...children) => Object.assign(element("td", "text", ...children), { colSpan: 5 });

function figures(report) {
  const used = sum(report.caches, (cache) => cache.bytes);
  const capacity = sum(report.caches, (cache) => cache.capacityBytes);
  const parts = report.caches.map((cache) => `${cache.name} ${bytes(cache.bytes)}`).join(", ");
  const lease = report.leaseRemainingMillis;
  const ttl = (millis) => (millis ? duration(millis) : "off");
  return [
    cell("Lease left", "", bar(lease, report.leaseTermMillis), `${(lease / 1000).toFixed(1)} of ${duration(report.leaseTermMillis)}`),
    cell("Cache memory", "", bar(used, capacity), `${bytes(used)} of ${bytes(capacity)}`, element("div", "quiet text", parts)),
    cell("Ref TTL", "number", ttl(report.refTtlMillis)),
    cell("Negative TTL", "number", ttl(report.negativeTtlMillis)),
    cell("Up for", "number", duration(report.uptimeSeconds * 1000, 2)),
  ];
}

/** The label stands in for the table's head on a narrow screen. */
function cell(label, className, ...children) {
  const made = element("td", className, ...children);
  made.dataset.label = label;
  return made;
}

const bar = (part, whole) => Object.assign(element("progress", "bar"), { value: whole ? part / whole : 0, ariaHidden: true });
