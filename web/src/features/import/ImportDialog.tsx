import "./import.css";
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Imported, Remark } from "../../api/types";
import { formatBytes } from "../../i18n/format";
import { ApiError, host } from "../../platform";
import { importFile, undo } from "../../state/commands";
import { MOST_BYTES } from "../../ticket/files";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t as ui } from "../../ui/messages";
import { Refusal } from "../../ui/Notice";
import { useSubmit } from "../../ui/useSubmit";
import { t } from "./messages";

/** The counts always tell the whole; this only bounds the lines under them. */
const MOST_LINES = 200;

const place = ({ id, line, reason }: Remark) => `${id ? `${id}, ` : ""}${t.line(line)}: ${reason}`;

function Report({ report }: { report: Imported }) {
  const lines = [
    ...report.warnings,
    ...report.skipped.map((remark) => t.skipped(place(remark))),
    ...report.renumbered.map(({ from, to }) => t.renumbered(from, to)),
    ...report.repaired.map((remark) => t.repaired(place(remark))),
  ];
  return (
    <div class="import-report" role="status">
      <strong>{t.summary(report.added, report.updated, report.unchanged, report.skipped.length)}</strong>
      <ul>
        {lines.slice(0, MOST_LINES).map((line) => (
          <li key={line}>{line}</li>
        ))}
        {lines.length > MOST_LINES && <li>{t.more(lines.length - MOST_LINES)}</li>}
      </ul>
    </div>
  );
}

export function ImportDialog({ onClose }: { onClose(): void }) {
  const report = useSignal<Imported | null>(null);
  const busy = useSignal(false);
  const chosen = useRef<File | undefined>(undefined);
  const { submit, refusal } = useSubmit(async () => {
    const file = chosen.current;
    if (!file) return;
    if (file.size > MOST_BYTES) {
      const message = t.tooLarge(file.name, formatBytes(MOST_BYTES));
      throw new ApiError({ code: "too-large", message, hint: t.tooLargeHint });
    }
    report.value = await importFile(file);
  });

  async function choose(): Promise<void> {
    [chosen.current] = await host.pickFiles();
    busy.value = true;
    await submit();
    busy.value = false;
  }

  const command = report.value?.command;
  return (
    <Dialog label={t.heading} class="compact" onClose={onClose}>
      <header class="dialog-header">
        <h2>{t.heading}</h2>
      </header>
      <div class="dialog-body">
        {report.value ? <Report report={report.value} /> : <p>{t.explanation}</p>}
        <Refusal error={refusal} />
        <footer class="row">
          <span class="push" />
          {!report.value && <Button onClick={onClose}>{ui.cancel}</Button>}
          {command && <Button onClick={() => undo(command).then(onClose)}>{t.undo}</Button>}
          {report.value ? (
            <Button variant="primary" onClick={onClose}>
              {ui.close}
            </Button>
          ) : (
            <Button variant="primary" autofocus disabled={busy.value} onClick={choose}>
              {busy.value ? t.importing : t.choose}
            </Button>
          )}
        </footer>
      </div>
    </Dialog>
  );
}
