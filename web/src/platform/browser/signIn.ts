/** Tokens are kept per board, because different boards take turns on one port. */

import type { Session, Token } from "../../api/types";
import { showError } from "../../state/toasts";
import { load, store } from "../storage";
import { http } from "./http";

export const SESSION_PATH = "/v1/session";

const tokenKey = (root: string) => `token:${root}`;

/** Settles with the session as it was at sign-in. */
let signedIn: Promise<Session> | undefined;
/** Keeps the sign-in for this page's life when storage is forbidden. */
let granted: string | null = null;
/** Taken from the address before any navigation can drop it, and kept until the server answers. */
let code: string | null = null;

/** Takes the one-time code out of the address, so that it stays out of history and copied links. */
function takeCode(): string | null {
  const found = new URLSearchParams(location.hash.slice(1)).get("code");
  if (found) history.replaceState(history.state, "", location.pathname + location.search);
  return found;
}

const tokenOf = ({ root }: Session) => load<string>(tokenKey(root)) ?? granted;

/** Only the session says which board this is, so it is asked for with the token of the last one. */
async function signIn(): Promise<Session> {
  code = takeCode() ?? code;
  const guess = load<string>(tokenKey(load<string>("lastRoot") ?? ""));
  const session = await http<Session>("GET", SESSION_PATH, undefined, guess);
  store("lastRoot", session.root);
  if (code) {
    try {
      granted = (await http<Token>("POST", "/v1/sign-in", { code })).token;
      store(tokenKey(session.root), granted);
    } catch (error) {
      // A spent link is harmless to someone who is signed in already.
      if (!tokenOf(session)) showError(error);
    }
    code = null;
  }
  const token = tokenOf(session);
  return token === guess ? session : http<Session>("GET", SESSION_PATH, undefined, token);
}

function ensureSignedIn(): Promise<Session> {
  signedIn ??= signIn().catch((error) => {
    signedIn = undefined;
    throw error;
  });
  return signedIn;
}

export const currentToken = async () => tokenOf(await ensureSignedIn());

/** Signing in reads the session anyway, so the first to ask for it gets that answer. */
export const readSession = async () =>
  signedIn ? http<Session>("GET", SESSION_PATH, undefined, await currentToken()) : ensureSignedIn();

/** Calls back when a sign-in link is opened in this tab or in another. */
export function onSignIn(callback: () => void): void {
  addEventListener("hashchange", () => {
    signedIn = undefined;
    callback();
  });
  addEventListener("storage", ({ key }) => {
    if (key === null || key.includes(":token:")) callback();
  });
}
