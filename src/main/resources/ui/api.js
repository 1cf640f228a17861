// Calls the public routes, relative to this page so that any path prefix will do.

import { bearer, forgetToken } from "./signin.js";

const PATIENCE_MILLIS = 40_000;

/** The status is 0 if no answer came. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Whether the same request may succeed later. */
export const isPassing = (error) => error.status === 0 || error.status === 408 || error.status === 429 || error.status >= 500;

/** The parent of every first commit. */
export const NO_COMMIT = "2e1cfa82b035c26cbbbdae632cea070514eb8b773f616aaeaf668e2f0be8f10d";

export const serverUrl = new URL("..", location.href).href.replace(/\/$/, "");

/** Leaves out empty values. A list gives its name once for each item. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
}

/** Resolves to a response with status 200. */
export async function send(path, { headers, ...options } = {}) {
  const token = await bearer();
  let response;
  try {
    response = await fetch(serverUrl + path, {
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
      headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
      ...options,
    });
  } catch {
    throw new ApiError(0, options.method ? "The server did not answer. The change may have been made." : "The server did not answer.");
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const message = body.message ?? body.error?.message ?? `The server answered ${response.status}.`;
  if (response.status === 401) forgetToken(message);
  throw new ApiError(response.status, message);
}

export async function get(path, parameters = {}, reviver = undefined) {
  const response = await send(`${path}?${query(parameters)}`);
  const text = await response.text().catch(() => {
    throw new ApiError(0, "The server's answer was cut off.");
  });
  return JSON.parse(text, reviver);
}

export async function change(method, path, body) {
  return (await send(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) })).json();
}

/** Gives `fallback` for a refusal with one of these statuses. */
export const orIf = (statuses, fallback) => (error) => {
  if (statuses.includes(error.status)) return fallback;
  throw error;
};

/** A commit, under the name of the ref that led to it, because the access rules go by that name. */
export const pinned = (ref, hash = ref.hash) => `${ref.name ?? ""}@${hash}`;

export const tree = (revision) => `/api/v2/trees/${encodeURIComponent(revision)}`;

export const resolve = (revision) => get("/api/resolve", { revision });

/** As `resolve`, so that a link outlives its branch. If that is gone, the commit has `lost`: its name, and any `deletion`. */
export async function locate(revision) {
  try {
    return await resolve(revision);
  } catch (error) {
    const [, name, hash, steps] = /^([^@~^*]*)@?(\w*)(.*)$/.exec(revision ?? "");
    if (error.status !== 404 || !name) throw error;
    const last = async () => {
      const [deletion] = hash ? [] : (await get("/api/changes", { ref: name, type: "delete", order: "newest", "max-records": 1 })).changes;
      return (hash || deletion) && { ...(await resolve(`@${hash || deletion.oldHash}${steps}`)), lost: { name, deletion } };
    };
    const found = await last().catch(orIf([400, 403, 404], null));
    if (!found) throw error;
    return found;
  }
}

// In a path, a dot within a name travels as U+001D.
export const keyPath = (elements) => elements.map((each) => each.replaceAll(".", "\x1d")).join(".");
export const keyElements = (path) => (path ? path.split(".").map((each) => each.replaceAll("\x1d", ".")) : []);
export const keyName = (key) => key.elements.join(".");

/** It can be sent back unchanged: a snapshot's id, which is too large for a number, keeps its digits. */
export async function content(revision, path) {
  const keepDigits = (name, value, found) => (name === "snapshotId" && JSON.rawJSON ? JSON.rawJSON(found.source) : value);
  return (await get(`${tree(revision)}/contents/${encodeURIComponent(path)}`, {}, keepDigits)).content;
}

/** A string of JSON is one of CEL too. */
export const literal = JSON.stringify;
