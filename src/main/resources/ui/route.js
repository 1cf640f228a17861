// Every view is a URL: #/view?name=value. The fragment needs no help from a server or a proxy.

import { useEffect, useState } from "./preact.js";
import { query } from "./api.js";

function current() {
  const [view, ...rest] = location.hash.replace(/^#\/?/, "").split("?");
  const all = new URLSearchParams(rest.join("?"));
  return { view: view || "tables", all, parameters: Object.fromEntries(all) };
}

export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const listener = () => setRoute(current());
    addEventListener("hashchange", listener);
    listener();
    return () => removeEventListener("hashchange", listener);
  }, []);
  return route;
}

/** Stays on the chosen ref, unless `parameters` names another. */
export function link(view, parameters = {}) {
  const rest = query({ ref: current().parameters.ref, ...parameters });
  return `#/${view}${rest && "?"}${rest}`;
}

/** This view with some parameters changed. */
export function here(changed) {
  const { view, all } = current();
  return link(view, { ...Object.fromEntries([...all.keys()].map((name) => [name, all.getAll(name)])), ...changed });
}

export const go = (url) => location.assign(url);

/** With no entry in the browser's history. */
export const replace = (url) => location.replace(url);
