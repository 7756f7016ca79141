/** One webview with the shared UI in it. */

import * as vscode from "vscode";
import type { Answer, Setup, ToExtension, ToPage } from "../../../web/src/platform/editor/protocol";
import type { Board } from "./board";
import { problemOf } from "./trouble";

type Request = Extract<ToExtension, { kind: "request" }>;
/** What a page asks of the editor. */
export type Wish = Exclude<ToExtension, { kind: "ready" | "request" }>;

function html(webview: vscode.Webview, bundle: vscode.Uri, setup: Setup): string {
  const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(bundle, name));
  const own = webview.cspSource;
  const data = Object.entries(setup).map(([name, value]) => `data-${name}="${value}"`);
  return `<!doctype html>
<html ${data.join(" ")}>
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own}; style-src ${own}; font-src ${own}; img-src ${own} blob: data:" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <link rel="stylesheet" href="${file("page.css")}" />
    <script type="module" src="${file("page.js")}"></script>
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
    const bundle = vscode.Uri.joinPath(context.extensionUri, "web");
    webview.options = { enableScripts: true, localResourceRoots: [bundle] };
    webview.onDidReceiveMessage(async (message: ToExtension) => {
      if (message.kind === "request")
        this.post({ kind: "answer", id: message.id, answer: await this.relay(message) });
      else if (message.kind === "ready") this.release();
      else grant(message);
    });
    const base = `${vscode.env.uriScheme}://${context.extension.id}/`;
    this.session()
      .then((session) => {
        webview.html = html(webview, bundle, { ...setup, base, lang: vscode.env.language, session });
      })
      // The page may have closed meanwhile.
      .catch(() => {});
  }

  /** Empty unless the server is up, so that the page never waits for it to start. */
  private async session(): Promise<string> {
    if (!this.board.server.serving) return "";
    const text = this.board.accepted("/v1/session").then((response) => response.text());
    return text.then(encodeURIComponent, () => "");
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
