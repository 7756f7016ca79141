import { MessageSquare, MessageSquarePlus } from "lucide-preact";
import type { Ticket } from "../../api/types";
import { messages } from "../../i18n";
import { host } from "../../platform";
import { session } from "../../state/session";
import { isFinished } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";

const t = messages(
  {
    open: "Open its conversation",
    start: "Start a conversation",
    instruction: (id: string, title: string) => `Use the taskboard skill to work on ${id}: ${title}`,
  },
  {
    open: "打开对话",
    start: "新建对话",
    instruction: (id, title) => `请使用 taskboard 技能处理 ${id}：${title}`,
  },
);

/** Buttons that open or start a conversation with an agent, if the host has conversations. */
export function Conversation({
  ticket: { guid, id, title, thread, claim, status, project, archived, trashed },
}: {
  ticket: Ticket;
}) {
  const { conversations } = host;
  if (!conversations) return null;
  const workspacePath = session.value.projects.find(({ guid }) => guid === project)?.path ?? undefined;
  const start = () =>
    conversations.start({
      taskId: guid,
      identifier: id,
      title,
      instruction: t.instruction(id, title),
      workspacePath,
    });
  const isClaimed = claim !== null && !claim.stale;
  const isFree = !isClaimed && !isFinished(status) && !archived && !trashed;
  return (
    <>
      {thread && <Button icon={MessageSquare} label={t.open} onClick={() => conversations.open(thread)} />}
      {isFree && <Button icon={MessageSquarePlus} label={t.start} onClick={start} />}
    </>
  );
}
