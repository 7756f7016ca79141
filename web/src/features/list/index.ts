import { List } from "lucide-preact";
import { messages } from "../../i18n";
import type { View } from "../shell/view";

const tab = messages({ name: "List" }, { name: "列表" });

export const listView: View = { id: "list", name: () => tab.name, icon: List, Screen: () => null };
