/**
 * All writes go through this module. Each is shown optimistically, sent in order, and rolled back if it is
 * refused.
 */

import { api, type DateOrder } from "../api/client";
import type { Applied, Command, CommandId, Imported, Patch, PlanId } from "../api/types";
import { messages } from "../i18n";
import { holdReads, refresh } from "./cache";
import { applyOptimistically, checkpoint } from "./optimistic";
import { askingAboutSecrets } from "./secrets";
import { showError, showToast } from "./toasts";
import { markSeen } from "./unread";

const t = messages(
  { undo: "Undo", undone: "Undone", nothingToUndo: "Nothing to undo" },
  { undo: "撤销", undone: "已撤销", nothingToUndo: "没有可撤销的操作" },
);

/**
 * The writes that overlap in time, and a function that restores the cache to its state before the first of
 * them.
 */
let pendingWrites: { rollBack(): void; shown: Set<Command>; unanswered: number } | null = null;
let queue: Promise<unknown> = Promise.resolve();
let undoable: CommandId[] = [];

function record(applied: Applied): Applied {
  markSeen(applied.tickets);
  if (applied.command) undoable.push(applied.command);
  for (const text of applied.warnings) showToast({ text, tone: "warning" });
  return applied;
}

export interface SendOptions {
  /** From the preview that the person saw. The command is refused if it would now do anything else. */
  plan?: PlanId;
  /** False if the person has already declined to store a secret here. One is then refused without a question. */
  mayAsk?: boolean;
}

/** Sends a command, and rejects if the server refuses it. Use `run` unless you show the error yourself. */
export async function send(command: Command, { plan, mayAsk = true }: SendOptions = {}): Promise<Applied> {
  const releaseReads = holdReads();
  pendingWrites ??= { rollBack: checkpoint(), shown: new Set(), unanswered: 0 };
  const current = pendingWrites;
  current.unanswered += 1;
  current.shown.add(command);
  applyOptimistically(command);

  const write = (keepSecrets: boolean) => api.command(command, { plan, keepSecrets });
  const answer = queue.then(() => (mayAsk ? askingAboutSecrets(write) : write(false)));
  queue = answer.catch(() => {});
  try {
    const applied = await answer;
    return command.op === "undo" ? applied : record(applied);
  } catch (error) {
    current.shown.delete(command);
    current.rollBack();
    current.shown.forEach(applyOptimistically);
    throw error;
  } finally {
    current.unanswered -= 1;
    if (current.unanswered === 0) pendingWrites = null;
    releaseReads();
  }
}

/** Resolves once every write sent so far has its answer. */
export const allAnswered = () => queue;

/** Says what a command did, and offers to undo it. */
export function announce(text: string, { command }: Applied): void {
  if (command) showToast({ text, action: { label: t.undo, run: () => undo(command) } });
}

/** Shows a refusal as a toast and resolves to null. `done` is announced on success. */
export async function run(command: Command, done?: string): Promise<Applied | null> {
  try {
    const applied = await send(command);
    if (done) announce(done, applied);
    return applied;
  } catch (error) {
    showError(error);
    return null;
  }
}

export const edit = (guid: string, patch: Patch, done?: string) =>
  run({ op: "edit", tickets: [guid], patch }, done);

export const upload = (guid: string, file: File) =>
  askingAboutSecrets((keepSecrets) => api.attach(guid, file, { keepSecrets }), file.name)
    .then(record, showError)
    .finally(refresh);

export async function importFile(file: File, dates?: DateOrder): Promise<Imported> {
  const report = await api.import(file, dates).finally(refresh);
  if (report.command) undoable.push(report.command);
  return report;
}

export async function undo(command: CommandId): Promise<void> {
  undoable = undoable.filter((id) => id !== command);
  const applied = await run({ op: "undo", command });
  if (!applied) return;
  markSeen(applied.tickets);
  showToast({ text: t.undone });
}

/** After an erasure, an undo of an earlier command would seem to have undone the erasure. */
export function forgetUndoable(): void {
  undoable = [];
}

/** Undoes this page's latest command, never one that somebody else has made since. */
export async function undoLast(): Promise<void> {
  await queue;
  const command = undoable.at(-1);
  if (command) await undo(command);
  else showToast({ text: t.nothingToUndo });
}
