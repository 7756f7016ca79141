/**
 * An edit of one stored text, from the first key to the server's acknowledgement.
 *
 * Invariant: what was typed is dropped only once the server has it, or when the person discards it.
 * The edit remembers the text it started from. If someone else changes the stored text meanwhile, the edit
 * is marked `changedElsewhere`, and neither text replaces the other until the person chooses.
 */

import { batch, computed, signal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { hasCause, hasCode } from "../platform";
import { load, store } from "../platform/storage";
import type { SendOptions } from "./commands";
import { draftKey } from "./drafts";
import { isRedactionOf } from "./redaction";
import { online, session } from "./session";
import { showError } from "./toasts";

interface Draft {
  text: string;
  base: string;
}

export interface TextSource {
  /** A key that identifies the field within the board. */
  name: string;
  value: string;
  /** Rejects when the text was not stored. */
  write(text: string, base: string, options: SendOptions): Promise<unknown>;
  /** A single line is trimmed, and is saved by Enter or by leaving it, never by a pause. */
  multiline?: boolean;
  /** What the text belonged to has been removed, so there is nowhere to save it. */
  isRemoved?: boolean;
}

const PAUSE_MS = 1500;

export class TextEdit {
  private readonly draft = signal<Draft | null>(null);
  private timer: number | undefined;
  private saveAgain = false;
  /** Whether a save may ask about a secret. After a pause or a no, only a save by hand may. */
  private mayAsk = true;

  readonly stored = signal("");
  readonly phase = signal<"idle" | "saving" | "failed">("idle");
  /** The text that was last left unsaved because it seems to hold a secret. */
  readonly textWithSecret = signal<string | null>(null);
  readonly focused = signal(false);
  readonly text = computed(() => this.draft.value?.text ?? this.stored.value);
  readonly base = computed(() => this.draft.value?.base ?? this.stored.value);
  readonly dirty = computed(
    () => this.draft.value !== null && this.normalise(this.text.value) !== this.base.value,
  );
  readonly changedElsewhere = computed(
    () => this.phase.value !== "saving" && this.base.value !== this.stored.value,
  );

  constructor(public source: TextSource) {
    this.stored.value = source.value;
    this.draft.value = load<Draft>(draftKey(source.name));
  }

  setText(text: string, composing = false): void {
    this.setDraft({ text, base: this.base.value });
    clearTimeout(this.timer);
    if (this.source.multiline && !composing) this.timer = setTimeout(() => this.saveInPause(), PAUSE_MS);
  }

  /** A question would take the next keys of someone who is still typing, so this never asks one. */
  private saveInPause(): void {
    this.mayAsk = false;
    this.autosave();
  }

  /** Takes in the server's current value. */
  receive(value: string): void {
    batch(() => {
      this.stored.value = value;
      if (this.draft.value && value !== this.base.value && isRedactionOf(value, this.base.value)) {
        this.setDraft({ text: this.dirty.value ? this.text.value : value, base: value });
      }
      if (this.phase.value === "saving" || !this.draft.value || this.normalise(this.text.value) !== value)
        return;
      this.phase.value = "idle";
      this.rebase(value);
    });
  }

  blur(): void {
    this.focused.value = false;
    this.autosave();
    this.dropSavedDraft();
  }

  /**
   * Called when the field leaves the screen. A draft without unsaved changes is dropped, even if the text
   * changed elsewhere.
   */
  close(): void {
    this.blur();
    if (this.draft.value && !this.dirty.value && this.phase.value !== "saving") this.discard();
  }

  autosave(): void {
    const wasRefused = this.textWithSecret.value === this.normalise(this.text.value);
    if (session.value.autoSave && !wasRefused) void this.write();
  }

  /** Saves because the person has asked for it. */
  save(): Promise<void> {
    this.mayAsk = true;
    return this.write();
  }

  private async write(): Promise<void> {
    clearTimeout(this.timer);
    this.saveAgain = this.phase.value === "saving";
    if (this.saveAgain || !this.dirty.value || this.changedElsewhere.value || this.source.isRemoved) return;

    const text = this.normalise(this.text.value);
    const base = this.base.value;
    const { mayAsk } = this;
    this.phase.value = "saving";
    try {
      await this.source.write(text, base, { mayAsk });
    } catch (error) {
      batch(() => {
        if (this.stored.value === text) this.stored.value = base;
        this.phase.value = "failed";
        if (hasCause(error, "secret")) this.textWithSecret.value = text;
      });
      if (mayAsk && hasCause(error, "secret")) this.mayAsk = false;
      // These errors are shown beside the field, so they need no toast.
      if (!hasCode(error, "stale", "offline", "secret")) showError(error);
      // Pressing Save also leaves the field, and so can come during an autosave that may not ask.
      if (!mayAsk && this.mayAsk) await this.write();
      return;
    }
    batch(() => {
      this.stored.value = text;
      this.phase.value = "idle";
      this.forgetSecret();
      this.rebase(text);
    });
    if (this.saveAgain) await this.write();
  }

  /** Saves the text that was typed here over the change that was made elsewhere. */
  overwrite(): void {
    this.rebase(this.stored.value);
    void this.save();
  }

  discard(): void {
    this.setDraft(null);
    this.forgetSecret();
    if (this.phase.value === "failed") this.phase.value = "idle";
  }

  /** Changes every text that the edit holds in the same way, without saving anything. */
  rewrite(change: (text: string) => string): void {
    const draft = this.draft.value;
    const declined = this.textWithSecret.value;
    this.source = { ...this.source, value: change(this.source.value) };
    batch(() => {
      this.stored.value = change(this.stored.value);
      this.textWithSecret.value = declined && change(declined);
      if (draft) this.setDraft({ text: change(draft.text), base: change(draft.base) });
    });
  }

  private forgetSecret(): void {
    this.textWithSecret.value = null;
    this.mayAsk = true;
  }

  private normalise(text: string): string {
    return this.source.multiline ? text : text.trim().replace(/\s*\n\s*/g, " ");
  }

  private rebase(base: string): void {
    if (this.draft.value) this.setDraft({ text: this.text.value, base });
    this.dropSavedDraft();
  }

  /**
   * Drops the draft once it is saved. It is kept while the field has the focus, so that a live update
   * cannot replace the text under the caret.
   */
  private dropSavedDraft(): void {
    const busy =
      this.focused.value || this.dirty.value || this.changedElsewhere.value || this.phase.value === "saving";
    if (this.draft.value && !busy) this.discard();
  }

  private setDraft(draft: Draft | null): void {
    this.draft.value = draft;
    store(draftKey(this.source.name), this.dirty.value ? draft : null);
  }
}

const edits = new Map<string, TextEdit>();

export function rewriteTextEdits(change: (text: string) => string): void {
  for (const edit of edits.values()) edit.rewrite(change);
}

/** Whether the field has the caret or unsaved text. A component that calls this is redrawn when that changes. */
export function isBeingEdited(name: string): boolean {
  const edit = edits.get(name);
  return edit !== undefined && (edit.focused.value || edit.dirty.value);
}

export function useTextEdit(source: TextSource): TextEdit {
  const edit = edits.get(source.name) ?? new TextEdit(source);
  edits.set(source.name, edit);
  edit.source = source;

  useLayoutEffect(() => edit.receive(source.value), [edit, source.value]);
  useEffect(() => {
    const stopRetrying = online.subscribe((isOnline) => {
      if (isOnline && edit.phase.value === "failed") edit.autosave();
    });
    return () => {
      stopRetrying();
      edit.close();
    };
  }, [edit]);
  return edit;
}
