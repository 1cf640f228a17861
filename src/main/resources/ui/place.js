// Going back returns to the link that was followed. The browser cannot, since a view loads its rows later.

const PATIENCE_MILLIS = 10_000;

let restoring = new AbortController();

const linksTo = (href) => [...document.querySelectorAll("main a")].filter((link) => link.getAttribute("href") === href);

function remember(event) {
  const link = event.target.closest("main a");
  const href = link?.getAttribute("href");
  if (href) history.replaceState({ href, index: linksTo(href).indexOf(link), top: link.getBoundingClientRect().top }, "");
}

/** Holds the link in its place while the rest of the view loads, until the reader does anything. */
function restore() {
  restoring.abort();
  if (!history.state?.href) return;
  const { href, index, top } = history.state;
  const observer = new MutationObserver(() => {
    const link = linksTo(href)[index];
    link?.focus({ preventScroll: true });
    if (link) scrollBy(0, link.getBoundingClientRect().top - top);
  });
  observer.observe(document.body, { childList: true, subtree: true });
  const own = (restoring = new AbortController());
  own.signal.onabort = () => observer.disconnect();
  setTimeout(() => own.abort(), PATIENCE_MILLIS);
}

export function keepPlaces() {
  addEventListener("click", remember);
  addEventListener("hashchange", restore);
  for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, () => restoring.abort(), { passive: true });
}
