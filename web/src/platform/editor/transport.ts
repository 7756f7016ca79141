/** The extension makes each request, so the page works wherever the editor does. */

import { ApiError, type Transport } from "..";
import { checkResponse, encodeBody } from "../requests";
import { editor, on } from "./channel";
import type { Answer } from "./protocol";

const waiting = new Map<number, (answer: Answer) => void>();
let lastId = 0;

on("answer", ({ id, answer }) => {
  waiting.get(id)?.(answer);
  waiting.delete(id);
});

async function relay(method: string, path: string, given?: unknown): Promise<Response> {
  const { type, content } = encodeBody(given) ?? {};
  const body = content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
  const answer = await new Promise<Answer>((resolve) => {
    lastId += 1;
    waiting.set(lastId, resolve);
    editor.postMessage({ kind: "request", id: lastId, method, path, type, body });
  });
  if ("error" in answer) throw new ApiError(answer.error);
  return checkResponse(
    new Response(answer.body, { status: answer.status, headers: { "Content-Type": answer.type } }),
  );
}

export const editorTransport: Transport = {
  request: async (method, path, body) => (await relay(method, path, body)).json(),
  fileUrl: async (path) => URL.createObjectURL(await (await relay("GET", path)).blob()),
  listen(listener) {
    on("changed", listener);
    on("lost", listener);
  },
  announceErasure: (text) => editor.postMessage({ kind: "erased", text }),
  onErasure: (listener) => on("erased", ({ text }) => listener(text)),
};
