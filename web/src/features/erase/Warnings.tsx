import { KeyRound } from "lucide-preact";
import { Notice } from "../../ui/Notice";
import { t } from "./messages";

/** Says who may still have a copy, before an erasure and again after it. */
export function Warnings({ wasPushed }: { wasPushed: boolean }) {
  return (
    <Notice icon={KeyRound} tone={wasPushed ? "warning" : "info"} class="erase-warnings">
      <div>
        <strong>{t.replace}</strong>
        <p>{wasPushed ? t.pushed : t.notPushed}</p>
        <p>{t.outOfReach}</p>
      </div>
    </Notice>
  );
}
