export type Guid = string;
export type Time = string;
export type GroupId = string;
export type Status = "Thinking" | "Planned" | "Working" | "Verification" | "Complete" | "Closed";
export type Priority = "Critical" | "High" | "Regular" | "Low" | "None";
export type TicketType = "Bug" | "Feature" | "Refactor" | "Chore" | "Spike";
export type Relation = "blocks" | "blocked-by" | "child-of" | "parent-of" | "relates-to";
export type Policy = "guarded" | "strict" | "open";
export type Target = "Complete" | "Closed";
export type Verdict = "approved" | "denied";
export type Role = "person" | "agent" | "import";
export type Actor = { kind: Role; name: string | null };
export type Request = { target: Target; note: string; at: Time; by: Actor };
export type Decision = { verdict: Verdict; target: Target; reason: string; at: Time; by: Actor };
export type Task = { id: string; text: string; done: boolean; updatedAt: Time };
export type Note = { id: string; lead: string | null; text: string; at: Time; by: Actor };
export type Commit = { sha: string; at: Time };
/** `hash` is null when an import brought the name but not the bytes. */
export type Attachment = { id: string; name: string; mimeType: string; sizeBytes: number; hash: string | null; addedAt: Time };
export type Project = { guid: Guid; key: string; name: string; prefix: string; policy: Policy; path: string | null; createdAt: Time };
/** `request` is set only while a decision is awaited. `blocked` is the reason, which may be "". Lanes sort by `rank`, lowest first. */
export type Card = {
  guid: Guid; id: string; project: Guid; title: string; type: TicketType; priority: Priority; status: Status;
  tags: Array<string>; tasksDone: number; tasksTotal: number; blocked: string | null; request: Request | null;
  rank: number; archived: boolean; trashed: boolean; createdAt: Time; updatedAt: Time;
};
export type Ticket = {
  guid: Guid; id: string; project: Guid; title: string; description: string; verifyCriteria: string;
  type: TicketType; priority: Priority; status: Status; rank: number; blocked: string | null;
  request: Request | null; decision: Decision | null; tags: Array<string>; tasks: Array<Task>; notes: Array<Note>;
  commits: Array<Commit>; attachments: Array<Attachment>; aliases: Array<string>;
  assignee: string | null; startDate: string | null; dueDate: string | null; branch: string | null;
  archived: boolean; trashed: boolean; createdBy: Actor; createdAt: Time; updatedAt: Time; resolvedAt: Time | null;
};
/** Reads "this ticket <relation> card". `inbound`: stored on the other ticket ("Linked by"). */
export type Linked = { relation: Relation; inbound: boolean; card: Card };
export type Detail = { ticket: Ticket; links: Array<Linked> };
/** One field's change; null is absent. Added: from null. Removed: to null. */
export type Delta = { field: DeltaField; item: string | null; from: string | null; to: string | null };
/**
 * created/imported: no values. tag: to/from the tag. task: its text. tick: item is the task's text, to "done" or "open".
 * link: item is the relation, to/from the other ticket's id. note: its text. commit: sha. attachment: file name.
 * request: to/from the target, item the note. decision: to is the verdict, from the target, item the reason.
 * blocked: the reason. archived/trashed: to "true" or null. The rest: plain old and new values.
 */
export type DeltaField = "created" | "imported" | "id" | "project" | "title" | "description" | "verifyCriteria" | "type" | "priority" | "status" | "blocked" | "request" | "decision" | "assignee" | "startDate" | "dueDate" | "branch" | "archived" | "trashed" | "tag" | "task" | "tick" | "link" | "note" | "commit" | "attachment" | "alias" | "name" | "prefix" | "policy" | "path";
/** What one command did to one ticket. */
export type Event = { command: GroupId; at: Time; by: Actor; undoes: GroupId | null; subject: string; changes: Array<Delta> };
export type LinkTo = { relation: Relation; target: string };
export type NewTask = { text: string; done?: boolean };
export type TaskEdit = { id: string; text?: string; done?: boolean; index?: number };
export type Place = "top" | "bottom" | { before: string } | { after: string };
/** The values the writer last saw. If one has changed since, the write is refused with code "stale". */
export type Expect = { updatedAt?: string; title?: string; description?: string; verifyCriteria?: string };
export type Patch = {
  title?: string; description?: string; verifyCriteria?: string; type?: TicketType; priority?: Priority;
  status?: Status; place?: Place; project?: string; blocked?: boolean; blockedReason?: string; archived?: boolean;
  assignee?: string; startDate?: string; dueDate?: string; branch?: string;
  tags?: Array<string>; addTags?: Array<string>; removeTags?: Array<string>;
  tasks?: Array<NewTask>; addTasks?: Array<NewTask>; editTasks?: Array<TaskEdit>; removeTasks?: Array<string>;
  links?: Array<LinkTo>; addLinks?: Array<LinkTo>; removeLinks?: Array<LinkTo>;
  removeAttachments?: Array<string>; note?: string; commit?: string; expect?: Expect;
};
export type Command =
  | { op: "create"; patch: Patch }
  | { op: "edit"; tickets: Array<string>; patch: Patch }
  | { op: "request"; ticket: string; target: Target; note?: string }
  | { op: "decide"; tickets: Array<string>; verdict: Verdict; reason?: string; sendBack?: boolean }
  | { op: "trash"; tickets: Array<string> }
  | { op: "restore"; tickets: Array<string> }
  | { op: "undo"; command?: string; ticket?: string }
  | { op: "createProject"; name: string; prefix?: string; policy?: Policy }
  | { op: "editProject"; project: string; name?: string; policy?: Policy };
/** `command` is null when nothing changed. `tickets` are those the command named, as they are now. */
export type Applied = { command: GroupId | null; tickets: Array<Card>; warnings: Array<string> };
/** `laneCap` is 0 when off, and does not hold in an open project. The default project is first. */
export type Session = { workspace: string; root: string; version: string; person: boolean; laneCap: number; autoSave: boolean; projects: Array<Project> };
export type Page = { count: number; tickets: Array<Card> };
export type Counts = { statuses: { [key in Status]: number }; awaiting: number; trashed: number };
export type Sort = "board" | "newest" | "oldest" | "updated" | "title" | "type" | "priority" | "number" | "relevance";
export type TagUse = { name: string; count: number };
/** The data of each event on /v1/events. `tickets` null means that anything may have changed. */
export type Changed = { tickets: Array<Guid> | null };
export type Token = { token: string };
export type Problem = { code: string; message: string; hint: string | null };
export type Failure = { error: Problem };
