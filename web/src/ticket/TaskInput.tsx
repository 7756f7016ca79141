import "./ticket.css";
import { Plus } from "lucide-preact";
import { onKeys } from "../shortcuts/keys";
import { t } from "./messages";

/** The last line of a task list, where Enter adds another. */
export function TaskInput({
  text,
  onText,
  onAdd,
}: {
  text: string;
  onText(text: string): void;
  onAdd(): void;
}) {
  return (
    <label class="line">
      <Plus />
      <input
        class="grow"
        aria-label={t.addTask}
        placeholder={t.addTask}
        value={text}
        onInput={(event) => onText(event.currentTarget.value)}
        onKeyDown={onKeys({ Enter: onAdd })}
      />
    </label>
  );
}
