import "./sync.css";
import { useSignal } from "@preact/signals";
import { Cloud, CloudAlert, CloudCheck, CloudUpload, type LucideIcon, RefreshCw } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SyncStatus } from "../../api/types";
import { formatNumber } from "../../i18n/format";
import { onKeys } from "../../shortcuts/keys";
import { syncing, syncStatus } from "../../state/sync";
import { Button } from "../../ui/Button";
import { Popover } from "../../ui/Popover";
import { useOutsidePress } from "../../ui/useOutsidePress";
import { Details } from "./Details";
import { t } from "./messages";

/** The server lists no more unpushed tickets than this. */
const MAX_UNPUSHED = 1000;

function stateOf({ error, join, hasUnsentRedactions, unpushed, setAside, warnings, syncedAt }: SyncStatus): {
  icon: LucideIcon;
  text: string;
  tone?: "busy" | "asking" | "danger" | "warning";
} {
  if (syncing.value) return { icon: RefreshCw, text: t.syncing, tone: "busy" };
  if (join) return { icon: CloudUpload, text: t.waitingForYes, tone: "asking" };
  if (error) return { icon: CloudAlert, text: t.failed, tone: "danger" };
  if (hasUnsentRedactions) return { icon: CloudUpload, text: t.erasureUnsent, tone: "warning" };
  const tone = setAside.length + warnings.length > 0 ? "warning" : undefined;
  if (unpushed.length > 0) {
    const count = formatNumber(unpushed.length) + (unpushed.length < MAX_UNPUSHED ? "" : "+");
    return { icon: CloudUpload, text: t.unpushed(count), tone };
  }
  if (tone) return { icon: CloudAlert, text: t.attention, tone };
  return syncedAt ? { icon: CloudCheck, text: t.synced } : { icon: Cloud, text: t.waiting };
}

/** The state of sync, on a board that uses it. */
export function SyncButton() {
  const status = syncStatus.value;
  const inUse =
    status?.inRepository &&
    (status.enabled || status.url !== null || status.triedAt !== null || syncing.value);
  return inUse ? <StatusButton status={status} /> : null;
}

function StatusButton({ status }: { status: SyncStatus }) {
  const open = useSignal(false);
  const trigger = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const { icon, text, tone } = stateOf(status);

  function close() {
    open.value = false;
  }
  function leave() {
    trigger.current?.focus();
    close();
  }
  function onFocusOut({ relatedTarget: next }: FocusEvent) {
    if (next instanceof Node && next !== trigger.current && !panel.current?.contains(next)) close();
  }
  useOutsidePress(() => [trigger.current, panel.current?.parentNode], close);
  useLayoutEffect(() => {
    if (open.value) panel.current?.focus();
  }, [open.value]);

  return (
    <>
      <Button
        ref={trigger}
        class={`sync-button ${tone ?? ""}`}
        icon={icon}
        label={t.state(text)}
        aria-haspopup="dialog"
        aria-expanded={open.value}
        onClick={() => {
          open.value = !open.value;
        }}
      >
        <span class="sync-state">{text}</span>
      </Button>
      {open.value && (
        <Popover anchor={trigger} placement="bottom-end">
          <div
            ref={panel}
            class="sync-details"
            role="dialog"
            aria-label={t.sync}
            tabIndex={-1}
            data-arrows-scroll
            onKeyDown={onKeys({ Escape: leave })}
            onFocusOut={onFocusOut}
          >
            <Details status={status} state={text} onLeave={close} onAsk={leave} />
          </div>
        </Popover>
      )}
    </>
  );
}
