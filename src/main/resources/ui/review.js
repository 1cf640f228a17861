// What a merge of a branch would do, the merge of just that state, and what became of it.

import { html, useEffect } from "./preact.js";
import { ApiError, change, get, keyElements, keyName, keyPath, locate, orIf, pinned, query, resolve, tree } from "./api.js";
import { DeleteRef } from "./branches.js";
import { idOf } from "./diff.js";
import { useLoad, useVersion } from "./live.js";
import { Action, CommitLink, Loaded, Pager, plural, RefField } from "./parts.js";
import { go, here, link, replace } from "./route.js";
import { getReview, lookUp, Losses, pathsOf, reasonOf, rowsOf, Sides } from "./sides.js";

const CONFLICTS_SHOWN = 50;
/** A dry run reads manifests, and must leave the server room for real merges however busy the target is. */
const REHEARSAL_PAUSE_MILLIS = 2500;
const MODES = { theirs: "FORCE", ours: "DROP" };
const TABLE_MODES = { "": "Each table's own", safe: "Safe", snapshot: "Snapshot: also rewrites of different files", off: "Off: combine no table" };

function merge(source, target, mode, options) {
  const request = { fromRefName: source.name ?? "DETACHED", fromHash: source.hash, returnConflictAsResult: true, ...options };
  return change("POST", `${tree(pinned(target))}/history/merge?${query({ explain: true, mode })}`, request);
}

const modesOf = (choices) => [...choices].map(([path, choice]) => ({ key: { elements: keyElements(path) }, mergeBehavior: MODES[choice] }));

/** The outcome with no choices explains each table, and that with them decides. They were made when the target was at `seen`. */
async function dryRun(source, target, asked, { seen, mode }) {
  const plain = await merge(source, target, mode, { dryRun: true });
  // Another merge may have brought a table since the choice was made.
  const changed = new Set((plain.details ?? []).map((detail) => keyPath(detail.key.elements)));
  const choices = new Map([...asked].filter(([path]) => changed.has(path)));
  const tried = choices.size && seen && (await merge(source, { ...target, hash: seen }, mode, { dryRun: true, keyMergeModes: modesOf(choices) }).catch(orIf([404], null)));
  const voided = choices.size > 0 && (!tried || tried.details.some((detail) => detail.conflict?.message.includes("choice of a side does not hold")));
  if (voided) choices.clear();
  const chosen = choices.size ? tried : plain;
  const byPath = (items = []) => new Map(items.map((item) => [keyPath(item.key.elements), item]));
  const conflictsOf = (answer) => byPath(answer.details?.filter((detail) => detail.conflict));
  const conflicts = new Map([...conflictsOf(plain), ...conflictsOf(chosen)]);
  const listed = [...conflicts.keys()].slice(0, CONFLICTS_SHOWN);
  return {
    source, target, mode, seen, asked, choices, voided, conflicts, listed,
    merged: plain.commonAncestor === source.hash,
    possible: chosen.wasSuccessful,
    open: conflictsOf(chosen),
    combined: byPath(plain.combinedTables),
    rows: await rowsOf(source, target, [...new Set([...listed, ...choices.keys()])]),
  };
}

/** A link outlives its branch, which may also have been reset or made anew. `lacks` is then the commit under review. */
async function tipOf({ source, at }) {
  const tip = await locate(source);
  const reviewed = at && tip.name && tip.hash !== at ? await locate(pinned(tip, at)).catch(orIf([404], null)) : null;
  return { ...tip, lacks: reviewed?.lost && at };
}

