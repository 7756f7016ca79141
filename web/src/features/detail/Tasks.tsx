import { draggable, dropTargetForElements } from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { combine } from "@atlaskit/pragmatic-drag-and-drop/utils/combine";
import { useSignal } from "@preact/signals";
import { GripVertical, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Task, Ticket } from "../../api/types";
import { edit } from "../../state/commands";
import { draft, submitDraft } from "../../state/drafts";
import { isUnsaved } from "../../state/predict";
import { t as shared } from "../../ticket/messages";
import { TaskInput } from "../../ticket/TaskInput";
import { fieldNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { classes } from "../../ui/classes";
import { Section } from "../../ui/Section";
import { t } from "./messages";
import { TextField, useTicketText } from "./TextField";

export function Tasks({ ticket: { guid, tasks } }: { ticket: Ticket }) {
  const next = draft(`${guid}:next-task`, "");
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
        {tasks.map((task, index) =>
          isUnsaved(task) ? (
            <div key={task.id} class="line task">
              <Checkbox label={task.text} checked={false} disabled onChange={() => {}} />
              <span class="text-field">{task.text}</span>
            </div>
          ) : (
            <TaskLine key={task.id} guid={guid} task={task} index={index} last={index === tasks.length - 1} />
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

function TaskLine({ guid, task, index, last }: { guid: string; task: Task; index: number; last: boolean }) {
  const { id } = task;
  const text = useTicketText(guid, `task:${id}`, task.text, (typed) => ({
    editTasks: [{ id, text: typed }],
  }));
  const { line, handle, edge } = useTaskDrag(guid, id, index);

  async function step(by: 1 | -1) {
    await reorder(guid, id, index + by);
    // An element loses the focus when it is moved.
    if (document.activeElement === document.body) line.current?.querySelector("textarea")?.focus();
  }

  return (
    <div ref={line} class={classes("line task reveals", task.done && "done")} data-edge={edge.value}>
      <Checkbox
        label={task.text}
        checked={task.done}
        onChange={(done) => edit(guid, { editTasks: [{ id, done }] })}
      />
      <TextField
        class="grow"
        edit={text}
        label={`${t.task} ${index + 1}`}
        keys={{ "alt+ArrowUp": () => index > 0 && step(-1), "alt+ArrowDown": () => !last && step(1) }}
      />
      <span ref={handle} class="grip revealed" title={t.reorder}>
        <GripVertical />
      </span>
      <Button
        small
        class="revealed"
        icon={X}
        label={shared.remove(task.text)}
        onClick={() => edit(guid, { removeTasks: [id] })}
      />
    </div>
  );
}
