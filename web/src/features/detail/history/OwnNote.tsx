import { Pencil, Trash2 } from "lucide-preact";
import type { Note, Ticket } from "../../../api/types";
import { onKeys } from "../../../shortcuts/keys";
import { edit } from "../../../state/commands";
import { draft } from "../../../state/drafts";
import { Markdown } from "../../../ticket/markdown/Markdown";
import { Button } from "../../../ui/Button";
import { TextArea } from "../../../ui/TextArea";
import { t } from "../messages";

/** A person's note, which a person may edit or remove. The history keeps what it said. */
export function OwnNote({ ticket, note: { id, text } }: { ticket: Ticket; note: Note }) {
  const typed = draft<string | null>(`${ticket.guid}:note:${id}`, null);
  const setTyped = (next: string | null) => {
    typed.value = next;
  };
  const remove = () => edit(ticket.guid, { removeNotes: [id] }, t.removedNote);
  async function save() {
    const text = typed.value?.trim();
    const applied = text ? await edit(ticket.guid, { editNotes: [{ id, text }] }) : await remove();
    if (applied) setTyped(null);
  }

  if (typed.value === null) {
    return (
      <div class="entry-words own-note">
        <Markdown text={text} ticket={ticket} />
        <Button small icon={Pencil} label={t.editNote} onClick={() => setTyped(text)} />
        <Button small icon={Trash2} label={t.removeNote} onClick={remove} />
      </div>
    );
  }
  return (
    <div class="composer boxed">
      <TextArea
        ref={focusOnce}
        label={t.editNote}
        value={typed.value}
        onText={setTyped}
        onKeyDown={onKeys({ "mod+Enter": save })}
      />
      <div class="row push">
        <Button small onClick={() => setTyped(null)}>
          {t.discard}
        </Button>
        <Button small variant="primary" keys="mod+Enter" onClick={save}>
          {t.save}
        </Button>
      </div>
    </div>
  );
}

function focusOnce(input: HTMLTextAreaElement | null): void {
  if (document.activeElement === document.body) input?.focus();
}
