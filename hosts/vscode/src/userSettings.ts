/**
 * Copies the user's settings to where the binary reads them.
 *
 * The command line and `dostuff mcp` cannot ask the editor for its settings. Without the copy, a
 * `storagePath` in the user's settings would give them another board than the sidebar's.
 */

import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { userValues, type Values } from "./settings";
import { problemOf, warn } from "./trouble";

/** The binary ignores the XDG variables, since an agent's client may not pass them on. So does this. */
function copyPath(): string {
  const configFolder =
    process.platform === "win32"
      ? process.env.APPDATA || join(homedir(), "AppData", "Roaming")
      : join(homedir(), ".config");
  return join(configFolder, "dostuff", "editors", `${vscode.env.uriScheme}.json`);
}

/** It is synchronous, so that no process can be started between a change and its copy. */
function writeCopy(path: string, values: Values): void {
  if (Object.keys(values).length === 0) {
    if (existsSync(path)) rmSync(path, { force: true });
    return;
  }
  const content = `${JSON.stringify(values, null, 2)}\n`;
  if (existsSync(path) && readFileSync(path, "utf8") === content) return;
  mkdirSync(dirname(path), { recursive: true });
  // Each window writes a file of its own, and the binary reads only names that end in ".json".
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function updateCopy(): void {
  const path = copyPath();
  try {
    writeCopy(path, userValues());
  } catch (error) {
    void warn(
      `The command line and agents may not follow your DoStuff settings, because ${path} cannot be written (${problemOf(error).message}).`,
    );
  }
}

export function mirrorUserSettings(): vscode.Disposable {
  updateCopy();
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration("dostuff")) updateCopy();
  });
}
