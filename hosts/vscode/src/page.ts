/** One webview with the shared UI in it. */

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import type { Answer, Setup, ToExtension, ToPage } from "../../../web/src/platform/editor/protocol";
import type { Board } from "./board";
import { problemOf } from "./trouble";

type Request = Extract<ToExtension, { kind: "request" }>;
/** What a page asks of the editor. */
export type Wish = Exclude<ToExtension, { kind: "ready" | "request" }>;

/** The bundle is in the page itself, since each fetch would go round through the editor's service worker. */
function html(context: vscode.ExtensionContext, setup: Setup): string {
  const file = (name: string) => readFileSync(context.asAbsolutePath(`web/${name}`), "utf8");
  const [nonce, script] = [randomUUID(), file("page.js").replace(/<(?=\/script|!--)/gi, "\\x3C")];
  const data = Object.entries(setup).map(([name, value]) => `data-${name}="${value}"`);
  return `<!doctype html>
<html ${data.join(" ")}>
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src blob: data:" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <style nonce="${nonce}">${file("page.css")}</style>
    <script type="module" nonce="${nonce}">${script}</script>
  </head>
  <body></body>
</html>`;
}

export class Page {
  /** Messages that wait for the page to be ready; none once it is. */
  private held: ToPage[] | undefined = [];

  constructor(
    private readonly webview: vscode.Webview,
    private readonly board: Board,
    context: vscode.ExtensionContext,
    setup: Pick<Setup, "view" | "place">,
    grant: (wish: Wish) => void,
  ) {
    webview.options = { enableScripts: true, localResourceRoots: [] };
    webview.onDidReceiveMessage(async (message: ToExtension) => {
      if (message.kind === "request")
        this.post({ kind: "answer", id: message.id, answer: await this.relay(message) });
      else if (message.kind === "ready") this.release();
      else grant(message);
    });
    const base = `${vscode.env.uriScheme}://${context.extension.id}/`;
    webview.html = html(context, { ...setup, base, lang: vscode.env.language });
  }

  /** At once, or never if the page is not listening yet. */
  post(message: ToPage): void {
    // A page may close while its request is under way.
    this.webview.postMessage(message).then(undefined, () => {});
  }

  /** As soon as the page is ready. */
  tell(message: ToPage): void {
    if (this.held) this.held.push(message);
    else this.post(message);
  }

  private release(): void {
    for (const message of this.held ?? []) this.post(message);
    this.held = undefined;
  }

  private async relay({ path, method, type, body }: Request): Promise<Answer> {
    try {
      const response = await this.board.send(path, { method, type, body });
      const { status, headers } = response;
      return {
        status,
        type: headers.get("Content-Type") ?? "",
        body: new Uint8Array(await response.arrayBuffer()),
      };
    } catch (error) {
      return { error: problemOf(error) };
    }
  }
}
