// Shows the busiest and the idle refs, or why they cannot be shown.

import { byId, count, duration, element } from "./format.js";

export function showRefs({ busiest, idle }) {
  fill("busiest", busiest, (ref) => count(ref.commits), "No ref has been used yet.");
  fill("idle", idle, (ref) => duration(ref.idleSeconds * 1000, 2), "No ref has been idle for a minute.");
  byId("refs").hidden = false;
  byId("no-refs").hidden = true;
}

export function showNoRefs(reason, offerSignIn) {
  byId("busiest").replaceChildren();
  byId("idle").replaceChildren();
  byId("no-refs-reason").textContent = reason;
  byId("sign-in").hidden = !offerSignIn;
  byId("refs").hidden = true;
  byId("no-refs").hidden = false;
}

function fill(id, refs, lastColumn, whenEmpty) {
  const rows = refs.map((ref) =>
    element("tr", "",
      element("td", "text", ref.name, element("span", "quiet", ref.type === "TAG" ? " tag" : "")),
      element("td", "number", count(ref.reads)),
      element("td", "number", lastColumn(ref))));
  const none = element("tr", "", Object.assign(element("td", "quiet", whenEmpty), { colSpan: 3 }));
  byId(id).replaceChildren(...(rows.length ? rows : [none]));
}
