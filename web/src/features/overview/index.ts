import { ChartColumn } from "lucide-preact";
import { lazy } from "../../common/lazy";
import type { View } from "../../common/view";
import { messages } from "../../i18n";

const tab = messages({ name: "Overview" }, { name: "概览" });

export const overviewView: View = {
  id: "overview",
  name: () => tab.name,
  icon: ChartColumn,
  Screen: lazy(async () => (await import("./Overview")).Overview),
};
