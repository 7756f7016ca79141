/** The commands for sync, and the question that a person answers before a board goes to a remote. */

import * as vscode from "vscode";
import { escapeInvisible, SLOW_MS, unusualParts } from "../../../web/src/api/sync";
import type { Destination, JoinRequest, SyncStatus } from "../../../web/src/api/types";
import { type Board, requireTrustToSync } from "./board";
import { setForWorkspace, settings } from "./settings";
import { inform, problemOf, showError, Trouble, warn } from "./trouble";

const readStatus = (board: Board) => board.json<SyncStatus>("/v1/sync");

/** Runs a cycle that the person can cancel. With `agreedTo`, it first records their yes to syncing there. */
function runCycle(board: Board, agreedTo?: Destination): Thenable<SyncStatus> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Syncing tickets",
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    const timer = setTimeout(
      () => progress.report({ message: "waiting for the remote to answer…" }),
      SLOW_MS,
    );
    cancellation.onCancellationRequested(() =>
      board.accepted("/v1/sync", { method: "DELETE" }).catch(showError),
    );
    try {
      if (!agreedTo) return await board.json<SyncStatus>("/v1/sync", { method: "POST" });
      const sent = { method: "POST", type: "application/json", body: JSON.stringify(agreedTo) };
      return await board.json<SyncStatus>("/v1/sync/join", sent);
    } finally {
      clearTimeout(timer);
    }
  });
}

function describeJoin(request: JoinRequest): string {
  const { destination, tickets, remoteHasBoard, hasImports, previousUrl } = request;
  const { pushUrls, logRef, bridgeRef } = unusualParts(destination);
  const facts = [`Remote: ${destination.url}`, ...pushUrls.map((url) => `Pushes go to: ${url}`)];
  if (logRef) facts.push(`Log's ref: ${logRef}`);
  if (bridgeRef) facts.push(`DoStuff's ref: ${bridgeRef}`);
  if (previousUrl && previousUrl !== destination.url) facts.push(`Until now: ${previousUrl}`);
  facts.push(
    tickets === 1
      ? "Sends: 1 ticket, with its whole history"
      : `Sends: ${tickets.toLocaleString("en")} tickets, with their whole history`,
  );
  if (hasImports) facts.push("Some of them were imported from a file, which no rule has checked.");
  return [
    facts.map(escapeInvisible).join("\n"),
    remoteHasBoard
      ? "The remote already has a board. The two become one, and cannot be separated again."
      : "The remote has no board yet, so this starts one there.",
    "Anyone who can read that repository can then read every ticket, even what was edited out or trashed.",
  ].join("\n\n");
}

/** Asks the person, and syncs if they agree. */
async function askToJoin(board: Board, request: JoinRequest): Promise<void> {
  const [title, yes] = request.remoteHasBoard
    ? ["Merge this board with the remote's?", "Merge Boards"]
    : ["Send this board to the remote?", "Send Board"];
  // Enter presses the first button, so that one must be the safe one.
  const options = { modal: true, detail: describeJoin(request) };
  if ((await vscode.window.showWarningMessage(title, options, "Don't Send", yes)) !== yes) return;
  try {
    await reportCycle(board, await runCycle(board, request.destination));
  } catch (error) {
    if (problemOf(error).code !== "stale") throw error;
    const text = "The remote changed while the question was open, so nothing was sent.";
    if (await warn(text, "Sync Now")) await syncNow(board);
  }
}

async function reportCycle(board: Board, { join, error, url, remote }: SyncStatus): Promise<void> {
  if (join) return askToJoin(board, join);
  if (error?.code === "cancelled") return;
  if (error) throw new Trouble(error);
  void inform(
    url
      ? `The board is in sync with ${remote}.`
      : `There is nothing to sync yet: this board is empty, and ${remote} has none.`,
  );
}

export async function syncNow(board: Board): Promise<void> {
  await reportCycle(board, await runCycle(board));
}

/** Opens the question that a background sync is waiting on. */
export async function reviewJoin(board: Board): Promise<void> {
  requireTrustToSync();
  const { join } = await readStatus(board);
  if (join) await askToJoin(board, join);
}

/** Another source may outrank the workspace's setting, so this reports what the binary then says. */
export async function toggleSync(board: Board): Promise<void> {
  requireTrustToSync();
  const wanted = !(await readStatus(board)).enabled;
  await setForWorkspace("sync.enabled", wanted);
  const { enabled } = await readStatus(board);
  if (enabled !== wanted) return explainOverruled(enabled);
  void inform(`Ticket sync is ${enabled ? "on" : "off"} for this workspace.`);
  if (enabled) await syncNow(board);
}

async function explainOverruled(enabled: boolean): Promise<void> {
  if (enabled) {
    void warn(
      "Ticket sync is still on, because another setting outranks the workspace's. To turn it off, run `dostuff config set sync.enabled false` in a terminal.",
    );
  } else if (settings().inspect("sync.enabled")?.globalValue === false) {
    const text =
      "Ticket sync is still off, because your user settings turn it off. Reset or change it there.";
    if (await warn(text, "Open User Settings")) {
      await vscode.commands.executeCommand("workbench.action.openGlobalSettings", {
        query: "@id:dostuff.sync.enabled",
      });
    }
  } else {
    void warn(
      "Ticket sync is still off, because it was turned off outside this workspace's settings. To turn it on, run `dostuff config set sync.enabled true` in a terminal. `dostuff config` shows where each value comes from.",
    );
  }
}
