import type { Placement } from "@floating-ui/dom";
import { type Signal, useSignal } from "@preact/signals";
import { Check } from "lucide-preact";
import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chordOf } from "../shortcuts/keys";
import { Button, type ButtonProps } from "./Button";
import { classes } from "./classes";
import { t } from "./messages";
import { Popover } from "./Popover";
import { useOutsidePress } from "./useOutsidePress";

export interface MenuItem {
  label: string;
  icon?: ComponentChildren;
  hint?: string;
  /** Set on items that show a state. */
  checked?: boolean;
  /** One of several that may be checked, so choosing it leaves the menu open. */
  toggle?: boolean;
  danger?: boolean;
  /** Items are set apart where the group changes, under its name if it has one. */
  group?: string;
  select(): void;
}

interface Props extends ButtonProps {
  /** Called only while the menu is open. */
  items(): MenuItem[];
  placement?: Placement;
  /** Lets a shortcut or a right click open the menu. */
  open?: Signal<boolean>;
}

/** A button that opens a menu. */
export function Menu({ items, placement, open: controlled, ...button }: Props) {
  const own = useSignal(false);
  const open = controlled ?? own;
  const trigger = useRef<HTMLButtonElement>(null);
  const close = (refocus: boolean) => {
    if (refocus) trigger.current?.focus();
    open.value = false;
  };

  return (
    <>
      <Button
        {...button}
        ref={trigger}
        aria-haspopup="menu"
        aria-expanded={open.value}
        onClick={() => {
          open.value = !open.value;
        }}
      />
      {open.value && (
        <Popover anchor={trigger} placement={placement}>
          <Items items={items()} trigger={trigger.current} close={close} />
        </Popover>
      )}
    </>
  );
}

function roleOf({ checked, toggle }: MenuItem) {
  if (checked === undefined) return { role: "menuitem" } as const;
  return { role: toggle ? "menuitemcheckbox" : "menuitemradio", "aria-checked": checked } as const;
}

/** The item that a key leads to: a neighbour, an end, or the next one with that initial. */
function itemAfterKey(key: string, items: MenuItem[], at: number): number {
  const last = items.length - 1;
  const steps: Record<string, number> = {
    ArrowDown: at < last ? at + 1 : 0,
    ArrowUp: at > 0 ? at - 1 : last,
    Home: 0,
    End: last,
  };
  if (key.length !== 1) return steps[key] ?? -1;
  const matches = items.flatMap(({ label }, index) => (label.toLowerCase().startsWith(key) ? [index] : []));
  return matches.find((index) => index > at) ?? matches[0] ?? -1;
}

function Items({
  items,
  trigger,
  close,
}: {
  items: MenuItem[];
  trigger: Element | null;
  close(refocus: boolean): void;
}) {
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    // The popover around this list opens in its own effect, which runs after this one.
    queueMicrotask(() => {
      const menu = ref.current;
      const checked = menu?.querySelector<HTMLElement>("[aria-checked=true]");
      const target = checked ?? menu?.querySelector("button") ?? menu;
      target?.focus();
    });
  }, []);

  useOutsidePress(
    () => [trigger, ref.current?.parentNode],
    () => close(false),
  );

  function onKeyDown(event: KeyboardEvent) {
    const key = chordOf(event);
    const buttons = [...(ref.current?.querySelectorAll("button") ?? [])];
    const focused = buttons.findIndex((button) => button.matches(":focus"));
    const next = buttons[itemAfterKey(key, items, focused)];
    if (key === "Escape" || key.endsWith("Tab")) close(true);
    if (key === "Escape" || next) event.preventDefault();
    next?.focus();
  }

  return (
    <div ref={ref} role="menu" tabIndex={-1} onKeyDown={onKeyDown}>
      {items.length === 0 && <div class="option faint">{t.nothing}</div>}
      {items.map((item, index) => (
        <Fragment key={`${item.group}:${item.label}`}>
          {item.group !== items[index - 1]?.group && <div class="option-group">{item.group}</div>}
          <button
            type="button"
            tabIndex={-1}
            class={classes("option", item.danger && "danger")}
            {...roleOf(item)}
            onPointerMove={(event) => event.currentTarget.focus({ preventScroll: true })}
            onClick={() => {
              if (!item.toggle) close(true);
              item.select();
            }}
          >
            {item.icon}
            <span class="grow truncate">{item.label}</span>
            {item.hint && <span class="faint">{item.hint}</span>}
            {item.checked && <Check />}
          </button>
        </Fragment>
      ))}
    </div>
  );
}
