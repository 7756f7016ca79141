import { ChartNoAxesGantt } from "lucide-preact";
import { lazy } from "../../common/lazy";
import type { View } from "../../common/view";
import { messages } from "../../i18n";

const tab = messages({ name: "Timeline" }, { name: "时间线" });

export const timelineView: View = {
  id: "timeline",
  name: () => tab.name,
  icon: ChartNoAxesGantt,
  Screen: lazy(async () => (await import("./Gantt")).Gantt),
};
