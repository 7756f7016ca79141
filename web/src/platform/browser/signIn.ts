/** Tokens are kept per board, because different boards take turns on one port. */

import type { Session, Token } from "../../api/types";
import { showError } from "../../state/toasts";
import { load, store } from "../storage";
import { http } from "./http";

let tokenKey: Promise<string> | undefined;
/** Keeps the sign-in for this page's life when storage is forbidden. */
let granted: string | null = null;

/** Takes the one-time code out of the address, so that it stays out of history and copied links. */
function takeCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code) history.replaceState(null, "", location.pathname + location.search);
  return code;
}

async function signIn(): Promise<string> {
  const { root } = await http<Session>("GET", "/v1/session");
  const key = `token:${root}`;
  const code = takeCode();
  if (code) {
    try {
      granted = (await http<Token>("POST", "/v1/sign-in", { code })).token;
      store(key, granted);
    } catch (error) {
      // A spent link is harmless to someone who is signed in already.
      if (!load(key)) showError(error);
    }
  }
  return key;
}

export async function currentToken(): Promise<string | null> {
  tokenKey ??= signIn().catch((error) => {
    tokenKey = undefined;
    throw error;
  });
  return load<string>(await tokenKey) ?? granted;
}

/** Calls back when a sign-in link is opened in this tab or in another. */
export function onSignIn(callback: () => void): void {
  addEventListener("hashchange", () => {
    tokenKey = undefined;
    callback();
  });
  addEventListener("storage", ({ key }) => {
    if (key === null || key.includes(":token:")) callback();
  });
}
