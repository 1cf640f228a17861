// What became of the recent reads, and how long each route took.

import { byId, element, update } from "./dom.js";
import { count, percent, sum } from "./format.js";

const MOST_ROUTES = 8;

const CAUSES = {
  first_use: "First use on a node",
  commit: "Changed by a commit",
  ttl: "TTL ended",
  negative_ttl: "Negative TTL ended",
  eviction: "Evicted",
  no_lease: "No lease",
  uncached: "Never cached",
};

export function showTraffic({ hits, misses, advice, routes }) {
  const missed = Object.entries(misses).filter(([, reads]) => reads > 0).sort(([, one], [, other]) => other - one);
  const outcomes = [["From memory", hits], ...missed.map(([cause, reads]) => [CAUSES[cause] ?? cause, reads])];
  const all = sum(outcomes, ([, reads]) => reads);
  update(byId("advice"), advice);
  update(byId("outcomes"), ...outcomes.map(([name, reads]) => row(name, count(reads), all ? percent(reads / all) : "–")));
  update(byId("routes"), ...routes.slice(0, MOST_ROUTES).map((route) =>
    row(route.name, count(route.requests), bound(route.medianMillis), bound(route.p99Millis))));
}

const bound = (millis) => (millis == null ? "over 5 s" : `${millis} ms`);

const row = (name, ...figures) =>
  element("tr", "", element("td", "text", name), ...figures.map((figure) => element("td", "number", figure)));
