import { useSignal } from "@preact/signals";
import { Check, Search } from "lucide-preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { onKeys } from "../../../shortcuts/keys";
import { describeError } from "../../../state/errors";
import { classes } from "../../../ui/classes";
import type { MenuItem } from "../../../ui/Menu";
import { t } from "./messages";
import type { Subject } from "./opened";
import { useSections } from "./useSections";

interface Props {
  subject: Subject;
  onClose(): void;
}

export function Finder({ subject, onClose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const text = useSignal("");
  const highlighted = useSignal(0);
  const enterPressed = useSignal(false);
  const { sections, upToDate, error } = useSections(text.value.trim(), subject);
  const items = sections.flatMap((section) => section.items);
  const active = Math.min(highlighted.value, items.length - 1);
  const optionId = (index: number) => `${id}-${index}`;

  function choose(item: MenuItem | undefined): void {
    // Closed first, so that the focus is back in the view before a command moves it.
    input.current?.closest("dialog")?.close();
    onClose();
    item?.select();
  }
  function step(by: number): void {
    highlighted.value = (active + by + items.length) % items.length;
    document.getElementById(optionId(highlighted.value))?.scrollIntoView({ block: "nearest" });
  }

  useLayoutEffect(() => input.current?.focus(), []);
  // Enter waits for the matches of what has been typed, however fast that was.
  const shouldChoose = enterPressed.value && upToDate;
  useEffect(() => {
    if (!shouldChoose || !enterPressed.peek()) return;
    enterPressed.value = false;
    choose(items[active]);
  });

  return (
    <>
      <label class="palette-prompt">
        <Search />
        <input
          ref={input}
          class="grow"
          role="combobox"
          aria-label={t.prompt}
          aria-autocomplete="list"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={optionId(active)}
          autocomplete="off"
          spellcheck={false}
          placeholder={t.prompt}
          value={text.value}
          onInput={(event) => {
            text.value = event.currentTarget.value;
            highlighted.value = 0;
            enterPressed.value = false;
            document.getElementById(id)?.scrollTo(0, 0);
          }}
          onKeyDown={onKeys({
            ArrowDown: () => step(1),
            ArrowUp: () => step(-1),
            Enter() {
              enterPressed.value = true;
            },
          })}
        />
      </label>
      <div id={id} class="palette-results" role="listbox" aria-label={t.results}>
        {sections.map(({ name, items: own }) => (
          <fieldset key={name} aria-label={name}>
            <div class="option-group truncate">{name}</div>
            {own.map((item) => {
              const index = items.indexOf(item);
              return (
                <div
                  key={index}
                  id={optionId(index)}
                  role="option"
                  tabIndex={-1}
                  class={classes("option", item.danger && "danger")}
                  aria-selected={index === active}
                  onPointerMove={() => {
                    highlighted.value = index;
                  }}
                  onMouseDown={(event) => event.preventDefault()}
                  onMouseUp={(event) => event.button === 0 && choose(item)}
                >
                  <span class="palette-icon">{item.icon}</span>
                  {item.group && <span class="palette-field">{item.group}</span>}{" "}
                  <span class="grow truncate">{item.label}</span>{" "}
                  {item.hint && <span class="palette-hint">{item.hint}</span>}
                  {item.checked && <Check />}
                </div>
              );
            })}
          </fieldset>
        ))}
      </div>
      {error && (
        <p class="palette-error" role="status">
          {describeError(error).text}
        </p>
      )}
    </>
  );
}
