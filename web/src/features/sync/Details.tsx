import { RefreshCw, TriangleAlert } from "lucide-preact";
import type { SyncStatus } from "../../api/types";
import { ApiError } from "../../platform";
import { capitalised } from "../../state/toasts";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Notice, Refusal, WithCode } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { syncNow } from "./actions";
import { t } from "./messages";
import { NewNumbers } from "./NewNumbers";

export function Details({ status, state, onLeave }: { status: SyncStatus; state: string; onLeave(): void }) {
  const { remote, syncedAt, enabled, bridged, error, warnings, setAside, renumbered } = status;
  return (
    <>
      <div class="row">
        <strong class="grow" role="status">
          {state}
        </strong>
        <Button variant="outline" icon={RefreshCw} onClick={() => syncNow({ quiet: true })}>
          {t.syncNow}
        </Button>
      </div>
      <Refusal error={error && new ApiError(error)} />
      {warnings.map((warning) => (
        <Notice key={warning} icon={TriangleAlert} tone="warning">
          <p>
            <WithCode text={capitalised(warning)} />
          </p>
        </Notice>
      ))}
      <dl>
        <dt>{t.remote}</dt>
        <dd>{remote}</dd>
        <dt>{t.lastSync}</dt>
        <dd>{syncedAt ? <Ago time={syncedAt} /> : t.never}</dd>
        <dt>{t.bridge}</dt>
        <dd>{bridged ? t.bridged : t.notBridged}</dd>
        <dt>{t.automatic}</dt>
        <dd>{enabled ? t.on : t.off}</dd>
      </dl>
      {!enabled && (
        <p class="faint">
          <WithCode text={t.turnOn} />
        </p>
      )}
      {setAside.length > 0 && (
        <Section title={t.setAside}>
          {setAside.map(({ path, reason }) => (
            <p key={path}>
              <code>{path}</code> {reason}
            </p>
          ))}
        </Section>
      )}
      {renumbered.length > 0 && (
        <Section title={t.newNumbers}>
          <NewNumbers numbers={renumbered} onOpen={onLeave} />
        </Section>
      )}
    </>
  );
}
