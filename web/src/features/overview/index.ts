import { ChartColumn } from "lucide-preact";
import { messages } from "../../i18n";
import { lazy } from "../../ui/lazy";
import type { View } from "../shell/view";

const tab = messages({ name: "Overview" }, { name: "概览" });

export const overviewView: View = {
  id: "overview",
  name: () => tab.name,
  icon: ChartColumn,
  Screen: lazy(async () => (await import("./Overview")).Overview),
};
