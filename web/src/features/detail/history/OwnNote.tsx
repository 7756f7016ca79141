import { type Signal, signal } from "@preact/signals";
import { Pencil, Trash2 } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Note, Ticket } from "../../../api/types";
import { onKeys } from "../../../shortcuts/keys";
import { edit } from "../../../state/commands";
import { draft } from "../../../state/drafts";
import { Markdown } from "../../../ticket/markdown/Markdown";
import { Button } from "../../../ui/Button";
import { TextArea } from "../../../ui/TextArea";
import { t } from "../messages";
import { Removed } from "../Removed";

/** The notes whose entry left the history while they were being edited. */
const displaced = signal<{ guid: string; id: string }[]>([]);

const draftOf = (guid: string, id: string): Signal<string | null> =>
  draft<string | null>(`${guid}:note:${id}`, null);

const removeNote = (guid: string, id: string) => edit(guid, { removeNotes: [id] }, t.removedNote);

/** A person's note, which a person may edit or remove. The history keeps what it said. */
export function OwnNote({ ticket, note: { id, text } }: { ticket: Ticket; note: Note }) {
  const { guid } = ticket;
  const typed = draftOf(guid, id);
  useLayoutEffect(() => {
    const others = () => displaced.peek().filter((note) => note.guid !== guid || note.id !== id);
    displaced.value = others();
    return () => {
      if (typed.peek() !== null) displaced.value = [...others(), { guid, id }];
    };
  }, [guid, id, typed]);

  if (typed.value !== null) return <NoteEditor ticket={ticket} id={id} />;
  function startEditing() {
    typed.value = text;
  }
  return (
    <div class="entry-words own-note">
      <Markdown text={text} ticket={ticket} />
      <Button small icon={Pencil} label={t.editNote} onClick={startEditing} />
      <Button small icon={Trash2} label={t.removeNote} onClick={() => removeNote(guid, id)} />
    </div>
  );
}

/**
 * Continues the edit of a note that was removed elsewhere, or whose entry was pushed out of the history by
 * newer ones.
 */
export function DisplacedNotes({ ticket }: { ticket: Ticket }) {
  const notes = displaced.value.filter(
    ({ guid, id }) => guid === ticket.guid && draftOf(guid, id).value !== null,
  );
  return (
    <>
      {notes.map(({ id }) => (
        <NoteEditor key={id} ticket={ticket} id={id} />
      ))}
    </>
  );
}

function NoteEditor({ ticket: { guid, notes }, id }: { ticket: Ticket; id: string }) {
  const typed = draftOf(guid, id);
  const isRemoved = !notes.some((note) => note.id === id && note.text);
  const setTyped = (next: string | null) => {
    typed.value = next;
  };
  function write(text: string | undefined) {
    if (isRemoved) return text ? edit(guid, { note: text }) : true;
    return text ? edit(guid, { editNotes: [{ id, text }] }) : removeNote(guid, id);
  }
  async function save() {
    if (await write(typed.value?.trim())) setTyped(null);
  }

  return (
    <div class="composer boxed">
      <TextArea
        ref={takeIdleFocus}
        label={t.editNote}
        value={typed.value ?? ""}
        onText={setTyped}
        onKeyDown={onKeys({ "mod+Enter": save })}
      />
      {isRemoved ? (
        <Removed
          text={t.noteRemoved}
          restoreLabel={t.addAgain}
          onRestore={save}
          onDiscard={() => setTyped(null)}
        />
      ) : (
        <div class="row push">
          <Button small onClick={() => setTyped(null)}>
            {t.discard}
          </Button>
          <Button small variant="primary" keys="mod+Enter" onClick={save}>
            {t.save}
          </Button>
        </div>
      )}
    </div>
  );
}

function takeIdleFocus(input: HTMLTextAreaElement | null): void {
  if (!input || document.activeElement !== document.body) return;
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
}
