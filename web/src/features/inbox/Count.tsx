import "./count.css";
import { useCounts } from "../../state/queries";

/** How many tickets await a decision, in every project. */
export function Count() {
  const awaiting = useCounts({})?.awaiting;
  return awaiting ? <span class="inbox-count">{awaiting > 99 ? "99+" : awaiting}</span> : null;
}
