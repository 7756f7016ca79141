export { syncItems } from "./actions";
export { SyncButton } from "./SyncButton";
export { SyncNotices } from "./SyncNotices";
