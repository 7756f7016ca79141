/** What an item says, beside its buttons, when somebody else has changed or ended it. */

import { CircleSlash, RefreshCw } from "lucide-preact";
import { language } from "../../i18n/language";
import { useShortcuts } from "../../shortcuts/bindings";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { fieldNoun } from "../fields";
import { statusNames } from "../vocabulary";
import { DecidingButton, leaveForm } from "./Decision";
import { requestIn } from "./items";
import { t } from "./messages";
import type { Answer } from "./useAnswer";

function whyGone({ item, open: { review } }: Answer): string {
  const { trashed, archived, decision, status } = review.ticket;
  if (trashed) return t.goneToTrash;
  if (item.kind === "conflict") return t.settledElsewhere;
  if (archived) return t.goneToArchive;
  if (item.kind === "proposal") return t.proposalEnded;
  const now = t.nowIn(statusNames[status]);
  if (!item.request) return now;
  const isAnswered = decision !== null && decision.at !== item.review.ticket.decision?.at;
  return t.sentences([isAnswered ? t.answeredElsewhere[decision.verdict] : t.requestWithdrawn, now]);
}

export function GoneNotice({ answer }: { answer: Answer }) {
  function dismiss(): void {
    leaveForm();
    answer.open.dismiss(answer.item);
  }
  return (
    <Notice icon={CircleSlash} tone="warning" class="decision-notice">
      <p class="grow">
        <strong>{t.gone}</strong> {whyGone(answer)}
      </p>
      <Button variant="outline" onClick={dismiss}>
        {t.dismiss}
      </Button>
    </Notice>
  );
}

export function OutdatedNotice({ answer }: { answer: Answer }) {
  const { unseen, sawRequest, review } = answer.open;
  function acknowledge(): void {
    const input = answer.props.ref.current?.querySelector("textarea");
    if (input) input.focus();
    else leaveForm();
    answer.open.acknowledge();
  }
  useShortcuts(answer.hasKeys ? { acknowledge } : {});

  const fields = new Intl.ListFormat(language.value).format(new Set(unseen.map(fieldNoun)));
  const requestNews = requestIn(review) ? t.requestReplaced : t.requestEnded;
  return (
    <Notice icon={RefreshCw} tone="warning" class="decision-notice">
      <p class="grow">
        <strong>{t.outdated(fields)}</strong>{" "}
        {t.sentences([...(sawRequest && unseen.includes("request") ? [requestNews] : []), t.readAgain])}
      </p>
      <DecidingButton answer={answer} shortcut="acknowledge" variant="outline" onClick={acknowledge}>
        {t.acknowledge}
      </DecidingButton>
    </Notice>
  );
}
