import { CircleAlert } from "lucide-preact";
import { describeError } from "../state/errors";
import { Notice, WithCode } from "../ui/Notice";

interface Props {
  error: unknown;
  /** For a form whose own buttons are the next step. */
  withoutHint?: boolean;
}

/** Shows an error inside a form or a panel. It renders nothing when there is no error. */
export function ErrorNotice({ error, withoutHint }: Props) {
  if (!error) return null;
  const { text, hint } = describeError(error);
  return (
    <Notice icon={CircleAlert} tone="danger">
      <p>
        <WithCode text={[text, !withoutHint && hint].filter(Boolean).join(" · ")} />
      </p>
    </Notice>
  );
}
