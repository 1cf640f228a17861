// Polls the two documents, each in a loop of its own, since only the refs need the database.

import { showCluster, showSilence } from "./cluster.js";
import { byId } from "./dom.js";
import { duration } from "./format.js";
import { showNoRefs, showRefs } from "./refs.js";

const PATIENCE_MILLIS = 8000;

/** Lives only as long as this page does. */
let token = "";

async function get(name, headers) {
  const response = await fetch(new URL(name, import.meta.url), {
    headers,
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  });
  return { status: response.status, body: await response.json() };
}

async function updateCluster() {
  const answer = await get("cluster.json").catch(() => null);
  if (answer?.status !== 200) return showSilence(answer?.body.message);
  showCluster(answer.body);
  byId("maintenance").textContent = describeMaintenance(answer.body.maintenance);
}

function describeMaintenance(run) {
  if (!run) return "“refcache maintain” has not run. Until it does, old snapshots, files and commits stay.";
  const outcome = !run.succeeded ? "FAILED" : run.dryRun ? "only reported" : "succeeded";
  const ago = duration(Math.max(1000, Date.now() - 1000 * run.endedAt), 1);
  return `The last run ${outcome}, ${ago} ago: ${run.summary}.`;
}

async function updateRefs() {
  const sent = token;
  const answer = await get("refs.json", sent ? { Authorization: `Bearer ${sent}` } : {}).catch(() => null);
  if (sent !== token) return;
  if (answer?.status === 200) {
    showRefs(answer.body);
  } else if (answer?.status === 401) {
    showNoRefs(sent ? "That token was refused. It may have expired." : answer.body.message, true);
  } else {
    showNoRefs(answer?.body.message ?? "The node gave no answer.", false);
  }
}

async function repeat(update, millis) {
  try {
    await update();
  } finally {
    setTimeout(repeat, millis, update, millis);
  }
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  // As pasted from a header or from JSON. What is left is safe to send in a header.
  token = byId("token").value.replace(/^\W*(authorization:\s*)?bearer\s+/i, "").replace(/[^\w.~+/=-]/g, "");
  byId("token").value = "";
  updateRefs();
});

repeat(updateCluster, 1000);
repeat(updateRefs, 5000);
