import { Clock } from "lucide-preact";
import type { Request, Ticket } from "../../api/types";
import { draft } from "../../state/drafts";
import { Checkbox } from "../../ui/Checkbox";
import { approve, deny } from "../actions";
import { Markdown } from "../markdown/Markdown";
import { actorName } from "../vocabulary";
import { DecisionButtons, DecisionHeading, type DecisionProps } from "./Decision";
import { t } from "./messages";

interface Props {
  ticket: Ticket;
  request: Request;
}

export function RequestHeading({ request: { target, by, at } }: Pick<Props, "request">) {
  const asks = target === "Complete" ? t.asksComplete : t.asksClose;
  return <DecisionHeading icon={Clock} text={asks(actorName(by))} at={at} />;
}

export function RequestDecision({ ticket, request, ...decisionProps }: Props & DecisionProps) {
  const canSendBack = ticket.status === "Verification";
  const choice = draft<boolean | null>(`${ticket.guid}:send-back`, null);
  const sendBack = canSendBack && (choice.value ?? request.target === "Complete");

  async function denyWith(reason: string) {
    const applied = await deny(ticket, reason, sendBack);
    if (applied) choice.value = null;
    return applied;
  }

  return (
    <DecisionButtons
      {...decisionProps}
      name={ticket.guid}
      approveLabel={t.approve}
      approve={() => approve(ticket)}
      deny={denyWith}
      denialOption={
        canSendBack && (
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

export function RequestBanner({ ticket, request }: Props) {
  return (
    <section class="request" aria-label={t.request}>
      <RequestHeading request={request} />
      {request.note && <Markdown text={request.note} ticket={ticket} />}
      <RequestDecision ticket={ticket} request={request} hasKeys />
    </section>
  );
}
