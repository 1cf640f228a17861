// The frame of the catalog browser: sign-in, the chosen ref, and the view that the URL names.

import { html, render, useEffect, useState } from "./preact.js";
import { Access } from "./access.js";
import { locate, resolve } from "./api.js";
import { Branches } from "./branches.js";
import { Changes } from "./changes.js";
import { Commit } from "./commit.js";
import { Connect } from "./connect.js";
import { History } from "./history.js";
import { useFollowing, useLoad, useVersion } from "./live.js";
import { CommitLink, Loaded, Problem, RefField } from "./parts.js";
import { keepPlaces } from "./place.js";
import { Review } from "./review.js";
import { go, link, useRoute } from "./route.js";
import { loadSettings, signIn, signInSettings, signInWithKey, signOut, start, userName } from "./signin.js";
import { Table } from "./table.js";
import { Tables } from "./tables.js";
import { ExactTimes, Time } from "./time.js";

/** Each view, with its tab and whether it shows the chosen ref. */
const VIEWS = new Map(Object.entries({
  tables: [Tables, "tables", true],
  table: [Table, "tables", true],
  history: [History, "history", true],
  commit: [Commit, "history", false],
  branches: [Branches, "branches", false],
  review: [Review, "branches", false],
  changes: [Changes, "changes", false],
  connect: [Connect, "connect", true],
  access: [Access, "access", false],
}));
const TABS = { tables: "Tables", history: "History", branches: "Branches", changes: "Activity", connect: "Connect", access: "Access" };

function App() {
  return html`<${Loaded} state=${useLoad(loadSettings, [])}>${() => html`<${Session} />`}<//>`;
}

function Session() {
  const [session, setSession] = useState(null);
  useEffect(() => {
    start((reason, retry) => setSession({ error: reason && { message: reason }, retry })).then((open) => setSession({ open }), (error) => setSession({ error }));
  }, []);
  if (!session) return null;
  const withKey = (event) => {
    event.preventDefault();
    signInWithKey(event.target.elements.key.value).then(() => setSession({ open: true }), (error) => setSession({ error }));
  };
  return session.open ? html`<${Catalog} />` : html`<header><h1>Refcache</h1></header>
    <main><section class="welcome">
      <h2>Sign in to see the catalog</h2>
      <${Problem} error=${session.error} retry=${session.retry} />
      ${signInSettings().issuer && html`<button class="primary" onClick=${() => signIn().catch((error) => setSession({ error }))}>Sign in</button>`}
      <form class="key-form" onSubmit=${withKey}>
        <input type="password" name="key" aria-label="Key" placeholder="refcache_key_…" autocomplete="current-password" required />
        <button class=${signInSettings().issuer ? "" : "primary"}>Use this key</button>
      </form>
    </section></main>`;
}

function Catalog() {
  const { view, parameters, all } = useRoute();
  const following = useFollowing();
  const [View, tab, needsRef] = VIEWS.get(view) ?? [() => html`<section><p class="empty">There is no such page.</p></section>`];
  const defaultRef = useLoad(() => resolve(null), []);
  const ref = parameters.ref ?? defaultRef.data?.name ?? "";
  useEffect(() => {
    document.title = [parameters.key ?? parameters.source ?? TABS[tab], ref, "Refcache"].filter(Boolean).join(" · ");
  });
  const choose = (chosen) => go(link(needsRef ? view : "tables", { ref: chosen, key: parameters.key, in: parameters.in }));
  // Another subject gets a new view, so that it never shows the data of the one before.
  const subject = JSON.stringify([view, parameters.ref, parameters.key, parameters.in, parameters.hash, parameters.source, parameters.into]);
  const properties = { parameters, all, View };
  return html`
    <header>
      <h1><a href="#/">Refcache</a></h1>
      ${view !== "review" && html`<${RefField} id="ref" label="Branch" value=${ref} onChoose=${choose} />`}
      <span id="following" class="quiet ${following ? "" : "warning"}" role="status">${following ? "Live" : "Not live: reconnecting"}</span>
      <${ExactTimes} />
      ${signInSettings() && html`<span id="user">${userName()} <button onClick=${signOut}>Sign out</button></span>`}
    </header>
    <nav class="tabs" aria-label="Views">
      ${Object.entries(TABS).filter(([name]) => name !== "access" || signInSettings()).map(([name, label]) => html`<a href=${link(name)} aria-current=${name === tab ? "page" : null}>${label}</a>`)}
    </nav>
    <main><${needsRef ? OnRef : View} key=${subject} ...${properties} /></main>`;
}

/** Gives a view the ref's tip as `at`. The view loads by hash, and so only when that has moved. */
function OnRef({ View, parameters }) {
  const at = useLoad(() => locate(parameters.ref), [useVersion()]);
  return html`<${Loaded} state=${at}>${(tip) => html`<div class="stack">
    <p class="notice" role="status" hidden=${!tip.lost}>${tip.lost && html`<${LostRef} ...${tip.lost} hash=${tip.hash} />`}</p>
    <${View} at=${tip} parameters=${parameters} />
  </div>`}<//>`;
}

const LostRef = ({ name, deletion, hash }) => html`
  ${deletion ? html`${name} was deleted <${Time} value=${deletion.time} />${deletion.caller && ` by ${deletion.caller}`}.` : `${name} is gone, or no longer has this commit.`}${" "}
  This is the catalog at <${CommitLink} name="" hash=${hash} />.`;

keepPlaces();
render(html`<${App} />`, document.body);
