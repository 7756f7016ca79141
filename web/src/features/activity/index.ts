import { Activity } from "lucide-preact";
import { lazy } from "../../common/lazy";
import type { View } from "../../common/view";
import { messages } from "../../i18n";

const tab = messages({ name: "Activity" }, { name: "动态" });

export const activityView: View = {
  id: "activity",
  name: () => tab.name,
  icon: Activity,
  Screen: lazy(async () => (await import("./Feed")).Feed),
};
