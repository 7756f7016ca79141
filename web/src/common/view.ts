import type { LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";

/** What a feature gives the shell in order to be a view. */
export interface View {
  /** Its value of the `view` parameter. */
  id: string;
  name(): string;
  icon: LucideIcon;
  /** Wrap it in `lazy` to keep it out of the first load. */
  Screen: ComponentType;
  /** Drawn after the name on its tab. */
  Badge?: ComponentType;
  /** The view shows the open ticket itself, so the shell does not show its panel. */
  showsTicket?: boolean;
}
