/**
 * A drag cannot cross from the editor's sidebar to the board. Instead, the board asks for a click on a
 * lane.
 */

import { Move } from "lucide-preact";
import { host } from "../../platform";
import { offered } from "../../state/offer";
import { moveTo } from "../../ticket/actions";
import { statusNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { t as ui } from "../../ui/messages";
import { Notice } from "../../ui/Notice";
import type { LaneStatus } from "./lanes";
import { t } from "./messages";

const withdraw = () => host.offerLanes?.(null);

export function OfferNotice() {
  if (!offered.value) return null;
  return (
    <Notice icon={Move} tone="info" class="standing">
      <p class="truncate">{t.pickLane(offered.value.id, offered.value.title)}</p>
      <Button small keys="Escape" onClick={withdraw}>
        {ui.cancel}
      </Button>
    </Notice>
  );
}

export function LaneOffer({ lane }: { lane: LaneStatus }) {
  const card = offered.value;
  if (!card || card.status === lane) return null;
  const take = () => {
    withdraw();
    void moveTo(card, lane);
  };
  return (
    <button type="button" class="lane-offer" onClick={take}>
      {t.stepTo(card.id, statusNames[lane])}
    </button>
  );
}
