/**
 * A drag cannot cross from the editor's sidebar to the board. Instead, the board asks for a click on a
 * lane.
 */

import { Move } from "lucide-preact";
import { host } from "../../platform";
import { pendingMove } from "../../state/pendingMove";
import { moveTo } from "../../ticket/actions";
import { statusNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { t as ui } from "../../ui/messages";
import { Notice } from "../../ui/Notice";
import type { LaneStatus } from "./lanes";
import { t } from "./messages";

const cancelPendingMove = () => host.setPendingMove?.(null);

export function PendingMoveNotice() {
  if (!pendingMove.value) return null;
  return (
    <Notice icon={Move} tone="info" class="standing">
      <p class="truncate">{t.pickLane(pendingMove.value.id, pendingMove.value.title)}</p>
      <Button small keys="Escape" onClick={cancelPendingMove}>
        {ui.cancel}
      </Button>
    </Notice>
  );
}

export function MoveHereButton({ lane }: { lane: LaneStatus }) {
  const card = pendingMove.value;
  if (!card || card.status === lane) return null;
  const moveHere = () => {
    cancelPendingMove();
    void moveTo(card, lane);
  };
  return (
    <button type="button" class="lane-offer" onClick={moveHere}>
      {t.moveTo(card.id, statusNames[lane])}
    </button>
  );
}
