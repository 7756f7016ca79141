import { Waypoints } from "lucide-preact";
import { messages } from "../../i18n";
import { lazy } from "../../ui/lazy";
import type { View } from "../shell/view";

const tab = messages({ name: "Graph" }, { name: "关系图" });

export const graphView: View = {
  id: "graph",
  name: () => tab.name,
  icon: Waypoints,
  Screen: lazy(async () => (await import("./Graph")).Graph),
};
