import { RotateCcw } from "lucide-preact";
import type { Ticket } from "../../api/types";
import { messages } from "../../i18n";
import { edit } from "../../state/commands";
import { Button } from "../../ui/Button";
import { TextDiff } from "../../ui/TextDiff";
import type { ProseDelta } from "../proseField";
import { fieldNames } from "../vocabulary";

const t = messages(
  { restoreText: "Restore the earlier text", restoredText: "Restored the earlier text" },
  { restoreText: "恢复之前的文本", restoredText: "已恢复之前的文本" },
);

/** Shows one edit of a text as a diff, with a button that restores the earlier text. */
export function Revision({ ticket, delta: { field, from, to } }: { ticket: Ticket; delta: ProseDelta }) {
  const restore = () =>
    edit(ticket.guid, { [field]: from, expect: { [field]: ticket[field] } }, t.restoredText);
  return (
    <>
      <div class="row wrap">
        <span class="faint grow">{fieldNames[field]}</span>
        {from && from !== ticket[field] && (
          <Button small icon={RotateCcw} onClick={restore}>
            {t.restoreText}
          </Button>
        )}
      </div>
      <TextDiff from={from ?? ""} to={to ?? ""} />
    </>
  );
}
