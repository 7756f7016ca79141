/** The server erases nothing shorter, so the page does not offer to. */
const SHORTEST_CHARACTERS = 8;

/** The parts of the page that show what a board stores: a ticket, the inbox's review and the activity feed. */
const STORED_TEXT = "main article, main .feed";

export const isLongEnough = (text: string) => [...text].length >= SHORTEST_CHARACTERS;

export interface SelectedText {
  text: string;
  /** The ticket, review or feed that it is in. */
  region: Element;
}

/** The document's own selection does not include what is selected inside an input. */
function readSelection(): { text: string; element: Element | null | undefined } {
  const input = document.activeElement;
  if (input instanceof HTMLTextAreaElement || input instanceof HTMLInputElement) {
    const text = input.value.slice(input.selectionStart ?? 0, input.selectionEnd ?? 0);
    if (text) return { text, element: input };
  }
  const selection = getSelection();
  const start = selection?.anchorNode;
  return {
    text: selection?.toString() ?? "",
    element: start instanceof Element ? start : start?.parentElement,
  };
}

/** Returns the selected text, if it is something that could be erased. */
export function selectedText(): SelectedText | null {
  const { text, element } = readSelection();
  const region = element?.closest(STORED_TEXT);
  return region && isLongEnough(text.trim()) ? { text: text.trim(), region } : null;
}
