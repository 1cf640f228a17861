// Signs in with a key, or at the issuer with an authorization code and PKCE. Tokens stay in this tab.

const RENEW_EARLY_MILLIS = 10_000;
const REDIRECT_URI = location.origin + location.pathname;
/** Kept for all tabs from a sign-out to the next sign-in, since the issuer's own session may have outlived it. */
const SIGNED_OUT = `${REDIRECT_URI}signed-out`;

let settings = null;
let renewal = null;
let onSignedOut = () => {};

const stored = (name) => JSON.parse(sessionStorage.getItem(REDIRECT_URI + name));
const store = (name, value) => sessionStorage.setItem(REDIRECT_URI + name, JSON.stringify(value));
const base64Url = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const random = () => base64Url(crypto.getRandomValues(new Uint8Array(32)));

export const signInSettings = () => settings;

export async function loadSettings() {
  settings = (await fetchJson("settings.json")).signIn;
  return true;
}

/** Resolves to whether the pages may be shown. `signedOut` gets the reason whenever that ends, and perhaps a way to try again. */
export async function start(signedOut) {
  onSignedOut = signedOut;
  if (!settings) return true;
  const answer = new URLSearchParams(location.search);
  if (answer.has("state")) await finishSignIn(answer);
  return stored("tokens") !== null;
}

export async function signIn() {
  if (!crypto.subtle) throw new Error("Signing in needs this page to be served over HTTPS, or from localhost.");
  const attempt = { state: random(), verifier: random(), view: location.hash };
  store("attempt", attempt);
  const endpoints = await discovery();
  const { origin } = new URL(endpoints.token_endpoint);
  if (![location.origin, ...settings.origins].some((allowed) => new URL(allowed).origin === origin)) {
    throw new Error(`The issuer's token endpoint is on another host. The server needs the setting refcache.ui.token-origin=${origin}`);
  }
  goTo(endpoints.authorization_endpoint, {
    ...settings.parameters,
    ...(localStorage.getItem(SIGNED_OUT) !== null && { prompt: "login" }),
    response_type: "code",
    redirect_uri: REDIRECT_URI,
    scope: settings.scope,
    state: attempt.state,
    code_challenge_method: "S256",
    code_challenge: base64Url(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier))),
  });
}

/** Only a token for the key is kept, which ends within an hour of the tab's last request. */
export async function signInWithKey(text) {
  const key = text.trim().split(":").at(-1);
  if (!/^refcache_\w+$/.test(key)) throw new Error("A key begins with refcache_key_.");
  await exchange(key);
  const { name } = await fetchJson("../api/access/whoami", { headers: { Authorization: `Bearer ${stored("tokens").access}` } });
  store("tokens", { ...stored("tokens"), name });
}

async function exchange(secret, earlier) {
  const body = new URLSearchParams({ grant_type: "urn:ietf:params:oauth:grant-type:token-exchange", subject_token: secret });
  const answer = await fetchJson("../iceberg/v1/oauth/tokens", { method: "POST", body, headers: { Authorization: `Bearer ${secret}` } });
  if (earlier && stored("tokens")?.access !== earlier.access) return;
  store("tokens", { ...earlier, access: answer.access_token, ofKey: true, renewAt: Date.now() + 100 * answer.expires_in });
}

export async function signOut() {
  if (stored("tokens")?.ofKey) return forgetToken("");
  const hint = stored("tokens")?.id;
  localStorage.setItem(SIGNED_OUT, "");
  store("tokens", null);
  await endSession(hint);
}

async function endSession(hint) {
  onSignedOut("");
  try {
    const endpoint = (await discovery()).end_session_endpoint;
    // Cognito has a name of its own for where to return.
    if (endpoint) goTo(endpoint, { post_logout_redirect_uri: REDIRECT_URI, logout_uri: REDIRECT_URI, ...(hint && { id_token_hint: hint }) });
  } catch (error) {
    onSignedOut(`You are signed out here, but still signed in at the issuer. ${error.message}`, () => endSession(hint));
  }
}

export function forgetToken(reason) {
  store("tokens", null);
  onSignedOut(reason);
}

/** Undefined without sign-in. */
export async function bearer() {
  const tokens = stored("tokens");
  if (tokens?.ofKey && Date.now() > tokens.renewAt) {
    renewal ??= exchange(tokens.access, tokens).catch(() => {}).finally(() => (renewal = null));
    await renewal;
  } else if (tokens?.refresh && Date.now() > tokens.expiry - RENEW_EARLY_MILLIS) {
    // A refresh token may work only once. If it is refused, the server's 401 signs the user out.
    renewal ??= requestTokens({ grant_type: "refresh_token", refresh_token: tokens.refresh }, tokens)
      .catch((error) => {
        if ((error.status === 0 || error.status >= 500) && Date.now() > tokens.expiry) throw Object.assign(error, { status: 0 });
      })
      .finally(() => (renewal = null));
    await renewal;
  }
  return stored("tokens")?.access;
}

/** For display only: the server verifies the token. */
export function userName() {
  if (stored("tokens")?.ofKey) return stored("tokens").name;
  try {
    const payload = atob(stored("tokens").access.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const claims = JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (each) => each.charCodeAt(0))));
    return claims.upn ?? claims.preferred_username ?? claims.sub;
  } catch {
    return "";
  }
}

async function finishSignIn(answer) {
  const attempt = stored("attempt");
  store("attempt", null);
  history.replaceState(null, "", REDIRECT_URI + (attempt?.view ?? ""));
  if (answer.get("state") !== attempt?.state) throw new Error("This sign-in was not begun in this tab.");
  if (answer.has("error")) throw new Error(`The issuer refused: ${answer.get("error_description") ?? answer.get("error")}`);
  await requestTokens({ grant_type: "authorization_code", code: answer.get("code"), redirect_uri: REDIRECT_URI, code_verifier: attempt.verifier });
  localStorage.removeItem(SIGNED_OUT);
}

async function requestTokens(grant, earlier = {}) {
  const body = new URLSearchParams({ client_id: settings.clientId, ...grant });
  const answer = await fetchJson((await discovery()).token_endpoint, { method: "POST", body });
  // The user may have signed out meanwhile.
  if (earlier.refresh && stored("tokens")?.refresh !== earlier.refresh) return;
  store("tokens", {
    access: answer.access_token,
    refresh: answer.refresh_token ?? earlier.refresh,
    id: answer.id_token ?? earlier.id,
    expiry: Date.now() + 1000 * (answer.expires_in ?? 60),
  });
}

const discovery = () => fetchJson(`${settings.issuer}/.well-known/openid-configuration`);

function goTo(endpoint, parameters) {
  const url = new URL(endpoint);
  for (const [name, value] of Object.entries({ client_id: settings.clientId, ...parameters })) url.searchParams.set(name, value);
  location.assign(url);
}

async function fetchJson(url, options) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(20_000) }).catch(() => {
    throw Object.assign(new Error(`There is no answer from ${url}, or it does not allow requests from ${location.origin}.`), { status: 0 });
  });
  const body = await response.json().catch(() => ({}));
  if (response.ok) return body;
  throw Object.assign(new Error(body.error_description ?? body.message ?? `${url} answered ${response.status}.`), { status: response.status });
}
