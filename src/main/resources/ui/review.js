// What a branch changed since it forked, what a merge would do, and the merge of just that state.

import { html, useEffect } from "./preact.js";
import { ApiError, change, keyElements, keyName, keyPath, locate, orIf, pinned, query, resolve, tree } from "./api.js";
import { DeleteRef } from "./branches.js";
import { Diff } from "./diff.js";
import { useLoad, useVersion } from "./live.js";
import { Action, CommitLink, Loaded, plural, RefField, Tag } from "./parts.js";
import { go, here, link, replace } from "./route.js";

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
  const conflicts = (answer) => (answer.details ?? []).filter((detail) => detail.conflict).map((detail) => [keyPath(detail.key.elements), detail]);
  return {
    source, target, mode, seen, asked, choices, voided,
    merged: plain.commonAncestor === source.hash,
    possible: chosen.wasSuccessful,
    open: conflicts(chosen).length,
    conflicts: new Map([...conflicts(plain), ...conflicts(chosen)]),
    combined: new Map((plain.combinedTables ?? []).map((table) => [keyPath(table.key.elements), table.summary])),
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
  const name = source.name ?? "this commit";
  const choice = (key) => html`<${Choice} tableKey=${key} choices=${choices} source=${name} target=${plan.data.target} open=${plan.data.conflicts.has(keyPath(key.elements))} />`;
  const beside = ({ key }) => {
    const path = keyPath(key.elements);
    const { conflicts, combined, merged } = plan.data ?? {};
    return plan.data && !merged && html`<div class="outcome">
      ${choice(key)}
      ${conflicts.has(path) && !choices.has(path) && html`<${Tag} tone="bad">conflict<//>`}
      ${combined.has(path) && !choices.has(path) && html`<p class="quiet"><${Tag} tone="good">combined<//> Both sides changed it. The merge ${combined.get(path)}.</p>`}
    </div>`;
  };
  return html`
    <p class="notice" role="status" hidden=${!tip.lost}>${tip.lost && `${tip.lost.name} is gone.`}</p>
    ${tip.hash !== source.hash && html`<p class="notice" role="status">
      ${parameters.source} has moved since this review began. A merge takes only what is shown here.${" "}
      <a href=${link("review", { source: parameters.source, into: parameters.into, mode: parameters.mode, at: tip.hash })}>Review its latest state</a>
    </p>`}
    <section id="verdict"><${Loaded} state=${plan}>${(data) => html`
      ${data.voided && html`<p class="notice" role="alert">${target.name} has changed a table since you chose a side for it. Look again, and choose anew.</p>`}
      <${Verdict} plan=${data} tip=${tip} settled=${settled && !plan.error} />
      <ul class="rows">${[...data.conflicts].slice(0, CONFLICTS_SHOWN).map(([path, { key, conflict }]) => html`<li key=${path} class="wraps">
        <div class="grow"><strong>${keyName(key)}</strong><p class=${choices.has(path) ? "quiet" : ""}>${conflict.message.replace(/^The value of key .* has changed\. (?=The changes)/, "")}</p></div>
        ${choice(key)}
      </li>`)}</ul>
      ${data.conflicts.size > CONFLICTS_SHOWN && html`<p class="empty">The other conflicts are marked among the changes below.</p>`}`}<//>
    </section>
    <${Diff} title="What ${name} changed since it forked" from=${pinned(target)} to=${pinned(source)} sinceFork=${true} parameters=${parameters} beside=${beside} />`;
}

function Choice({ tableKey, choices, source, target, open }) {
  const path = keyPath(tableKey.elements);
  const choose = (event) => {
    const next = new Map(choices).set(path, event.target.value);
    const sides = Object.keys(MODES).map((mode) => [mode, [...next.keys()].filter((each) => next.get(each) === mode)]);
    replace(here({ ...Object.fromEntries(sides), seen: target.hash }));
  };
  return html`<select aria-label="What to do with ${keyName(tableKey)}" value=${choices.get(path) ?? ""} onChange=${choose}>
    <option value="">${open ? "Choose a side" : "Merge"}</option>
    <option value="theirs">Take that of ${source}</option>
    <option value="ours">Keep that of ${target.name}</option>
  </select>`;
}

function Verdict({ plan, tip, settled }) {
  const { source, target, choices } = plan;
  if (plan.merged) {
    return html`<div class="bar">
      <p class="verdict good">${target.name} has all of this.</p>
      ${tip.type === "BRANCH" && tip.hash === source.hash && tip.name !== target.name && html`<${DeleteRef} of=${tip} then=${() => go(link("branches", { ref: null }))} />`}
    </div>`;
  }
  const run = async ({ message }) => {
    const answer = await merge(source, target, plan.mode, { keyMergeModes: modesOf(choices), commitMeta: { message } });
    if (!answer.wasSuccessful) throw new ApiError(409, `${target.name} has changed meanwhile, and there is a new conflict. Nothing was merged.`);
  };
  const named = (choice) => [...choices.keys()].filter((path) => choices.get(path) === choice).map((path) => keyElements(path).join(".")).join(", ");
  return html`<div class="bar">
    <p class="verdict ${plan.possible ? "good" : "bad"}">
      ${plan.possible ? "This can be merged." : plan.open ? `${plural(plan.open, "conflict")} to settle: choose a side for each table.` : "There is a conflict on a table that you may not see."}
    </p>
    <${Action} label="Merge" tone="primary" disabled=${!plan.possible || !settled} title="Merge into ${target.name}?" confirm="Merge" run=${run}>
      <p>This merges ${source.name ?? "the catalog"} at ${source.hash.slice(0, 10)}, as one commit.</p>
      ${named("theirs") && html`<p class="warning">The changes of ${target.name} to these are lost: ${named("theirs")}.</p>`}
      ${named("ours") && html`<p class="warning">The branch's changes to these are left out, also of later merges: ${named("ours")}.</p>`}
      <label>Message <input name="message" placeholder="By default, the source and the tables" autocomplete="off" /></label>
    <//>
  </div>`;
}
