/** The fields that take one of a few values, and the menus that change them. */

import type { Signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Priority, Status, TicketType } from "../api/types";
import { Menu, type MenuItem } from "../ui/Menu";
import { PriorityIcon, StatusIcon, TypeIcon } from "./icons";
import { fieldNames, PRIORITIES, priorityNames, STATUSES, statusNames, TYPES, typeNames } from "./vocabulary";

export interface Choice<T extends string> {
  field: "status" | "type" | "priority";
  values: readonly T[];
  names: Readonly<Record<T, string>>;
  Icon: ComponentType<{ value: T }>;
}

export const STATUS: Choice<Status> = {
  field: "status",
  values: STATUSES,
  names: statusNames,
  Icon: StatusIcon,
};
export const TYPE: Choice<TicketType> = { field: "type", values: TYPES, names: typeNames, Icon: TypeIcon };
export const PRIORITY: Choice<Priority> = {
  field: "priority",
  values: PRIORITIES,
  names: priorityNames,
  Icon: PriorityIcon,
};

export function choiceItems<T extends string>(
  { field, values, names, Icon }: Choice<T>,
  chosen: readonly T[],
  select: (value: T) => void,
): MenuItem[] {
  return values.map((value) => ({
    label: names[value],
    icon: <Icon value={value} />,
    group: fieldNames[field],
    checked: chosen.includes(value),
    select: () => select(value),
  }));
}

interface Props<T extends string> {
  choice: Choice<T>;
  value: T;
}

export function ChoiceMenu<T extends string>({
  choice,
  value,
  onChange,
  ...menu
}: Props<T> & { open?: Signal<boolean>; disabled?: boolean; onChange(value: T): void }) {
  return (
    <Menu
      {...menu}
      variant="outline"
      label={`${fieldNames[choice.field]}: ${choice.names[value]}`}
      items={() => choiceItems(choice, [value], onChange)}
    >
      <choice.Icon value={value} />
      {choice.names[value]}
    </Menu>
  );
}

/** The value's icon alone, named for pointers and screen readers. */
export function ChoiceMark<T extends string>({ choice, value }: Props<T>) {
  return (
    <span
      class="choice-mark"
      data-field={choice.field}
      role="img"
      aria-label={choice.names[value]}
      title={choice.names[value]}
    >
      <choice.Icon value={value} />
    </span>
  );
}
