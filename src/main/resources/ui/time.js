// Times as ages that keep up with the clock or, at the reader's choice, exactly.

import { html, useEffect, useState } from "./preact.js";
import { duration } from "./format.js";

const TICK_MILLIS = 5000;
const EXACT = "refcache.exact-times";

const clock = new EventTarget();
const tick = () => clock.dispatchEvent(new Event("tick"));
setInterval(tick, TICK_MILLIS);

const isExact = () => localStorage.getItem(EXACT) !== null;

export const exactly = (value) => new Date(value).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });

function describe(date) {
  const age = Date.now() - date;
  if (isExact()) return exactly(date);
  return age < 60_000 ? "just now" : age < 30 * 86_400_000 ? `${duration(age, 1)} ago` : date.toISOString().slice(0, 10);
}

export function Time({ value, exact }) {
  const date = new Date(value);
  const valid = value && !Number.isNaN(date.getTime());
  const [, setShown] = useState();
  useEffect(() => {
    const listener = () => valid && setShown(describe(date));
    clock.addEventListener("tick", listener);
    return () => clock.removeEventListener("tick", listener);
  }, [value]);
  if (!valid) return value ? String(value) : "never";
  return html`<time datetime=${date.toISOString()} title=${exactly(date)}>${exact ? exactly(date) : describe(date)}</time>`;
}

export function ExactTimes() {
  const choose = (event) => {
    if (event.target.checked) localStorage.setItem(EXACT, "");
    else localStorage.removeItem(EXACT);
    tick();
  };
  return html`<label class="quiet" id="exact"><input type="checkbox" checked=${isExact()} onChange=${choose} /> Exact times</label>`;
}
