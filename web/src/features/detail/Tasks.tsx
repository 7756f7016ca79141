import { draggable, dropTargetForElements } from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { combine } from "@atlaskit/pragmatic-drag-and-drop/utils/combine";
import { useSignal } from "@preact/signals";
import { GripVertical, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Task, Ticket } from "../../api/types";
import { edit } from "../../state/commands";
import { draft, submitDraft } from "../../state/drafts";
import { isUnsaved } from "../../state/predict";
import { isBeingEdited } from "../../state/textEdit";
import { t as shared } from "../../ticket/messages";
import { TaskInput } from "../../ticket/TaskInput";
import { fieldNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { classes } from "../../ui/classes";
import { Section } from "../../ui/Section";
import { t } from "./messages";
import { Removed } from "./Removed";
import { abandon, TextField, useTicketText } from "./TextField";

/** Returns the tasks, and in its old place any that was removed while the person was editing it. */
function useShownTasks(guid: string, tasks: Task[]): Task[] {
  const last = useRef(tasks);
  const shown = [...tasks];
  for (const [index, task] of last.current.entries()) {
    const isRemoved = !tasks.some(({ id }) => id === task.id);
    if (isRemoved && isBeingEdited(`${guid}:task:${task.id}`)) shown.splice(index, 0, task);
  }
  last.current = shown;
  return shown;
}

export function Tasks({ ticket: { guid, tasks } }: { ticket: Ticket }) {
  const next = draft(`${guid}:next-task`, "");
  const shown = useShownTasks(guid, tasks);
  const done = tasks.filter((task) => task.done).length;
  return (
    <Section
      title={fieldNames.tasks}
      aside={
        tasks.length > 0 && (
          <span class="faint">
            {done}/{tasks.length}
          </span>
        )
      }
    >
      <div>
        {shown.map((task, index) =>
          isUnsaved(task) ? (
            <div key={task.id} class="line task">
              <Checkbox label={task.text} checked={false} disabled onChange={() => {}} />
              <span class="text-field">{task.text}</span>
            </div>
          ) : (
            <TaskLine
              key={task.id}
              guid={guid}
              task={task}
              index={index}
              last={index === shown.length - 1}
              isRemoved={!tasks.includes(task)}
            />
          ),
        )}
        <TaskInput
          text={next.value}
          onText={(text) => {
            next.value = text;
          }}
          onAdd={() => submitDraft(next, (text) => edit(guid, { addTasks: [{ text }] }))}
        />
      </div>
    </Section>
  );
}

const reorder = (guid: string, id: string, index: number) => edit(guid, { editTasks: [{ id, index }] });

/** A task dropped on this one takes its place. `edge` is the side on which it would land. */
function useTaskDrag(guid: string, id: string, index: number) {
  const line = useRef<HTMLDivElement>(null);
  const handle = useRef<HTMLSpanElement>(null);
  const edge = useSignal<"before" | "after" | undefined>(undefined);
  useEffect(() => {
    const element = line.current;
    const grip = handle.current;
    if (!element || !grip) return;
    return combine(
      draggable({ element: grip, getInitialData: () => ({ task: id, guid, index }) }),
      dropTargetForElements({
        element,
        canDrop: ({ source }) => source.data.guid === guid && source.data.task !== id,
        onDragEnter({ source }) {
          edge.value = Number(source.data.index) > index ? "before" : "after";
        },
        onDragLeave() {
          edge.value = undefined;
        },
        onDrop({ source }) {
          edge.value = undefined;
          void reorder(guid, String(source.data.task), index);
        },
      }),
    );
  }, [guid, id, index, edge]);
  return { line, handle, edge };
}

interface LineProps {
  guid: string;
  task: Task;
  index: number;
  last: boolean;
  isRemoved: boolean;
}

function TaskLine({ guid, task, index, last, isRemoved }: LineProps) {
  const { id } = task;
  const patch = (typed: string) => ({ editTasks: [{ id, text: typed }] });
  const text = useTicketText(guid, `task:${id}`, task.text, patch, { isRemoved });
  const { line, handle, edge } = useTaskDrag(guid, id, index);

  async function step(by: 1 | -1) {
    await reorder(guid, id, index + by);
    // An element loses the focus when it is moved.
    if (document.activeElement === document.body) line.current?.querySelector("textarea")?.focus();
  }

  async function addAgain() {
    if (await edit(guid, { addTasks: [{ text: text.text.value }] })) abandon(text);
  }
  function remove() {
    text.discard();
    text.blur();
    void edit(guid, { removeTasks: [id] });
  }

  return (
    <div ref={line} class={classes("line task reveals", task.done && "done")} data-edge={edge.value}>
      <Checkbox
        label={task.text}
        checked={task.done}
        disabled={isRemoved}
        onChange={(done) => edit(guid, { editTasks: [{ id, done }] })}
      />
      <TextField
        class="grow"
        edit={text}
        label={`${t.task} ${index + 1}`}
        keys={{ "alt+ArrowUp": () => index > 0 && step(-1), "alt+ArrowDown": () => !last && step(1) }}
        notice={
          isRemoved && (
            <Removed
              text={t.taskRemoved}
              restoreLabel={t.addAgain}
              onRestore={addAgain}
              onDiscard={() => abandon(text)}
            />
          )
        }
      />
      <span ref={handle} class="grip revealed" title={t.reorder}>
        <GripVertical />
      </span>
      <Button
        small
        class="revealed"
        icon={X}
        label={shared.remove(task.text)}
        disabled={isRemoved}
        onClick={remove}
      />
    </div>
  );
}
