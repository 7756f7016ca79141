/** How the editor's settings and workspace reach the binary. */

import { join } from "node:path";
import * as vscode from "vscode";
import { capabilities, contributes } from "../package.json";

export const settings = () => vscode.workspace.getConfiguration("dostuff");

/** The folder whose board this window shows, if it has one on disk. */
export const folder = () =>
  vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;

/** Only those that someone has set, so that the board's own config still counts for the rest. */
function chosenSettings(): Record<string, unknown> {
  const restricted = vscode.workspace.isTrusted
    ? []
    : capabilities.untrustedWorkspaces.restrictedConfigurations;
  const chosen = Object.keys(contributes.configuration.properties).map((key) => {
    const { workspaceValue, globalValue } = vscode.workspace.getConfiguration().inspect(key) ?? {};
    return [key, restricted.includes(key) ? globalValue : (workspaceValue ?? globalValue)];
  });
  return Object.fromEntries(chosen);
}

export interface Invocation {
  program: string;
  /** They name the board, and go before the command. */
  args: string[];
  env: Record<string, string>;
}

/** Holds the board of a window that has no folder, which takes its name. */
export const ownFolder = (context: vscode.ExtensionContext) =>
  vscode.Uri.joinPath(context.globalStorageUri, "Personal");

export const bundledFolder = (context: vscode.ExtensionContext) => context.asAbsolutePath("bin");

/** `port` is for MCP, unless the settings name one. */
export function invocation(context: vscode.ExtensionContext, port?: number): Invocation {
  const chosen = chosenSettings();
  chosen["dostuff.mcp.port"] ||= port;
  const bundled = join(bundledFolder(context), process.platform === "win32" ? "dostuff.exe" : "dostuff");
  const [root, own] = [folder(), ownFolder(context).fsPath];
  return {
    program: String(chosen["dostuff.binaryPath"] || bundled),
    args: root ? ["--workspace", root] : ["--workspace", own, "--storage-dir", own],
    env: {
      DOSTUFF_EDITOR_SETTINGS: JSON.stringify(chosen),
      ...(!vscode.workspace.isTrusted && { DOSTUFF_UNTRUSTED: "1" }),
    },
  };
}
