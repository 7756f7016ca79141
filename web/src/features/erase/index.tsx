import { Eraser } from "lucide-preact";
import { lazy } from "../../common/lazy";
import { session } from "../../state/session";
import type { MenuItem } from "../../ui/Menu";
import { t } from "./messages";
import { eraseText, opened } from "./opened";
import { SelectionOffer } from "./SelectionOffer";
import { isLongEnough } from "./selectedText";

export { followErasures } from "./forget";
export { eraseAttachment } from "./opened";
export { selectedText } from "./selectedText";

const EraseDialog = lazy(async () => (await import("./EraseDialog")).EraseDialog);

/** The offer that a selection brings up, or the dialog. Only a signed-in person gets either. */
export function Erasing() {
  if (!session.value.person) return null;
  return opened.value ? <EraseDialog shown={opened.value} /> : <SelectionOffer />;
}

/** The menu item that opens the dialog with no text in it. */
export function eraseItems(): MenuItem[] {
  return session.value.person ? [{ label: t.eraseSecret, icon: <Eraser />, select: () => eraseText() }] : [];
}

/** The menu item that opens the dialog with `text` in it, if that could be erased. */
export function eraseItemsFor(text: string): MenuItem[] {
  if (!session.value.person || !isLongEnough(text)) return [];
  return [{ label: t.eraseThis, icon: <Eraser />, select: () => eraseText(text) }];
}