export function Review({ parameters, all }) {
  const tips = useLoad(() => Promise.all([tipOf(parameters), resolve(parameters.into)]), [useVersion(), parameters.at], REHEARSAL_PAUSE_MILLIS);
  // The URL holds the commit under review, so that neither a new commit nor a shared link changes it.
  useEffect(() => {
    if (tips.data && !parameters.at) replace(here({ at: tips.data[0].hash }));
  });
  const choices = new Map(Object.keys(MODES).flatMap((choice) => all.getAll(choice).map((path) => [path, choice])));
  const { source, at } = parameters;
  return html`<div class="bar title">
      <h2 class="path">Merge <a href=${link("history", { ref: source })}>${source}</a>${at && html` at <${CommitLink} name=${tips.data?.[0].name ?? ""} hash=${at} />`}</h2>
      <${RefField} id="into" label="into" type="branch" value=${parameters.into ?? tips.data?.[1].name ?? ""} onChoose=${(into) => into && go(link("review", { source, at, into }))} />
      <select aria-label="How far to combine tables" value=${parameters.mode ?? ""} onChange=${(event) => replace(here({ mode: event.target.value || null }))}>
        ${Object.entries(TABLE_MODES).map(([mode, label]) => html`<option value=${mode}>${mode ? label : `Mode: ${label.toLowerCase()}`}</option>`)}
      </select>
    </div>
    <${Loaded} state=${tips}>${([tip, target]) => parameters.at && html`
    <${Comparison} key=${parameters.at} tip=${tip} source=${tip.lacks === at ? { hash: at } : { ...tip, hash: at }} target=${target} choices=${choices} parameters=${parameters} />`}<//>`;
}

function Comparison({ tip, source, target, choices: asked, parameters }) {
  const plan = useLoad(() => dryRun(source, target, asked, parameters), [target.hash, [...asked], parameters.seen, parameters.mode]);
  const settled = Boolean(plan.data) && JSON.stringify([...plan.data.asked]) === JSON.stringify([...asked]) && plan.data.mode === parameters.mode && plan.data.seen === parameters.seen;
  const choices = plan.data?.voided && plan.data.seen === parameters.seen ? new Map() : asked;
  const review = useLoad(() => getReview(source, target, { "page-token": parameters.page }), [target.hash, parameters.page]);
  const name = source.name ?? "this commit";
  const sides = (row) => html`<${Sides} key=${idOf(row.source.change)} row=${row} source=${source} target=${target} plan=${plan.data}>
    ${plan.data && html`<${Choice} row=${row} choices=${choices} source=${name} plan=${plan.data} />`}
  <//>`;
  // A conflict is shown once, at the top.
  const atTheTop = (row) => pathsOf(row).some((path) => plan.data?.listed.includes(path));
  const withoutRow = (path) => !plan.data.rows.some((row) => pathsOf(row).includes(path));
  return html`
    <p class="notice" role="status" hidden=${!tip.lost}>${tip.lost && `${tip.lost.name} is gone.`}</p>
    ${tip.hash !== source.hash && html`<p class="notice" role="status">
      ${parameters.source} has moved since this review began. A merge takes only what is shown here.${" "}
      <a href=${link("review", { source: parameters.source, into: parameters.into, mode: parameters.mode, at: tip.hash })} onClick=${(event) => {
        event.preventDefault();
        reviewLatest(source, tip, choices);
      }}>Review its latest state</a>
    </p>`}
    <p class="notice" role="alert" hidden=${!parameters.unchosen}>${parameters.unchosen && `${name} has changed a table since you chose a side for it. Choose anew.`}</p>
    <section id="verdict"><${Loaded} state=${plan}>${(data) => html`
      ${data.voided && html`<p class="notice" role="alert">${target.name} has changed a table since you chose a side for it. Look again, and choose anew.</p>`}
      ${data.merged
        ? review.data?.merged && html`<${Merged} review=${review.data} tip=${tip} source=${source} target=${target} />`
        : html`<${Verdict} plan=${data} settled=${settled && !plan.error} />`}
      <ul class="rows">
        ${data.rows.filter(atTheTop).map(sides)}
        ${data.listed.filter(withoutRow).map((path) => html`<li key=${path}>
          <div class="grow"><strong>${keyElements(path).join(".")}</strong><p>${reasonOf(data.conflicts.get(path))}</p></div>
          <${Choice} row=${{ source: { change: data.conflicts.get(path) } }} choices=${choices} source=${name} plan=${data} />
        </li>`)}
      </ul>
      ${data.conflicts.size > CONFLICTS_SHOWN && html`<p class="empty">The other conflicts are marked among the changes below.</p>`}`}<//>
    </section>
    <section id="diff">
      <h2>${plan.data?.listed.length ? "The other changes of" : "The changes of"} ${name}</h2>
      <${Loaded} state=${review}>${({ tables, token }) => html`
        <ul class="rows">${tables.filter((row) => !atTheTop(row)).map(sides)}</ul>
        ${tables.every(atTheTop) && html`<p class="empty">There are none${token && " on this page"}.</p>`}
        <${Pager} name="page" next=${token} parameters=${parameters} />`}<//>
    </section>`;
}

