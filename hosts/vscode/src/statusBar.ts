/** The items for MCP and for sync. */

import * as vscode from "vscode";
import type { SyncStatus } from "../../../web/src/api/types";
import type { Board } from "./board";
import type { Server } from "./server";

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

export function showSync(board: Board): vscode.Disposable {
  const sync = item("dostuff.sync", "DoStuff Sync", "dostuff.sync.now", 50);
  board.follow(async () => {
    const { enabled, error, unpushed, syncedAt, remote } = await board.json<SyncStatus>("/v1/sync");
    const state = syncedAt
      ? `Synced with ${remote} at ${new Date(syncedAt).toLocaleTimeString()}`
      : "Not synced yet";
    sync.text = `$(${error ? "warning" : "sync"}) DoStuff${unpushed.length > 0 ? ` ${unpushed.length}↑` : ""}`;
    sync.tooltip = `${error ? `Sync failed: ${error.message}` : state}. Click to sync now.`;
    if (enabled) sync.show();
    else sync.hide();
  });
  return sync;
}
