/** Tells the person why their keys do nothing while they type and no field receives it. */

import { messages } from "../i18n";
import { hasHeldBackShortcut, isDiscardingKeys } from "../shortcuts/typing";
import { showToast } from "./toasts";

const t = messages(
  {
    fieldHasGone: "The field that you were typing in has gone. Press Esc to use the keys again.",
    noField: "You seem to be typing, but not in a field. Shortcuts work again when you pause.",
  },
  {
    fieldHasGone: "你正在输入的文本框已不存在。按 Esc 可恢复使用快捷键。",
    noField: "你似乎在输入文字，但光标不在文本框中。稍作停顿后，快捷键即可恢复。",
  },
);

export function announceDiscardedKeys(): void {
  isDiscardingKeys.subscribe((isDiscarding) => {
    if (isDiscarding) showToast({ text: t.fieldHasGone, tone: "warning" });
  });
  hasHeldBackShortcut.subscribe((hasHeldBack) => {
    if (hasHeldBack) showToast({ text: t.noField, tone: "warning" });
  });
}
