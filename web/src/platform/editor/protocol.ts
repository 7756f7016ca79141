/** What a webview and the extension in `hosts/vscode` say to each other. */

import type { Card, Changed, Problem } from "../../api/types";

export type ToExtension =
  | { kind: "ready" }
  | {
      kind: "request";
      id: number;
      method: string;
      path: string;
      type?: string;
      body?: string | Uint8Array<ArrayBuffer>;
    }
  /** The route leads to another view, which has a panel of its own. */
  | { kind: "openView"; view: string; route: Record<string, string | null> }
  | { kind: "openUrl"; url: string }
  | { kind: "openFile"; path: string }
  | { kind: "openAttachment"; path: string; name: string }
  | { kind: "openCommit"; sha: string }
  | { kind: "copy"; text: string }
  /** The extension passes this on to the other pages. Null stands for an attachment. */
  | { kind: "erased"; text: string | null }
  /** A card was dragged in the sidebar, and the board should ask for a lane. Null cancels this. */
  | { kind: "offerLanes"; card: Card | null };

export type Answer = { status: number; type: string; body: Uint8Array<ArrayBuffer> } | { error: Problem };

export type ToPage =
  | { kind: "answer"; id: number; answer: Answer }
  | { kind: "changed"; changed: Changed }
  | { kind: "lost" }
  | { kind: "erased"; text: string | null }
  | { kind: "navigate"; route: Record<string, string | null> }
  | { kind: "newTicket"; description?: string }
  | { kind: "focusSearch" }
  | { kind: "offerLanes"; card: Card | null };

/** The `data-` attributes of a page's root. */
export interface Setup {
  view: string;
  place: "sidebar" | "panel";
  /** An address that opens the editor. */
  base: string;
  lang: string;
  /** The answer to `GET /v1/session`, percent-encoded, or empty. It saves the page a round trip. */
  session: string;
}
