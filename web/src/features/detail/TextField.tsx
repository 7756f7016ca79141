import type { ComponentChildren, Ref } from "preact";
import type { Patch } from "../../api/types";
import { onKeys } from "../../shortcuts/keys";
import { send } from "../../state/commands";
import { secretQuestion } from "../../state/secrets";
import { online, session } from "../../state/session";
import { type TextEdit, type TextSource, useTextEdit } from "../../state/textEdit";
import { afterPress } from "../../ui/afterPress";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { TextArea } from "../../ui/TextArea";
import { t } from "./messages";

/** An edit of one of a ticket's texts. `patch` says how to store it. */
export function useTicketText(
  guid: string,
  name: string,
  value: string,
  patch: (text: string, base: string) => Patch,
  options: Pick<TextSource, "multiline" | "isRemoved"> = {},
): TextEdit {
  return useTextEdit({
    name: `${guid}:${name}`,
    value,
    ...options,
    write: (text, base, sending) => send({ op: "edit", tickets: [guid], patch: patch(text, base) }, sending),
  });
}

interface Props {
  edit: TextEdit;
  label: string;
  placeholder?: string;
  class?: string;
  inputRef?: Ref<HTMLTextAreaElement>;
  /** More chords to handle. */
  keys?: Parameters<typeof onKeys>[0];
  /** Replaces the usual notice. */
  notice?: ComponentChildren;
}

/**
 * The input for a `TextEdit`. A notice beneath it shows when the text is unsaved or was changed elsewhere.
 */
export function TextField({ edit, label, placeholder, class: name, inputRef, keys, notice }: Props) {
  function finish() {
    void edit.save();
    document.activeElement?.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });
  }

  function onBlur({ target }: FocusEvent) {
    // The question about a secret takes the focus only until it is answered.
    if (secretQuestion.value) return;
    edit.autosave();
    // Editing goes on while another window is in front. Ending it changes the layout, so wait for any
    // click to finish.
    afterPress(() => {
      if (document.activeElement !== target) edit.blur();
    });
  }

  return (
    <div class={classes("text-field", name)}>
      <TextArea
        ref={inputRef}
        label={label}
        placeholder={placeholder}
        value={edit.text.value}
        onText={(text, composing) => edit.setText(text, composing)}
        onFocus={() => {
          edit.focused.value = true;
        }}
        onBlur={onBlur}
        onKeyDown={onKeys({
          "mod+Enter": finish,
          "mod+s": () => edit.save(),
          Enter: edit.source.multiline ? undefined : finish,
          ...keys,
        })}
      />
      {notice || <EditState edit={edit} />}
    </div>
  );
}

/** Ends an edit whose subject has been removed, so that its field leaves the screen. */
export function abandon(edit: TextEdit): void {
  document.activeElement?.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });
  edit.discard();
  edit.blur();
}

export function EditState({ edit }: { edit: TextEdit }) {
  return edit.changedElsewhere.value ? <ChangedElsewhere edit={edit} /> : <Unsaved edit={edit} />;
}

function ChangedElsewhere({ edit }: { edit: TextEdit }) {
  return (
    <div class="clash" role="alert">
      <p>{t.changedElsewhere}</p>
      <blockquote>{edit.stored.value || t.blank}</blockquote>
      <div class="row wrap">
        <Button small variant="outline" onClick={() => edit.overwrite()}>
          {t.keepMine}
        </Button>
        <Button small variant="outline" onClick={() => edit.discard()}>
          {t.takeTheirs}
        </Button>
      </div>
    </div>
  );
}

function Unsaved({ edit }: { edit: TextEdit }) {
  const phase = edit.phase.value;
  const willAutosave = session.value.autoSave && edit.focused.value && phase === "idle";
  const holdsSecret = edit.textWithSecret.value !== null;
  if (!edit.dirty.value) return null;
  if (!holdsSecret && (phase === "saving" || willAutosave)) return null;
  const state = holdsSecret ? t.unsavedSecret : t.unsaved;
  return (
    <div class="unsaved row wrap">
      <span class="faint grow">{online.value ? state : t.waiting}</span>
      <Button small onClick={() => edit.discard()}>
        {t.discard}
      </Button>
      <Button small variant="primary" onClick={() => edit.save()}>
        {t.save}
      </Button>
    </div>
  );
}
