import type { Transport } from "..";
import { http } from "./http";
import { currentToken, onSignIn } from "./signIn";
import { listenToStream } from "./stream";

export const httpTransport: Transport = {
  request: async (method, path, body) => http(method, path, body, await currentToken()),
  fileUrl: async (path) => path,
  listen(listener) {
    listenToStream(listener);
    onSignIn(() => listener({ kind: "changed", changed: { tickets: null } }));
  },
};
