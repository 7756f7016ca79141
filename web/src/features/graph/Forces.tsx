import { useSignal } from "@preact/signals";
import { RotateCcw, SlidersHorizontal } from "lucide-preact";
import { useRef } from "preact/hooks";
import { onKeys } from "../../shortcuts/keys";
import { storedSignal } from "../../state/stored";
import { Button } from "../../ui/Button";
import type { Forces } from "./layout";
import { t } from "./messages";

const DEFAULT_FORCES: Forces = { distance: 130, repulsion: 600, spacing: 30 };
const SLIDERS = [
  { name: "distance", min: 40, max: 300, step: 10 },
  { name: "repulsion", min: 0, max: 2000, step: 50 },
  { name: "spacing", min: 0, max: 100, step: 5 },
] as const;

export const forces = storedSignal("graph:forces", DEFAULT_FORCES);

/** The sliders stay open beside the graph, which shows their effect. */
export function ForcesButton({ onReset }: { onReset(): void }) {
  const open = useSignal(false);
  const trigger = useRef<HTMLButtonElement>(null);
  const toggle = () => {
    open.value = !open.value;
    trigger.current?.focus();
  };
  const reset = () => {
    forces.value = DEFAULT_FORCES;
    onReset();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from the controls inside
    <div onKeyDown={onKeys({ Escape: open.value ? toggle : undefined })}>
      <Button ref={trigger} icon={SlidersHorizontal} aria-expanded={open.value} onClick={toggle}>
        <span class="wide-only">{t.forces}</span>
      </Button>
      {open.value && (
        <div class="graph-forces graph-float">
          {SLIDERS.map(({ name, ...range }) => (
            <label key={name}>
              {t[name]}
              <span class="faint" aria-hidden="true">
                {forces.value[name]}
              </span>
              <input
                type="range"
                {...range}
                value={forces.value[name]}
                onInput={(event) => {
                  forces.value = { ...forces.value, [name]: event.currentTarget.valueAsNumber };
                }}
              />
            </label>
          ))}
          <Button variant="outline" icon={RotateCcw} onClick={reset}>
            {t.reset}
          </Button>
        </div>
      )}
    </div>
  );
}
