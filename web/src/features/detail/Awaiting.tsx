import { LoadFailure } from "../../common/LoadFailure";
import { ItemList } from "../../ticket/decisions/ItemList";
import { useReview } from "../../ticket/decisions/useReview";

/** The banners of all that awaits a person on the open ticket. */
export function Awaiting({ guid }: { guid: string }) {
  const { open, error } = useReview(guid);
  if (open) return <ItemList open={open} place="panel" isCovered={false} />;
  return error && <LoadFailure error={error} />;
}
