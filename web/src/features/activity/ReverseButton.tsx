import { Redo2, Undo2 } from "lucide-preact";
import type { Event } from "../../api/types";
import { navigate } from "../../state/route";
import { showError } from "../../state/toasts";
import { redo, undo } from "../../state/undo";
import { Button } from "../../ui/Button";
import { chosenAgent, routeTo } from "./agent";
import { findUndoOf } from "./findUndo";
import { t } from "./messages";

interface Props {
  event: Event;
  /** The event's command changed other tickets too, and can only be taken back as a whole. */
  isOnSeveral: boolean;
}

/** If the undo cannot be told, this shows everyone's activity, where each undo has a button of its own. */
async function takeBackUndoOf(event: Event): Promise<void> {
  const command = await findUndoOf(event);
  if (command) await redo(command);
  else navigate(routeTo(undefined));
}

/** Takes the event's command back. For an undo, that is a redo. */
export function ReverseButton({ event, isOnSeveral }: Props) {
  if (event.isUndone) {
    if (chosenAgent.value === undefined || event.undoes) return null;
    return (
      <Button small icon={Redo2} onClick={() => takeBackUndoOf(event).catch(showError)}>
        <span class="wide-only">{t.takeBackUndo}</span>
      </Button>
    );
  }
  const isNewProject = event.title === null && event.changes.some(({ field }) => field === "created");
  if (isNewProject) return null;
  const isUndo = event.undoes !== null && !event.isRedo;
  const labels = isUndo ? t.redo : t.undo;
  return (
    <Button
      small
      class={isUndo ? undefined : "revealed"}
      icon={isUndo ? Redo2 : Undo2}
      onClick={() => (isUndo ? redo(event.command) : undo(event.command))}
    >
      <span class="wide-only">{isOnSeveral ? labels.several : labels.one}</span>
    </Button>
  );
}
