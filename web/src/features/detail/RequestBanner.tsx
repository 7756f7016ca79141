import { useSignal } from "@preact/signals";
import { Check, Clock } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Request, Ticket } from "../../api/types";
import { Markdown } from "../../markdown/Markdown";
import { useShortcuts } from "../../shortcuts/bindings";
import { onKeys } from "../../shortcuts/keys";
import { draft } from "../../state/drafts";
import { approve, deny } from "../../ticket/actions";
import { actorName } from "../../ticket/vocabulary";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { t as ui } from "../../ui/messages";
import { TextArea } from "../../ui/TextArea";
import { t } from "./messages";

export function RequestBanner({ ticket, request }: { ticket: Ticket; request: Request }) {
  const denying = useSignal(false);
  const setDenying = (value: boolean) => () => {
    denying.value = value;
  };
  useShortcuts(denying.value ? {} : { approve: () => approve(ticket), deny: setDenying(true) });
  const asks = request.target === "Complete" ? t.asksComplete : t.asksClose;

  return (
    <section class="request" aria-label={t.request}>
      <header class="row">
        <Clock />
        <strong class="grow">{asks(actorName(request.by))}</strong>
        <Ago time={request.at} />
      </header>
      {request.note && <Markdown text={request.note} ticket={ticket} />}
      {denying.value ? (
        <Denial ticket={ticket} request={request} onCancel={setDenying(false)} />
      ) : (
        <div class="row wrap">
          <Button variant="primary" icon={Check} keys="a" onClick={() => approve(ticket)}>
            {t.approve}
          </Button>
          <Button variant="outline" keys="d" onClick={setDenying(true)}>
            {t.deny}
          </Button>
        </div>
      )}
    </section>
  );
}

function Denial({ ticket, request, onCancel }: { ticket: Ticket; request: Request; onCancel(): void }) {
  const reason = draft(`${ticket.guid}:denial`, "");
  const canSendBack = ticket.status === "Verification";
  const sendBack = useSignal(request.target === "Complete");
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  async function submit() {
    if (await deny(ticket, reason.value, canSendBack && sendBack.value)) reason.value = "";
  }

  return (
    <>
      <TextArea
        ref={input}
        class="boxed"
        label={t.reason}
        placeholder={t.reasonHint}
        value={reason.value}
        onText={(text) => {
          reason.value = text;
        }}
        onKeyDown={onKeys({ "mod+Enter": submit, Escape: onCancel })}
      />
      <div class="row wrap">
        {canSendBack && (
          <Checkbox
            checked={sendBack.value}
            onChange={(checked) => {
              sendBack.value = checked;
            }}
          >
            {t.sendBack}
          </Checkbox>
        )}
        <Button class="push" onClick={onCancel}>
          {ui.cancel}
        </Button>
        <Button variant="primary" keys="mod+Enter" onClick={submit}>
          {t.deny}
        </Button>
      </div>
    </>
  );
}
