import type { Transport } from "..";
import { fileUrl } from "./files";
import { http } from "./http";
import { currentToken, onSignIn, readSession, SESSION_PATH } from "./signIn";
import { listenToStream } from "./stream";

const erasures = new BroadcastChannel("dostuff:erasures");

export const httpTransport: Transport = {
  request: async <T>(method: string, path: string, body?: unknown) =>
    path === SESSION_PATH ? (readSession() as Promise<T>) : http<T>(method, path, body, await currentToken()),
  fileUrl,
  listen(listener) {
    listenToStream(listener);
    onSignIn(() => listener({ kind: "changed", changed: { tickets: null } }));
  },
  announceErasure: (text) => erasures.postMessage(text),
  onErasure: (listener) => erasures.addEventListener("message", ({ data }) => listener(data)),
};
