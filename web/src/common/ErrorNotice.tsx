import { CircleAlert } from "lucide-preact";
import { describeError } from "../state/errors";
import { Notice, WithCode } from "../ui/Notice";

/** Shows an error inside a form or a panel. It renders nothing when there is no error. */
export function ErrorNotice({ error }: { error: unknown }) {
  if (!error) return null;
  const { text, hint } = describeError(error);
  return (
    <Notice icon={CircleAlert} tone="danger">
      <p>
        <WithCode text={[text, hint].filter(Boolean).join(" · ")} />
      </p>
    </Notice>
  );
}
