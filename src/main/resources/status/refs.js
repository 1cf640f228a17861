// Shows the busiest and the idle refs, or why they cannot be shown.

import { byId, element, update } from "./dom.js";
import { count, duration } from "./format.js";

export function showRefs({ busiest, idle, moreBusiest, moreIdle, limitedByRules }) {
  fill("busiest", busiest, (ref) => count(ref.commits));
  fill("idle", idle, (ref) => duration(ref.idleSeconds * 1000, 2));
  update(byId("busiest-note"), note(busiest, moreBusiest, limitedByRules, "has been used yet"));
  update(byId("idle-note"), note(idle, moreIdle, limitedByRules, "has been idle for a minute"));
  byId("refs").hidden = false;
  byId("no-refs").hidden = true;
}

export function showNoRefs(reason, offerSignIn) {
  update(byId("busiest"));
  update(byId("idle"));
  update(byId("no-refs-reason"), reason);
  byId("sign-in").hidden = !offerSignIn;
  byId("refs").hidden = true;
  byId("no-refs").hidden = false;
}

function fill(id, refs, lastColumn) {
  update(byId(id), ...refs.map((ref) => {
    const row = element("tr", "",
      element("td", "text", ref.name, element("span", "quiet", ref.type === "TAG" ? " tag" : "")),
      element("td", "number", count(ref.reads)),
      element("td", "number", lastColumn(ref)));
    return Object.assign(row, { id: `${id}-ref-${ref.name}` });
  }));
}

/** Says what a list leaves out. */
function note(refs, more, limitedByRules, condition) {
  if (refs.length === 0) return `No ref ${limitedByRules ? "that you may view " : ""}${condition}.`;
  return [
    more?.count ? `And ${more.atLeast ? "at least " : ""}${more.count} more.` : "",
    limitedByRules ? "Only refs that you may view are listed." : "",
  ].join(" ").trim();
}
