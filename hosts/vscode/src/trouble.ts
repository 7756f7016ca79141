/** What went wrong, and telling the user. */

import * as vscode from "vscode";
import type { Problem } from "../../../web/src/api/types";

export class Trouble extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.message}${problem.hint ? `: ${problem.hint}` : ""}`);
  }
}

export const trouble = (code: string, message: string, hint: string | null = null) =>
  new Trouble({ code, message, hint });

export const problemOf = (error: unknown): Problem =>
  error instanceof Trouble
    ? error.problem
    : { code: "offline", message: error instanceof Error ? error.message : String(error), hint: null };

/** A notification turns `[text](command:…)` into a link, and a ticket's text must stay text. */
export const plain = (text: string) => text.replaceAll("](", "] (");

export const inform = <T extends string>(text: string, ...actions: T[]) =>
  vscode.window.showInformationMessage(plain(text), ...actions);

export const warn = <T extends string>(text: string, ...actions: T[]) =>
  vscode.window.showWarningMessage(plain(text), ...actions);

/** The binary words its messages to follow "error:" and "hint:" in a terminal. */
export function asSentences({ message, hint }: Problem): string {
  const sentences = [message, hint].flatMap((text) =>
    text ? [`${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`] : [],
  );
  return sentences.join(" ");
}

export function showError<T extends string>(error: unknown, ...actions: T[]) {
  return vscode.window.showErrorMessage(plain(asSentences(problemOf(error))), ...actions);
}
