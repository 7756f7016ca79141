export { syncItems, syncNow } from "./actions";
export { JoinQuestion } from "./JoinDialog";
export { SyncButton } from "./SyncButton";
export { SyncNotices } from "./SyncNotices";
