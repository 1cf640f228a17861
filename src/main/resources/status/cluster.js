// Shows the status document: a verdict, the charts and the nodes.

import { charts } from "./charts.js";
import { byId, bytes, duration, element, sum } from "./format.js";

const STATES = {
  CACHING: ["good", "Caching"],
  NOT_CACHING: ["warning", "Not caching"],
  CACHE_OFF: ["", "Ref cache off"],
  UNREACHABLE: ["bad", "Unreachable"],
};

export function showCluster(status) {
  const reporting = status.nodes.filter((node) => node.report);
  const problems = reporting.flatMap((node) =>
    node.report.problems.map((problem) => `${name(node)} cannot reach ${problem}`));
  showVerdict(...verdict(status.nodes, problems));
  byId("updated").textContent = `Updated at ${new Date().toLocaleTimeString()}`;
  byId("charts").replaceChildren(...charts(reporting.map((node) => node.report.history), status.sampleMillis));
  byId("nodes").replaceChildren(...status.nodes.map(row));
  byId("problems").replaceChildren(...problems.map((problem) => element("li", "", problem)));
  document.querySelector("main").className = "";
}

export function showSilence() {
  showVerdict("bad", "This node does not answer");
  document.querySelector("main").className = "outdated";
}

function showVerdict(tone, text) {
  byId("verdict").className = tone;
  // A screen reader would announce every assignment.
  if (byId("verdict").textContent !== text) byId("verdict").textContent = text;
  document.title = `${text} · Refcache`;
}

/** The worst thing that is true. */
function verdict(nodes, problems) {
  const some = (test, singular, plural) => {
    const found = nodes.filter(test).length;
    if (found === 0) return null;
    if (nodes.length === 1) return `The node ${singular}`;
    if (found === nodes.length) return `All ${found} nodes ${plural}`;
    return `${found} of ${nodes.length} nodes ${found === 1 ? singular : plural}`;
  };
  const inState = (state) => (node) => node.state === state;
  return [
    ["bad", some((node) => node.report?.databaseUp === false, "cannot reach the database", "cannot reach the database")],
    ["bad", some(inState("UNREACHABLE"), "is unreachable", "are unreachable")],
    ["warning", some(inState("NOT_CACHING"), "is not caching", "are not caching")],
    ["warning", problems.length ? "A peer or service name cannot be reached" : null],
    ["good", some(inState("CACHING"), "is caching", "are caching")],
    ["", "The ref cache is off"],
  ].find(([, text]) => text);
}

const name = (node) => node.address ?? `node ${node.id.slice(0, 8)}`;

function row(node) {
  const [tone, label] = STATES[node.state] ?? ["", node.state];
  const reason = node.state === "CACHE_OFF" ? "" : node.reason;
  return element("tr", "",
    element("td", "", name(node), element("div", "quiet", node.self ? "serves this page" : "")),
    element("td", "", element("div", `state ${tone}`, label), element("div", "reason", reason)),
    ...(node.report ? figures(node.report) : [Object.assign(element("td", ""), { colSpan: 5 })]));
}

function figures(report) {
  const used = sum(report.caches, (cache) => cache.bytes);
  const capacity = sum(report.caches, (cache) => cache.capacityBytes);
  const parts = report.caches.map((cache) => `${cache.name} ${bytes(cache.bytes)}`).join(", ");
  const lease = report.leaseRemainingMillis;
  const ttl = (millis) => element("td", "number", millis ? duration(millis) : "off");
  return [
    element("td", "", bar(lease, report.leaseTermMillis), `${(lease / 1000).toFixed(1)} of ${duration(report.leaseTermMillis)}`),
    element("td", "", bar(used, capacity), `${bytes(used)} of ${bytes(capacity)}`, element("div", "quiet", parts)),
    ttl(report.refTtlMillis),
    ttl(report.negativeTtlMillis),
    element("td", "number", duration(report.uptimeSeconds * 1000, 2)),
  ];
}

function bar(part, whole) {
  const filled = element("span", "");
  filled.style.width = `${whole ? Math.min(100, (100 * part) / whole) : 0}%`;
  return element("span", "bar", filled);
}
