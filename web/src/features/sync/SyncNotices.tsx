import "./sync.css";
import { CloudDownload, Hash, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { NewNumber } from "../../api/types";
import { formatNumber } from "../../i18n/format";
import { useCounts } from "../../state/queries";
import { session } from "../../state/session";
import { storedSignal } from "../../state/stored";
import { syncStatus } from "../../state/sync";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { syncNow } from "./actions";
import { t } from "./messages";
import { NewNumbers } from "./NewNumbers";

const NAMED = 3;

const useRemembered = <T,>(name: string, initial: T) =>
  useMemo(() => storedSignal(`${name}:${session.peek().root}`, initial), [name, initial]);

/** What sync has to say above every view. */
export function SyncNotices() {
  const status = syncStatus.value;
  if (!status?.inRepository) return null;
  return (
    <>
      {!status.enabled && !status.syncedAt && <Offer />}
      <Renumbered numbers={status.renumbered} />
    </>
  );
}

function Offer() {
  const counts = useCounts({});
  const dismissed = useRemembered<boolean>("sync-offer-dismissed", false);
  const isEmpty = counts && [...Object.values(counts.statuses), counts.trashed].every((count) => count === 0);
  if (!isEmpty || dismissed.value) return null;
  function dismiss() {
    dismissed.value = true;
  }
  return (
    <Notice icon={CloudDownload} tone="info" class="standing sync-notice">
      <div class="row wrap grow">
        <p>{t.offer}</p>
        <Button small variant="outline" onClick={() => syncNow()}>
          {t.syncNow}
        </Button>
      </div>
      <Button small icon={X} label={t.dismiss} onClick={dismiss} />
    </Notice>
  );
}

function Renumbered({ numbers }: { numbers: NewNumber[] }) {
  const dismissedUpTo = useRemembered<string>("renumbered-dismissed", "");
  const news = numbers.filter(({ at }) => at > dismissedUpTo.value);
  const [latest] = news;
  if (!latest) return null;
  const dismiss = () => {
    dismissedUpTo.value = latest.at;
  };
  return (
    <Notice icon={Hash} tone="warning" class="standing sync-notice">
      <div class="row wrap grow">
        <p>{t.renumbered}</p>
        <NewNumbers numbers={news.slice(0, NAMED)} />
        {news.length > NAMED && <p class="faint">{t.more(formatNumber(news.length - NAMED))}</p>}
      </div>
      <Button small icon={X} label={t.dismiss} onClick={dismiss} />
    </Notice>
  );
}
