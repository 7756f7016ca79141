import "./erase.css";
import { useSignal } from "@preact/signals";
import { RefreshCw } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Attachment, Guid, Redacted } from "../../api/types";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t as ui } from "../../ui/messages";
import { WithCode } from "../../ui/Notice";
import { syncNow } from "../sync";
import { Counts } from "./Counts";
import { EraseForm } from "./EraseForm";
import { t } from "./messages";
import { close, type EraseStep } from "./opened";
import { Warnings } from "./Warnings";

const TYPING_PAUSE_MS = 300;

function titleOf(shown: EraseStep): string {
  if (shown.step === "attachment") return t.fileTitle(shown.file.name);
  return shown.step === "text" ? t.textTitle : t.erased;
}

export function EraseDialog({ shown }: { shown: EraseStep }) {
  const title = titleOf(shown);
  return (
    <Dialog key={shown.step} label={title} class="confirmation" onClose={close}>
      <header class="dialog-header">
        <h2>{title}</h2>
      </header>
      {shown.step === "text" && <TextForm initial={shown.text} />}
      {shown.step === "attachment" && <AttachmentForm ticket={shown.ticket} file={shown.file} />}
      {shown.step === "done" && <Outcome redacted={shown.redacted} />}
    </Dialog>
  );
}

/** The text can be corrected, since a selection in rendered Markdown may differ from what is stored. */
function TextForm({ initial }: { initial: string }) {
  const typed = useSignal(initial);
  const previewed = useSignal(initial);
  const text = typed.value.trim();
  useEffect(() => {
    const timer = setTimeout(() => {
      previewed.value = text;
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, previewed]);
  const settled = previewed.value;
  const what = useMemo(() => (settled ? { text: settled } : null), [settled]);

  return (
    <EraseForm what={what} isTyping={text !== settled}>
      {/* A browser's spelling checker may send what it checks to a server. */}
      <textarea
        class="boxed"
        rows={3}
        aria-label={t.text}
        placeholder={t.text}
        autofocus
        autocomplete="off"
        spellcheck={false}
        value={typed.value}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
      />
      <p class="faint">
        <WithCode text={t.textHelp} />
      </p>
    </EraseForm>
  );
}

function AttachmentForm({ ticket, file: { id } }: { ticket: Guid; file: Attachment }) {
  const what = useMemo(() => ({ attachment: { ticket, attachment: id } }), [ticket, id]);
  return (
    <EraseForm what={what}>
      <p>{t.fileHelp}</p>
    </EraseForm>
  );
}

function Outcome({ redacted }: { redacted: Redacted }) {
  function sync(): void {
    close();
    void syncNow();
  }
  return (
    <>
      <div class="dialog-body">
        {!redacted.wasErasedBefore && !redacted.isOnlyInCopies && <Counts redacted={redacted} />}
        <Warnings wasPushed={redacted.wasPushed} />
        {redacted.isJoined && <p>{t.syncNext}</p>}
      </div>
      <footer class="row wrap">
        <Button variant={redacted.isJoined ? "outline" : "primary"} autofocus onClick={close}>
          {ui.close}
        </Button>
        {redacted.isJoined && (
          <Button variant="primary" icon={RefreshCw} onClick={sync}>
            {t.syncNow}
          </Button>
        )}
      </footer>
    </>
  );
}
