import { ChartNoAxesGantt } from "lucide-preact";
import { messages } from "../../i18n";
import { lazy } from "../../ui/lazy";
import type { View } from "../shell/view";

const tab = messages({ name: "Timeline" }, { name: "时间线" });

export const timelineView: View = {
  id: "timeline",
  name: () => tab.name,
  icon: ChartNoAxesGantt,
  Screen: lazy(async () => (await import("./Gantt")).Gantt),
};
