import { signal } from "@preact/signals";
import { refusals } from "../i18n/refusals";
import { ApiError } from "../platform";

export interface Toast {
  text: string;
  hint?: string | null;
  tone?: "error" | "warning";
  action?: { label: string; run(): void };
}

const MOST = 3;
let lastId = 0;

export const toasts = signal<(Toast & { id: number })[]>([]);

export function showToast(toast: Toast): void {
  const others = toasts.value.filter(({ text }) => text !== toast.text);
  toasts.value = [...others, { ...toast, id: ++lastId }].slice(-MOST);
}

export function dismissToast(id: number): void {
  toasts.value = toasts.value.filter((toast) => toast.id !== id);
}

/** The server words its messages to follow "error:" in a terminal. */
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function explain(error: unknown): { text: string; hint: string | null } {
  const translated = error instanceof ApiError && refusals[error.code];
  if (translated) return translated;
  return {
    text: capitalised(error instanceof Error ? error.message : String(error)),
    hint: error instanceof ApiError && error.hint ? capitalised(error.hint) : null,
  };
}

export function showError(error: unknown): void {
  showToast({ ...explain(error), tone: "error" });
}
