import { Button } from "../../ui/Button";
import { t } from "./messages";

interface Props {
  text: string;
  restoreLabel: string;
  onRestore(): void;
  onDiscard(): void;
}

/** Stands under a field whose subject somebody else removed while the person was editing it. */
export function Removed({ text, restoreLabel, onRestore, onDiscard }: Props) {
  return (
    <div class="clash" role="alert">
      <p>{text}</p>
      <div class="row wrap">
        <Button small variant="outline" onClick={onRestore}>
          {restoreLabel}
        </Button>
        <Button small variant="outline" onClick={onDiscard}>
          {t.discard}
        </Button>
      </div>
    </div>
  );
}
