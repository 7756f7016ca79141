/** The items for MCP and for sync. */

import * as vscode from "vscode";
import { escapeInvisible } from "../../../web/src/api/sync";
import type { SyncStatus } from "../../../web/src/api/types";
import type { Board } from "./board";
import type { Server } from "./server";
import { asSentences } from "./trouble";

function item(id: string, name: string, command: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right, priority), {
    name,
    command,
  });
}

export function showMcp(server: Server): vscode.Disposable {
  const mcp = item("dostuff.mcp", "DoStuff MCP", "dostuff.mcp.toggle", 51);
  const draw = () => {
    const port = server.serving?.mcp?.port;
    mcp.text = port ? `$(plug) DoStuff MCP :${port}` : "$(debug-disconnect) DoStuff MCP";
    mcp.tooltip = port
      ? `Agents connect to http://127.0.0.1:${port}/mcp. Click to turn it off.`
      : "MCP is off. Click to turn it on.";
  };
  server.onDidChange(draw);
  draw();
  mcp.show();
  return mcp;
}

/** How the item for sync looks. `background` names one of the two colours that the status bar allows. */
function describeSync(status: SyncStatus): { text: string; tooltip: string; background?: string } {
  const { join, error, unpushed, syncedAt, remote } = status;
  if (join) {
    const url = escapeInvisible(join.destination.url);
    return {
      text: "$(cloud-upload) DoStuff: waiting for your yes",
      tooltip: `Nothing is sent to ${url} until you agree. Click to review.`,
    };
  }
  const count = unpushed.length > 0 ? ` ${unpushed.length}↑` : "";
  if (error) {
    return {
      text: `$(warning) DoStuff: sync failed${count}`,
      tooltip: `Sync failed. ${asSentences(error)} Click to try again.`,
      background: "statusBarItem.warningBackground",
    };
  }
  const state = syncedAt
    ? `Synced with ${remote} at ${new Date(syncedAt).toLocaleTimeString()}`
    : "Not synced yet";
  return { text: `$(sync) DoStuff${count}`, tooltip: `${state}. Click to sync now.` };
}

export function showSync(board: Board): vscode.Disposable {
  const sync = item("dostuff.sync", "DoStuff Sync", "dostuff.sync.now", 50);
  board.follow(async () => {
    const status = await board.json<SyncStatus>("/v1/sync");
    const { text, tooltip, background } = describeSync(status);
    sync.text = text;
    sync.tooltip = tooltip;
    sync.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    sync.command = status.join ? "dostuff.sync.review" : "dostuff.sync.now";
    // A board that is synced by hand has an item only while something is wrong.
    if (status.enabled || (status.url && status.error)) sync.show();
    else sync.hide();
  });
  return sync;
}
