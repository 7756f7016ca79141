import "./sync.css";
import { KeyRound, Merge } from "lucide-preact";
import { unusualParts } from "../../api/sync";
import type { JoinRequest } from "../../api/types";
import { session } from "../../state/session";
import { syncing } from "../../state/sync";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t as ui } from "../../ui/messages";
import { Notice, WithCode } from "../../ui/Notice";
import { joinQuestion, syncNow } from "./actions";
import { GitName } from "./GitName";
import { t } from "./messages";

function close(): void {
  joinQuestion.value = null;
}

/** Asks a person whether the board may go to a remote, while there is such a question. */
export function JoinQuestion() {
  return joinQuestion.value && <JoinDialog request={joinQuestion.value} />;
}

function JoinDialog({ request }: { request: JoinRequest }) {
  const { destination, tickets, remoteHasBoard, hasImports, previousUrl } = request;
  const { pushUrls, logRef, bridgeRef } = unusualParts(destination);
  const { person } = session.value;
  const title = remoteHasBoard ? t.mergeTitle : t.startTitle;

  function agree() {
    close();
    void syncNow({ agreedTo: destination });
  }

  return (
    <Dialog label={title} class="confirmation join-dialog" onClose={close}>
      <div class="dialog-header">
        <h2>{title}</h2>
      </div>
      <div class="dialog-body">
        <dl>
          <Names label={t.remote} names={[destination.url]} />
          <Names label={t.pushUrls} names={pushUrls} />
          <Names label={t.logRef} names={[logRef]} />
          <Names label={t.bridge} names={[bridgeRef]} />
          {previousUrl !== destination.url && <Names label={t.previousUrl} names={[previousUrl]} />}
          <dt>{t.wouldSend}</dt>
          <dd>{t.tickets(tickets)}</dd>
        </dl>
        {remoteHasBoard ? (
          <Notice icon={Merge} tone="warning">
            <p>{t.merges}</p>
          </Notice>
        ) : (
          <p>{t.starts}</p>
        )}
        {hasImports && <p>{t.imports}</p>}
        <p>{t.readers}</p>
        {!person && (
          <Notice icon={KeyRound} tone="info">
            <p>
              <WithCode text={t.signInToJoin} />
            </p>
          </Notice>
        )}
      </div>
      <footer class="row wrap">
        <Button variant="outline" autofocus onClick={close}>
          {person ? t.decline : ui.close}
        </Button>
        {person && (
          <Button variant="primary" disabled={syncing.value} onClick={agree}>
            {remoteHasBoard ? t.merge : t.start}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

/** A row of the list, or nothing if there is no name to show. */
function Names({ label, names }: { label: string; names: (string | null)[] }) {
  const shown = names.filter((name) => name !== null);
  if (shown.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {shown.map((name, index) => (
          <GitName key={index} name={name} />
        ))}
      </dd>
    </>
  );
}