/** A choice was made for a table as it was shown, so it is kept only if the source has left that alone. */
async function reviewLatest(source, tip, choices) {
  const unchanged = async ([path]) => !(await get("/api/diff", { from: pinned(source), to: pinned(tip), key: path, "max-records": 1 })).diffs.length;
  const kept = await Promise.all([...choices].map((choice) => unchanged(choice).catch(() => false)));
  go(here({ ...asParameters(new Map([...choices].filter((_, index) => kept[index]))), at: tip.hash, page: null, unchosen: kept.includes(false) ? "true" : null }));
}

const asParameters = (choices) => Object.fromEntries(Object.keys(MODES).map((mode) => [mode, [...choices.keys()].filter((path) => choices.get(path) === mode)]));

function Choice({ row, choices, source, plan }) {
  const paths = pathsOf(row);
  const choose = (event) => {
    const next = new Map([...choices].filter(([path]) => !paths.includes(path))).set(paths[0], event.target.value);
    replace(here({ ...asParameters(next), seen: plan.target.hash, unchosen: null }));
  };
  return html`<select aria-label="What to do with ${keyName(row.source.change.key)}" value=${lookUp(choices, row) ?? ""} onChange=${choose}>
    <option value="">${lookUp(plan.conflicts, row) ? "Choose a side" : "Merge"}</option>
    <option value="theirs">Take that of ${source}</option>
    <option value="ours">Keep that of ${plan.target.name}</option>
  </select>`;
}

const Merged = ({ review, tip, source, target }) => html`<div class="bar">
  <p class="verdict ${review.keptAll ? "good" : "warning"}">
    ${review.mergeHash && html`Merged as <${CommitLink} name=${target.name} hash=${review.mergeHash} />. `}
    ${review.keptAll ? `${target.name} has all of this.` : `${target.name} lacks some of these changes: see below.`}
  </p>
  ${tip.type === "BRANCH" && tip.hash === source.hash && tip.name !== target.name && html`<${DeleteRef} of=${tip} base=${target.name} then=${() => go(link("branches", { ref: null }))} />`}
</div>`;

function Verdict({ plan, settled }) {
  const { source, target, choices, open } = plan;
  const run = async ({ message }) => {
    const answer = await merge(source, target, plan.mode, { keyMergeModes: modesOf(choices), commitMeta: { message } });
    if (!answer.wasSuccessful) throw new ApiError(409, `${target.name} has changed meanwhile, and there is a new conflict. Nothing was merged.`);
  };
  const conflicts = new Set([...open.keys()].map((path) => plan.rows.find((row) => pathsOf(row).includes(path)) ?? path)).size;
  return html`<div class="bar">
      <p class="verdict ${plan.possible ? "good" : "bad"}">
        ${plan.possible ? "This can be merged." : conflicts ? `${plural(conflicts, "conflict")} to settle.` : "There is a conflict on a table that you may not see."}
      </p>
      <${Action} label="Merge" tone="primary" disabled=${!plan.possible || !settled} title="Merge into ${target.name}?" confirm="Merge" run=${run}>
        <p>This merges ${source.name ?? "the catalog"} at ${source.hash.slice(0, 10)}, as one commit.</p>
        <${Losses} rows=${plan.rows} choices=${choices} source=${source} target=${target} />
        <label>Message <input name="message" placeholder="By default, the source and the tables" autocomplete="off" /></label>
      <//>
    </div>
    <p class="quiet" hidden=${!conflicts}>To lose nothing, do what a conflict suggests, or run the job again on a new branch of ${target.name}. Choosing a side loses what the other did to that table.</p>`;
}
