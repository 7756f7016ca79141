import { signal } from "@preact/signals";
import { describeError } from "./errors";

export interface Toast {
  text: string;
  hint?: string | null;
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
  showToast({ ...describeError(error), tone: "error" });
}
