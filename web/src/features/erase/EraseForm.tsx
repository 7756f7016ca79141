import { useSignal } from "@preact/signals";
import { useQuery } from "@tanstack/preact-query";
import { RefreshCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { api } from "../../api/client";
import type { ToErase } from "../../api/types";
import { ErrorNotice } from "../../common/ErrorNotice";
import { hasCause } from "../../platform";
import { allAnswered } from "../../state/commands";
import { describeError } from "../../state/errors";
import { Button } from "../../ui/Button";
import { t as ui } from "../../ui/messages";
import { Notice } from "../../ui/Notice";
import { Counts } from "./Counts";
import { erase } from "./erase";
import { t } from "./messages";
import { close, opened } from "./opened";
import { Warnings } from "./Warnings";

interface Props {
  /** Null while there is nothing to preview. */
  what: ToErase | null;
  /** The person is still typing, so `what` is not what the form shows. */
  isTyping?: boolean;
  /** Says what is to be erased. */
  children: ComponentChildren;
}

/** Previews an erasure, and carries out exactly that one when told to. */
export function EraseForm({ what, isTyping = false, children }: Props) {
  const isErasing = useSignal(false);
  const failure = useSignal<{ what: ToErase; error: unknown } | null>(null);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["redaction", what],
    // Opening the dialog can set off an autosave, which the counts must include.
    queryFn: () => allAnswered().then(() => what && api.previewRedaction(what)),
    // A preview reads the whole log, so it is not repeated after every write to the board.
    staleTime: "static",
    gcTime: 0,
  });
  const isSearching = isTyping || (what !== null && isFetching);
  const preview = isSearching || error ? null : data;
  const refusal = failure.value?.what === what ? failure.value.error : null;

  async function confirm(): Promise<void> {
    if (!what || !preview) return;
    isErasing.value = true;
    try {
      opened.value = { step: "done", redacted: await erase({ erase: what, plan: preview.plan }) };
    } catch (error) {
      failure.value = { what, error };
      await refetch();
    }
    isErasing.value = false;
  }

  return (
    <>
      <div class="dialog-body">
        <fieldset class="erase-subject" disabled={isErasing.value}>
          {children}
        </fieldset>
        <div class="erase-preview" aria-live="polite">
          {preview && <Refusal error={refusal} />}
          {preview ? <Counts redacted={preview} /> : <NoCounts isSearching={isSearching} error={error} />}
          {preview && <Warnings wasPushed={preview.wasPushed} />}
        </div>
      </div>
      <footer class="row wrap">
        <strong class="grow">{t.final}</strong>
        <Button variant="outline" autofocus onClick={close}>
          {ui.cancel}
        </Button>
        <Button variant="destructive" disabled={!preview || isErasing.value} onClick={confirm}>
          {isErasing.value ? t.erasing : t.confirm}
        </Button>
      </footer>
    </>
  );
}

function Refusal({ error }: { error: unknown }) {
  if (!hasCause(error, "changedSinceShown")) return <ErrorNotice error={error} />;
  return (
    <Notice icon={RefreshCw} tone="warning">
      <p>{t.outdated}</p>
    </Notice>
  );
}

function NoCounts({ isSearching, error }: { isSearching: boolean; error: unknown }) {
  if (isSearching || !error)
    return <p class="erase-counts faint">{isSearching ? t.searching : t.pasteText}</p>;
  const { text, hint } = describeError(error);
  return (
    <div class="erase-counts">
      <strong>{text}</strong>
      <p class="faint">{hint}</p>
    </div>
  );
}
