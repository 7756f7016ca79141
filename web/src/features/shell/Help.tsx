import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { GROUPS, groupNames, KEYMAP, shortcutNames } from "../../shortcuts/keymap";
import { keyCaps } from "../../shortcuts/keys";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t } from "../../ui/messages";
import { Section } from "../../ui/Section";

const open = signal(false);

export function showHelp(): void {
  open.value = true;
}

function close(): void {
  open.value = false;
}

export function Help() {
  if (!open.value) return null;
  return (
    <Dialog label={shortcutNames.help} class="help" onClose={close}>
      <header class="dialog-header">
        <h2>{shortcutNames.help}</h2>
        <Button class="push" icon={X} label={t.close} onClick={close} />
      </header>
      <div class="help-groups">
        {(Object.keys(GROUPS) as (keyof typeof GROUPS)[]).map((group) => (
          <Section key={group} title={groupNames[group]}>
            {GROUPS[group].map((shortcut) => (
              <p key={shortcut} class="row">
                <span class="grow">{shortcutNames[shortcut]}</span>
                {KEYMAP[shortcut].map((chord) => (
                  <kbd key={chord}>{keyCaps(chord)}</kbd>
                ))}
              </p>
            ))}
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
