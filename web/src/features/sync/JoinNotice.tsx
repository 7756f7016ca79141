import { CloudUpload } from "lucide-preact";
import type { JoinRequest } from "../../api/types";
import { session } from "../../state/session";
import { Button } from "../../ui/Button";
import { Notice, WithCode } from "../../ui/Notice";
import { joinQuestion } from "./actions";
import { GitName } from "./GitName";
import { t } from "./messages";

interface Props {
  request: JoinRequest;
  class?: string;
  /** Called just before the question opens. */
  onAsk?(): void;
}

/** Says that sync is waiting for a person's confirmation, with a button that opens the join dialog. */
export function JoinNotice({ request, class: name, onAsk }: Props) {
  function ask() {
    onAsk?.();
    joinQuestion.value = request;
  }
  return (
    <Notice icon={CloudUpload} tone="info" class={name}>
      <div class="row wrap grow">
        <p>
          {t.joinWaiting} <GitName name={request.destination.url} />
        </p>
        {session.value.person ? (
          <Button small variant="outline" aria-haspopup="dialog" onClick={ask}>
            {t.review}
          </Button>
        ) : (
          <p>
            <WithCode text={t.signInToJoin} />
          </p>
        )}
      </div>
    </Notice>
  );
}
