import "./erase.css";
import { useSignal } from "@preact/signals";
import { Eraser } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { afterPress } from "../../ui/afterPress";
import { Button } from "../../ui/Button";
import { t } from "./messages";
import { eraseText } from "./opened";
import { type SelectedText, selectedText } from "./selectedText";

/** Someone who selects a text in order to type over it has done so by then. */
const DELAY_MS = 350;
/** Typing over a selection or leaving its input ends it without a `selectionchange` in some browsers. */
const EVENTS = ["selectionchange", "input", "focusout"];

/**
 * Offers to erase the selected text. The button is at the foot of the window, where it covers neither the
 * selection nor the lines around it, and it never takes the focus.
 */
export function SelectionOffer() {
  const selected = useSignal<SelectedText | null>(null);
  useEffect(() => {
    let timer: number | undefined;
    function show(): void {
      selected.value = document.querySelector("dialog[open]") ? null : selectedText();
    }
    function onChange(): void {
      clearTimeout(timer);
      if (!selectedText()) selected.value = null;
      else timer = setTimeout(() => afterPress(show), DELAY_MS);
    }
    for (const name of EVENTS) document.addEventListener(name, onChange);
    return () => {
      clearTimeout(timer);
      for (const name of EVENTS) document.removeEventListener(name, onChange);
    };
  }, [selected]);

  // A panel that closes takes its selection along without any event.
  const region = selected.value?.region;
  useEffect(() => {
    if (!region) return;
    const observer = new MutationObserver(() => {
      if (!selectedText()) selected.value = null;
    });
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, [region, selected]);

  return region ? <Offer region={region} /> : null;
}

function Offer({ region }: { region: Element }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => ref.current?.showPopover(), []);
  const { left, width } = region.getBoundingClientRect();
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: this only keeps a press from clearing the selection
    <div
      ref={ref}
      popover="manual"
      class="popover erase-offer"
      style={{ left: `${left + width / 2}px` }}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Button icon={Eraser} tabIndex={-1} onClick={() => eraseText(selectedText()?.text)}>
        {t.eraseThis}
      </Button>
    </div>
  );
}
