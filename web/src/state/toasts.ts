import { signal } from "@preact/signals";
import { describeError } from "./errors";

export interface Toast {
  text: string;
  hint?: string | null;
  /** The error that the text describes. It is worded again as it is shown, since a translation may load late. */
  error?: unknown;
  tone?: "error" | "warning";
  action?: { label: string; run(): void };
}

const MAX_TOASTS = 3;
let lastId = 0;

export const toasts = signal<(Toast & { id: number })[]>([]);

export function showToast(toast: Toast): void {
  const others = toasts.value.filter(({ text }) => text !== toast.text);
  lastId += 1;
  toasts.value = [...others, { ...toast, id: lastId }].slice(-MAX_TOASTS);
}

export function dismissToast(id: number): void {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

export function showError(error: unknown): void {
  showToast({ ...describeError(error), error, tone: "error" });
}
