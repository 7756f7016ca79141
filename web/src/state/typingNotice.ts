/** Tells the person why their keys do nothing after the field that they were typing in has gone. */

import { messages } from "../i18n";
import { isDiscardingKeys } from "../shortcuts/typing";
import { showToast } from "./toasts";

const t = messages(
  { fieldHasGone: "The field that you were typing in has gone. Press Esc to use the keys again." },
  { fieldHasGone: "你正在输入的文本框已不存在。按 Esc 可恢复使用快捷键。" },
);

export function announceDiscardedKeys(): void {
  isDiscardingKeys.subscribe((isDiscarding) => {
    if (isDiscarding) showToast({ text: t.fieldHasGone, tone: "warning" });
  });
}
