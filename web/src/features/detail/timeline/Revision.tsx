import { RotateCcw } from "lucide-preact";
import type { Ticket } from "../../../api/types";
import { edit } from "../../../state/commands";
import { fieldNames } from "../../../ticket/vocabulary";
import { Button } from "../../../ui/Button";
import { TextDiff } from "../../../ui/TextDiff";
import { t } from "../messages";
import type { ProseDelta } from "./coalesce";

/** One edit of a text, and the way back to what it replaced. */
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
