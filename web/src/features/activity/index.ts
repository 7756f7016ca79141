import { Activity } from "lucide-preact";
import { messages } from "../../i18n";
import { lazy } from "../../ui/lazy";
import type { View } from "../shell/view";

const tab = messages({ name: "Activity" }, { name: "动态" });

export const activityView: View = {
  id: "activity",
  name: () => tab.name,
  icon: Activity,
  Screen: lazy(async () => (await import("./Feed")).Feed),
};
