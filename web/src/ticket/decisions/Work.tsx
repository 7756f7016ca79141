import { CircleHelp, Clock } from "lucide-preact";
import type { Command, Status } from "../../api/types";
import { draft } from "../../state/drafts";
import { Checkbox } from "../../ui/Checkbox";
import { decide } from "../actions";
import { t as shared } from "../messages";
import { actorName, statusNames } from "../vocabulary";
import { DecisionButtons } from "./Decision";
import { Frame } from "./Frame";
import type { ItemOf } from "./items";
import { t } from "./messages";
import { BriefReview, WholeReview } from "./review/Review";
import { type Answer, type ItemProps, useAnswer } from "./useAnswer";

/** A request to complete or close a ticket, or a ticket that is in Verification although nobody asked. */
export function WorkItem(props: ItemProps<ItemOf<"work">>) {
  const { item, place } = props;
  const { request, review } = item;
  const answer = useAnswer(props);
  const asks = request?.target === "Closed" ? t.asksClose : t.asksComplete;
  const Review = place === "inbox" ? WholeReview : BriefReview;
  return (
    <Frame
      answer={answer}
      label={request ? t.request : t.leftInVerification}
      icon={request ? Clock : CircleHelp}
      heading={request ? asks(actorName(request.by)) : t.nobodyAsked}
      buttons={<Buttons answer={answer} item={item} />}
    >
      <Review review={review} request={request} />
    </Frame>
  );
}

function Buttons({ answer, item: { request, review } }: { answer: Answer; item: ItemOf<"work"> }) {
  const { ticket, state } = review;
  const tickets = [ticket.guid];
  const canSendBack = request !== null && ticket.status === "Verification";
  const choice = draft<boolean | null>(`${ticket.guid}:send-back`, null);
  const sendBack = canSendBack ? (choice.value ?? request.target === "Complete") : undefined;

  const approveLabel = request?.target === "Closed" ? t.approveClosing : t.approve;

  function move(status: Status, note?: string) {
    const command: Command = { op: "edit", tickets, patch: { status, note, expect: { review: state } } };
    return decide(ticket, command, shared.moved(ticket.id, statusNames[status]));
  }
  function approve() {
    if (!request) return move("Complete");
    const command: Command = { op: "decide", tickets, ask: request.id, shown: state, verdict: "approved" };
    return decide(ticket, command, shared.approved(ticket.id));
  }
  async function deny(reason: string) {
    if (!request) return move("Working", reason.trim() || undefined);
    const applied = await decide(
      ticket,
      { op: "decide", tickets, ask: request.id, shown: state, verdict: "denied", reason, sendBack },
      shared.denied(ticket.id),
    );
    if (applied) choice.value = null;
    return applied;
  }

  return (
    <DecisionButtons
      answer={answer}
      name={ticket.guid}
      approveLabel={request ? approveLabel : t.complete}
      denyLabel={request ? t.deny : t.sendBackShort}
      approve={approve}
      deny={deny}
      denialOption={
        sendBack !== undefined && (
          <Checkbox
            checked={sendBack}
            onChange={(checked) => {
              choice.value = checked;
            }}
          >
            {t.sendBack}
          </Checkbox>
        )
      }
    />
  );
}
