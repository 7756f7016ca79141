import "./badges.css";
import { CloudUpload } from "lucide-preact";
import { unpushed } from "../state/sync";
import { t } from "./messages";

/** Marks a ticket with changes that only this clone has. */
export function Unpushed({ guid, withLabel }: { guid: string; withLabel?: boolean }) {
  if (!unpushed.value.has(guid)) return null;
  return (
    <span class="unpushed faint" role="img" aria-label={t.unpushed} title={t.unpushed}>
      <CloudUpload />
      {withLabel && t.unpushed}
    </span>
  );
}
