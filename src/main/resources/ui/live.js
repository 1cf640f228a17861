// Keeps views current: a count that rises when any ref changes, and loading that follows it.

import { useEffect, useRef, useState } from "./preact.js";
import { send } from "./api.js";

const PAUSE_MILLIS = 1000;
/** The server sends something every 15 s. */
const LONGEST_SILENCE_MILLIS = 45_000;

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
      const response = await send("/api/changes?follow=true", { signal: AbortSignal.any([stopped, silent.signal]) });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      setFollowing(true);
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
  return { data: state.data, error: state.error, current: state.wanted === wanted && !state.error, retry: () => setAttempt(attempt + 1) };
}

async function drain(queue, setState, pauseMillis) {
  queue.busy = true;
  while (queue.next) {
    const { load, wanted } = queue.next;
    queue.next = null;
    try {
      setState({ data: await load(), wanted });
    } catch (error) {
      const passing = error.status === 0 || error.status === 429 || error.status >= 500;
      setState((old) => ({ data: passing ? old.data : undefined, error, wanted }));
    }
    if (pauseMillis) await sleep(pauseMillis);
  }
  queue.busy = false;
}
