/**
 * The server refuses a write that seems to hold a token or a key. A signed-in person is then asked
 * whether to store it anyway. This sits above the transport, so it holds in every host.
 */

import { signal } from "@preact/signals";
import { ApiError } from "../platform";
import { session } from "./session";

export interface SecretQuestion {
  /** What the server took it for, such as "a GitHub token". */
  secret: string;
  /** The file that holds it, if the write is an upload. */
  fileName: string | undefined;
  answer(shouldStore: boolean): void;
}

export const secretQuestion = signal<SecretQuestion | null>(null);

/** Questions wait their turn, because an upload and a command can be refused at the same time. */
let lastQuestion: Promise<boolean> = Promise.resolve(false);

function ask(secret: string, fileName: string | undefined): Promise<boolean> {
  const show = () =>
    new Promise<boolean>((resolve) => {
      function answer(shouldStore: boolean): void {
        secretQuestion.value = null;
        resolve(shouldStore);
      }
      secretQuestion.value = { secret, fileName, answer };
    });
  lastQuestion = lastQuestion.then(show);
  return lastQuestion;
}

/** Runs `write`, and runs it again if the person wants its secret stored. On a no, it rejects with the refusal. */
export async function askingAboutSecrets<T>(
  write: (keepSecrets: boolean) => Promise<T>,
  fileName?: string,
): Promise<T> {
  try {
    return await write(false);
  } catch (error) {
    const cause = error instanceof ApiError ? error.cause : undefined;
    if (cause?.kind !== "secret" || !session.value.person) throw error;
    if (!(await ask(cause.secret, fileName))) throw error;
    return write(true);
  }
}
