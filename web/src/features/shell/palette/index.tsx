import "./palette.css";
import { lazy } from "../../../common/lazy";
import { shortcutNames } from "../../../shortcuts/keymap";
import { onKeys } from "../../../shortcuts/keys";
import { Dialog } from "../../../ui/Dialog";
import { opened } from "./opened";

export { showPalette } from "./opened";

const Finder = lazy(async () => (await import("./Finder")).Finder);

function close(): void {
  opened.value = null;
}

/** The dialog opens before its contents have loaded, so that keys typed into it never reach the view. */
export function Palette() {
  if (!opened.value) return null;
  return (
    <Dialog
      label={shortcutNames.palette}
      class="palette"
      onClose={close}
      onKeyDown={onKeys({ "mod+k": close })}
    >
      <Finder subject={opened.value} onClose={close} />
    </Dialog>
  );
}
