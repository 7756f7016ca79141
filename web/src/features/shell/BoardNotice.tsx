import { Info } from "lucide-preact";
import { notice } from "../../state/session";
import { Button } from "../../ui/Button";
import { t } from "../../ui/messages";
import { Notice, WithCode } from "../../ui/Notice";

/** Shows news from the server, such as a takeover or what a sync has erased, until it is closed. */
export function BoardNotice() {
  if (!notice.value) return null;
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <Notice icon={Info} tone="info" class="standing">
      <div class="grow">
        {notice.value.split("\n").map((line, index) => (
          <p key={index}>
            <WithCode text={line} />
          </p>
        ))}
      </div>
      <Button small variant="outline" onClick={dismiss}>
        {t.close}
      </Button>
    </Notice>
  );
}
