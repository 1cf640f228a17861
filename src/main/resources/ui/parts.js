// What several views are made of. The library puts every value into the page as text.

import { html, useEffect, useRef, useState } from "./preact.js";
import { get, keyName, keyPath } from "./api.js";
import { refresh, useLoad } from "./live.js";
import { here, link, replace } from "./route.js";

/** The first line, with its hashes cut short. */
export const subject = (meta) => meta.message.split("\n", 1)[0].replace(/\b([0-9a-f]{10})[0-9a-f]{54}\b/g, "$1") || "(no message)";

/** The committer is whoever signed in. An author is whatever the client said. */
export const author = (meta) => meta.committer || meta.authors?.filter(Boolean).join(", ") || "anonymous";

export const kindOf = (type) => type.replace("ICEBERG_", "").replaceAll("_", " ").toLowerCase();

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** `name` is the ref whose history has the commit. */
export const CommitLink = ({ name, hash }) => html`<a class="hash" href=${link("commit", { ref: name, hash })}>${hash.slice(0, 10)}</a>`;

export const KeyLink = ({ revision, tableKey }) => html`<a href=${link("table", { ref: revision, key: keyPath(tableKey.elements) })}>${keyName(tableKey)}</a>`;

export const Tag = ({ tone = "", children }) => html`<span class="tag ${tone}">${children}</span>`;

/** It keeps its element without an error too, or the library would put what follows it out of order. */
export function Problem({ error, retry }) {
  return html`<p class="problem" role="alert" hidden=${!error}>${error && html`
    ${error.status === 403 && error.message.startsWith("Missing permission") && html`<strong>You may not do this. </strong>`}${error.message}${" "}
    ${retry && ![400, 403, 404, 410].includes(error.status) && html`<button onClick=${retry}>Try again</button>`}`}
  </p>`;
}

/** Shows what `children` makes of the data of a `useLoad`. */
export const Loaded = ({ state, children }) => html`
  <${Problem} error=${state.error} retry=${state.retry} />
  ${state.data !== undefined ? children(state.data) : !state.error && html`<p class="empty">Loading…</p>`}`;

/** `name` is the parameter that holds the page's start, and `next` its value for the next page. */
export function Pager({ name, next, parameters, label = "Next page" }) {
  const toTop = (event) => event.target.closest("section").scrollIntoView({ block: "start" });
  return (next || parameters[name]) && html`<nav class="pager" aria-label="Pages">
    ${parameters[name] && html`<a href=${here({ [name]: null })} onClick=${toTop}>First page</a>`}
    ${next && html`<a rel="next" href=${here({ [name]: next })} onClick=${toTop}>${label} →</a>`}
  </nav>`;
}

/** A field whose text is a parameter of the URL. `resets` names the one that holds the page. */
export function Filter({ name, label, parameters, resets }) {
  const field = useRef();
  const timer = useRef();
  const value = parameters[name] ?? "";
  useEffect(() => {
    if (document.activeElement !== field.current) field.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => replace(here({ [name]: field.current.value.trim(), [resets]: null })), 250);
  };
  return html`<input ref=${field} type="search" name=${name} aria-label=${label} placeholder=${label} autocapitalize="none" onInput=${typed} />`;
}

/** A field for a ref, which suggests those that begin with its text. Leaving it takes that text, and Escape drops it. */
export function RefField({ id, label, value, type, onChoose }) {
  const field = useRef();
  const [typed, setTyped] = useState(null);
  const refs = useLoad(() => (typed === null ? { refs: [] } : get("/api/refs", { prefix: typed, type, "max-records": 20 })), [typed]);
  const left = () => {
    // The whole window has lost the focus, and the field will get it back.
    if (document.activeElement === field.current) return;
    const text = field.current.value.trim();
    setTyped(null);
    if (text && text !== value) onChoose(text);
  };
  const choose = (event) => {
    event.preventDefault();
    field.current.blur();
  };
  const escape = (event) => {
    if (event.key !== "Escape") return;
    field.current.value = "";
    field.current.blur();
  };
  return html`<form class="ref-field" onSubmit=${choose}>
    <label for=${id}>${label}</label>
    <input ref=${field} id=${id} list="${id}-refs" autocomplete="off" autocapitalize="none" spellcheck="false" placeholder=${value}
      value=${typed ?? value} onFocus=${() => setTyped((text) => text ?? "")} onBlur=${left} onKeyDown=${escape}
      onInput=${(event) => (event.inputType && event.inputType !== "insertReplacementText" ? setTyped(event.target.value) : choose(event))} />
    <datalist id="${id}-refs">${refs.data?.refs.map((ref) => html`<option key=${ref.name} value=${ref.name} />`)}</datalist>
  </form>`;
}

/**
 * A button that asks before it changes anything. The dialog keeps the text and the `run` that it
 * was opened with, so what is confirmed is what was shown, whatever is committed meanwhile.
 */
export function Action({ label, tone = "", disabled, ...question }) {
  const [asked, setAsked] = useState(null);
  return html`
    <button class=${tone} disabled=${disabled} onClick=${() => setAsked(question)}>${label}</button>
    ${asked && html`<${Question} ...${asked} tone=${tone} onClose=${() => setAsked(null)} />`}`;
}

function Question({ title, confirm, tone, run, children, onClose }) {
  const dialog = useRef();
  const [state, setState] = useState({});
  useEffect(() => dialog.current.showModal(), []);
  const submit = async (event) => {
    event.preventDefault();
    setState({ busy: true });
    try {
      await run(Object.fromEntries(new FormData(event.target)));
      dialog.current?.close();
      refresh();
    } catch (error) {
      setState({ error });
    }
  };
  return html`<dialog ref=${dialog} onclose=${onClose} oncancel=${(event) => state.busy && event.preventDefault()} aria-label=${title}>
    <form onSubmit=${submit}>
      <h2>${title}</h2>
      ${children}
      <${Problem} error=${state.error} />
      <div class="buttons">
        <button type="button" disabled=${state.busy} onClick=${() => dialog.current.close()}>Cancel</button>
        <button type="submit" class=${tone === "danger" ? "danger solid" : "primary"} disabled=${state.busy}>${confirm}</button>
      </div>
    </form>
  </dialog>`;
}

export function Code({ title, text }) {
  const [copied, setCopied] = useState(null);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return html`<div class="bar">
      <h2>${title}</h2>
      ${navigator.clipboard && html`<button aria-label="Copy ${title}" onClick=${copy}>${copied === text ? "Copied" : "Copy"}</button>`}
    </div>
    <pre tabindex="0">${text}</pre>`;
}

export const Pairs = ({ title, pairs }) => pairs.length > 0 && html`<section>
  <h2>${title}</h2>
  <dl>${pairs.map(([name, value]) => html`<div key=${name}><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
</section>`;
