// Keeps views current: a count that rises when any ref changes, and loading that follows it.

import { useEffect, useRef, useState } from "./preact.js";
import { isPassing, send } from "./api.js";

const PAUSE_MILLIS = 1000;
const KEEP_ALIVE_SECONDS = 2;
const LONGEST_SILENCE_MILLIS = 3000 * KEEP_ALIVE_SECONDS;
const LONGEST_RETRY_MILLIS = 15_000;

const changes = new EventTarget();
let version = 0;
let timer = null;

const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** Has all views look again. */
export function refresh() {
  version++;
  changes.dispatchEvent(new Event("change"));
}

/** At most twice a second, however busy the catalog is. */
function refreshSoon() {
  timer ??= setTimeout(() => {
    timer = null;
    refresh();
  }, PAUSE_MILLIS / 2);
}

export function useVersion() {
  const [, setSeen] = useState(version);
  useEffect(() => {
    const listener = () => setSeen(version);
    changes.addEventListener("change", listener);
    listener();
    return () => changes.removeEventListener("change", listener);
  }, []);
  return version;
}

/** Follows the record of changes, and says whether that works. A hidden tab lets go, since a browser has few connections. */
export function useFollowing() {
  const [following, setFollowing] = useState(true);
  useEffect(() => {
    let stop;
    const restart = () => {
      stop?.abort();
      stop = new AbortController();
      if (!document.hidden) follow(stop.signal, setFollowing);
    };
    restart();
    document.addEventListener("visibilitychange", restart);
    return () => {
      document.removeEventListener("visibilitychange", restart);
      stop.abort();
    };
  }, []);
  return following;
}

async function follow(stopped, setFollowing) {
  while (!stopped.aborted) {
    const silent = new AbortController();
    const watch = () => setTimeout(() => silent.abort(), LONGEST_SILENCE_MILLIS);
    let watchdog = watch();
    try {
      const response = await send(`/api/changes?follow=true&keep-alive=${KEEP_ALIVE_SECONDS}`, { signal: AbortSignal.any([stopped, silent.signal]) });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      setFollowing(true);
      changes.dispatchEvent(new Event("connected"));
      // Views load whole states, so it is enough to look again after a gap.
      refreshSoon();
      let tail = "";
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        clearTimeout(watchdog);
        watchdog = watch();
        if ((tail + piece.value).includes("event: change")) refreshSoon();
        tail = (tail + piece.value).slice(-12);
      }
    } catch {
      if (!stopped.aborted) setFollowing(false);
    }
    clearTimeout(watchdog);
    await sleep(2 * PAUSE_MILLIS);
  }
}

/**
 * Calls `load` whenever `inputs` differ, one call at a time. The last data stays meanwhile, so the
 * page keeps its elements, and with them the selection, the focus and the scroll position.
 * A load that fails for a passing cause is repeated: ever more slowly, and at once when the server is back.
 */
export function useLoad(load, inputs, pauseMillis = 0) {
  const [state, setState] = useState({});
  const [attempt, setAttempt] = useState(0);
  const queue = useRef({}).current;
  const wanted = JSON.stringify([inputs, attempt]);
  useEffect(() => {
    queue.next = { load, wanted };
    if (!queue.busy) drain(queue, setState, pauseMillis);
  }, [wanted]);
  const retry = () => setAttempt((count) => count + 1);
  useEffect(() => {
    if (!state.failures) return undefined;
    const later = setTimeout(retry, Math.min(LONGEST_RETRY_MILLIS, PAUSE_MILLIS * 2 ** state.failures));
    changes.addEventListener("connected", retry);
    return () => {
      clearTimeout(later);
      changes.removeEventListener("connected", retry);
    };
  }, [state]);
  return { data: state.data, error: state.error, current: state.wanted === wanted && !state.error, retry };
}

async function drain(queue, setState, pauseMillis) {
  queue.busy = true;
  while (queue.next) {
    const { load, wanted } = queue.next;
    queue.next = null;
    try {
      setState({ data: await load(), wanted });
    } catch (error) {
      setState((old) => (isPassing(error) ? { data: old.data, error, wanted, failures: (old.failures ?? 0) + 1 } : { error, wanted }));
    }
    if (pauseMillis) await sleep(pauseMillis);
  }
  queue.busy = false;
}
