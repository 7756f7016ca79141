import { ConflictItem } from "./Conflict";
import { ProposalItem } from "./Proposal";
import type { ItemProps } from "./useAnswer";
import { WorkItem } from "./Work";

/** Everything that awaits a person on one ticket. */
export function ItemList(props: Omit<ItemProps, "item">) {
  return (
    <>
      {props.open.items.map((item) => {
        if (item.kind === "work") return <WorkItem key={item.key} {...props} item={item} />;
        if (item.kind === "proposal") return <ProposalItem key={item.key} {...props} item={item} />;
        return <ConflictItem key={item.key} {...props} item={item} />;
      })}
    </>
  );
}
