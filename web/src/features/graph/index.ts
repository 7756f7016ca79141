import { Waypoints } from "lucide-preact";
import { lazy } from "../../common/lazy";
import type { View } from "../../common/view";
import { messages } from "../../i18n";

const tab = messages({ name: "Graph" }, { name: "关系图" });

export const graphView: View = {
  id: "graph",
  name: () => tab.name,
  icon: Waypoints,
  Screen: lazy(async () => (await import("./Graph")).Graph),
};
