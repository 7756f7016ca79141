import "./history.css";
import { Bot, CircleQuestionMark, FlaskConical, Import, type LucideIcon, User } from "lucide-preact";
import type { Role } from "../../api/types";

const ICONS: Record<Role, LucideIcon> = {
  person: User,
  agent: Bot,
  import: Import,
  check: FlaskConical,
  unknown: CircleQuestionMark,
};

/** Shows what kind of author made a change. */
export function Avatar({ kind }: { kind: Role }) {
  const Icon = ICONS[kind];
  return (
    <span class="avatar" data-kind={kind}>
      <Icon />
    </span>
  );
}
