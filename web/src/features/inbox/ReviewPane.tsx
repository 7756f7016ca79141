import { useSignal } from "@preact/signals";
import { useQuery } from "@tanstack/preact-query";
import { ArrowLeft, PanelRight } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Detail } from "../../api/types";
import { LoadFailure } from "../../common/LoadFailure";
import { useShortcuts } from "../../shortcuts/bindings";
import { shortcutNames } from "../../shortcuts/keymap";
import { detailQuery } from "../../state/queries";
import { openTicket, openTicketRef } from "../../state/route";
import { ChoiceMark, PRIORITY, TYPE } from "../../ticket/choices";
import { Button } from "../../ui/Button";
import { itemsOf } from "./items";
import { t } from "./messages";
import { select, wide } from "./selection";

/** Shows everything that awaits a decision on one ticket. */
export function ReviewPane({ reference }: { reference: string }) {
  const { data, error } = useQuery(detailQuery(reference));
  const ref = useRef<HTMLElement>(null);
  const covered = openTicketRef.value !== null;
  useLayoutEffect(() => {
    if (!covered) ref.current?.focus({ preventScroll: true });
  }, [covered]);

  return (
    <article
      ref={ref}
      class="sheet"
      aria-label={data?.ticket.id ?? reference}
      tabIndex={-1}
      data-arrows-scroll
    >
      {data ? <Loaded detail={data} covered={covered} /> : error && <LoadFailure error={error} />}
    </article>
  );
}

function Loaded({ detail, covered }: { detail: Detail; covered: boolean }) {
  const { id, title, type, priority } = detail.ticket;
  const items = itemsOf(detail);
  const focusedKey = useSignal<string | null>(null);
  const current = items.find(({ key }) => key === focusedKey.value) ?? items[0];
  const open = () => openTicket(id);
  useShortcuts(covered ? {} : { openTicket: open });

  // After one of several is decided, the next comes into view before it can be answered.
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (current?.key === focusedKey.peek()) return;
    const pane = element.current?.closest("article");
    pane?.scrollTo(0, 0);
    if (document.activeElement === document.body) pane?.focus();
  }, [current?.key, focusedKey]);

  return (
    <div ref={element} class="sheet-body">
      <header>
        <div class="row">
          {!wide.value && <Button icon={ArrowLeft} label={t.back} onClick={() => select(null)} />}
          <ChoiceMark choice={TYPE} value={type} />
          <span class="ticket-id">{id}</span>
          <ChoiceMark choice={PRIORITY} value={priority} />
          <Button class="push" icon={PanelRight} keys="o" onClick={open}>
            {shortcutNames.openTicket}
          </Button>
        </div>
        <h2>{title}</h2>
      </header>
      {items.map((item) => (
        <div
          key={item.key}
          tabIndex={-1}
          onFocusIn={() => {
            focusedKey.value = item.key;
          }}
        >
          {item.render({ hasKeys: item === current && !covered, onRefused: () => select(id) })}
        </div>
      ))}
    </div>
  );
}
