//! The tools: what each takes, and the one way that a call reaches the board.

use dostuff_model::limits::TEXT_BYTES;
use dostuff_model::{
    Actor, Command, Face, LinkKind, Patch, Priority, Problem, Refusal, Status, TicketType,
};
use dostuff_store::{Board, Error, Reader, Result, Writer};
use dostuff_transfer::takeover;
use serde_json::{Value, json};

use super::args::Shape::{Choice, Flag, List, Object, Text, Whole, Word};
use super::args::{Args, Param, optional, required};
use super::{Caller, read, shapes, write};

pub(super) struct Tool {
    name: &'static str,
    title: &'static str,
    about: &'static str,
    params: &'static [Param],
    action: Action,
}

enum Action {
    Read(fn(&Reader, &Args) -> Result<Value>),
    Write(fn(&mut Writer, &Actor, &Args) -> Result<Value>),
}

pub(super) const WAIT_TOOL: &str = "wait_for_decision";
/// Clients usually give up on a call after 60 seconds.
pub(super) const LONGEST_WAIT_SECONDS: u64 = 50;

const ID: Param = required("id", Word, "");
const AGENT: Param = optional("agent", Word, "Your name");
const TYPE: Param = optional("type", Choice(TicketType::NAMES), "");
const PRIORITY: Param = optional("priority", Choice(Priority::NAMES.split_at(4).0), "");
const PROJECT: Param = optional("project", Word, "");
const CRITERIA: Param = optional("verifyCriteria", Text(10_000), "How to tell that it is done");
const TAGS: Param = optional("tags", List(&Text(64)), "");
const LINKS: Param = optional(
    "links",
    List(&Object(&[required("targetId", Word, ""), required("kind", Choice(LinkKind::NAMES), "")])),
    "",
);
const EXPECTED: Param = optional("expectedUpdatedAt", Word, "Refuse if updatedAt differs");
const ASSIGNEE: Param = optional("assignee", Word, "");
const START_DATE: Param = optional("startDate", Word, "YYYY-MM-DD");
const DUE_DATE: Param = optional("dueDate", Word, "YYYY-MM-DD");
const NOTE: Param = optional("note", Text(500), "");

const TOOLS: &[Tool] = &[
    Tool {
        name: "get_ticket",
        title: "Get ticket",
        about: "Read one ticket. The status view is short, and refuses a finished ticket, naming the outcome.",
        params: &[
            required("query", Text(1_000), "An id (DS-042), a number or part of the title"),
            optional("view", Choice(&["full", "status"]), ""),
            optional("recordLimit", Whole(0, 500), "Latest record entries; 0 for all"),
            optional(
                "include",
                List(&Choice(&["commits", "verifyCriteria"])),
                "What `omitted` named",
            ),
        ],
        action: Action::Read(read::get_ticket),
    },
    Tool {
        name: "list_issues",
        title: "List issues",
        about: "List tickets as short rows, by number. Pass nextOffset as offset for more.",
        params: &[
            TYPE,
            PRIORITY,
            optional("status", Choice(Status::NAMES), ""),
            optional("ready", Flag, "Only what claim_ticket could take, in its order"),
            optional("tag", Word, ""),
            optional("query", Word, "Words in the title, description, tags or notes"),
            PROJECT,
            optional("limit", Whole(1, 250), ""),
            optional("offset", Whole(0, u32::MAX as u64), ""),
        ],
        action: Action::Read(read::list_issues),
    },
    Tool {
        name: "create_ticket",
        title: "Create ticket",
        about: "File a ticket. It starts in Thinking.",
        params: &[
            required("title", Text(200), ""),
            optional("description", Text(10_000), "Markdown"),
            TYPE,
            PRIORITY,
            CRITERIA,
            optional("tasks", List(&Text(500)), ""),
            TAGS,
            LINKS,
            PROJECT,
            AGENT,
        ],
        action: Action::Write(write::create_ticket),
    },
    Tool {
        name: "update_ticket_status",
        title: "Move ticket",
        about: "Move a ticket to another lane. For Complete or Closed, use the request tools.",
        params: &[
            ID,
            required("status", Choice(Status::NAMES), ""),
            optional("note", Text(2_000), ""),
            AGENT,
        ],
        action: Action::Write(write::update_status),
    },
    Tool {
        name: "update_ticket_progress",
        title: "Report progress",
        about: "Tick tasks, add a note, record a commit, or flag the ticket as blocked.",
        params: &[
            ID,
            optional("taskUpdates", List(&Object(&[ID, required("done", Flag, "")])), ""),
            optional("recordEntry", Text(500), "A short note"),
            optional("commit", Word, "A commit's sha"),
            optional("blocked", Flag, "recordEntry gives the reason"),
            AGENT,
        ],
        action: Action::Write(write::update_progress),
    },
    Tool {
        name: "update_ticket_draft",
        title: "Edit draft",
        about: "Replace the tags, links or tasks of a ticket in Thinking. [] clears a list.",
        params: &[
            ID,
            TAGS,
            LINKS,
            optional(
                "tasks",
                List(&Object(&[required("text", Text(500), ""), optional("done", Flag, "")])),
                "",
            ),
            EXPECTED,
            AGENT,
        ],
        action: Action::Write(write::update_draft),
    },
    Tool {
        name: "update_ticket_description",
        title: "Edit description",
        about: "Replace the description. The person sees the difference at review.",
        params: &[ID, required("description", Text(10_000), ""), NOTE, EXPECTED, AGENT],
        action: Action::Write(write::update_description),
    },
    Tool {
        name: "request_ticket_close",
        title: "Request closing",
        about: "Ask the person to drop a ticket. Say why in the note.",
        params: &[ID, NOTE, AGENT],
        action: Action::Write(write::request_close),
    },
    Tool {
        name: "request_ticket_complete",
        title: "Request completion",
        about: "Ask the person to accept a ticket in Verification. Say how you checked it in the note.",
        params: &[ID, NOTE, AGENT],
        action: Action::Write(write::request_complete),
    },
    Tool {
        name: "claim_ticket",
        title: "Claim ticket",
        about: "Take the next ready ticket, or the one named. It moves to Working and is returned in full. \
                Pass the returned agent on later calls.",
        params: &[
            optional("id", Word, ""),
            AGENT,
            optional("tag", Word, ""),
            PROJECT,
            optional("release", Flag, "Let go of the ticket instead"),
            NOTE,
        ],
        action: Action::Write(write::claim_ticket),
    },
    Tool {
        name: "propose_change",
        title: "Propose change",
        about: "Ask the person for a change that you may not make. Give only the fields to change. \
                tags and links replace the lists.",
        params: &[
            ID,
            required("reason", Text(2_000), ""),
            optional("title", Text(200), ""),
            TYPE,
            PRIORITY,
            optional("verifyCriteria", Text(10_000), ""),
            optional("description", Text(10_000), ""),
            optional("status", Choice(Status::NAMES.split_at(4).0), ""),
            ASSIGNEE,
            START_DATE,
            DUE_DATE,
            TAGS,
            LINKS,
            optional("tasks", List(&Text(500)), "Tasks to add"),
            optional("removeTasks", List(&Word), "Ids"),
            AGENT,
        ],
        action: Action::Write(write::propose_change),
    },
    Tool {
        name: WAIT_TOOL,
        title: "Wait for decision",
        about: "Wait until the person decides the ticket's latest request or proposal. \
                Gives the verdict (approved, denied or pending) and the reason.",
        params: &[
            ID,
            optional("proposal", Word, ""),
            optional("timeoutSeconds", Whole(0, LONGEST_WAIT_SECONDS), ""),
        ],
        action: Action::Read(read::wait_for_decision),
    },
];

/// A ticket's fields, which a write tool never ignores even when it does not list them.
const FIELDS: &[Param] = &[
    optional("title", Word, ""),
    TYPE,
    PRIORITY,
    optional("verifyCriteria", Text(TEXT_BYTES), ""),
    optional("status", Word, ""),
    optional("description", Text(TEXT_BYTES), ""),
    optional("archived", Flag, ""),
    ASSIGNEE,
    START_DATE,
    DUE_DATE,
    optional("branch", Word, ""),
    PROJECT,
    TAGS,
    LINKS,
    optional("tasks", List(&Object(&[required("text", Word, "")])), ""),
];

pub(super) fn named(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub(super) fn listing() -> Vec<Value> {
    let describe = |tool: &Tool| {
        let schema = Object(tool.params).schema();
        let mut entry = json!({ "name": tool.name, "title": tool.title, "description": tool.about, "inputSchema": schema });
        if !tool.writes() {
            entry["annotations"] = json!({ "readOnlyHint": true });
        }
        if tool.name == "get_ticket" {
            entry["_meta"] = json!({ "anthropic/maxResultSizeChars": 200_000 });
        }
        entry
    };
    TOOLS.iter().map(describe).collect()
}

/// The text of the tool's result, or its refusal.
pub fn call(
    board: &mut Board,
    caller: &Caller,
    name: &str,
    arguments: &Value,
) -> Result<String, Problem> {
    let Some(tool) = named(name) else {
        let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
        return Err(Refusal::invalid(
            format!("there is no tool {name:?}"),
            format!("use one of {}", names.join(", ")),
        )
        .problem(Face::Mcp));
    };
    let args = tool.read_args(arguments).map_err(|refusal| refusal.problem(Face::Mcp))?;
    tool.run(board, caller, &args, arguments).map_err(|error| match error {
        Error::Refused(Refusal::Stale { .. }) => {
            write::stale(board, &args, error.problem(Face::Mcp))
        }
        _ => error.problem(Face::Mcp),
    })
}

impl Tool {
    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Write(_))
    }

    pub fn read_args(&self, given: &Value) -> Result<Args, Refusal> {
        Args::read(self.params, given)
    }

    fn takes(&self, name: &str) -> bool {
        self.params.iter().any(|param| param.name == name)
    }

    fn run(
        &self,
        board: &mut Board,
        caller: &Caller,
        args: &Args,
        given: &Value,
    ) -> Result<String> {
        let act = match self.action {
            Action::Read(look) => {
                let notice = (self.name == "list_issues")
                    .then(|| {
                        takeover::notice(board)
                            .or_else(|| dostuff_sync::advice_for_empty_board(board))
                    })
                    .flatten();
                return board.read(|reader| {
                    let mut payload = look(reader, args)?;
                    notice.into_iter().for_each(|notice| payload["notice"] = notice.into());
                    shapes::reply(reader, payload)
                });
            }
            Action::Write(act) => act,
        };
        let unlisted: Vec<_> =
            FIELDS.iter().copied().filter(|field| !self.takes(field.name)).collect();
        let unlisted = Args::read(&unlisted, given)?;
        let work = |writer: &mut Writer, actor: &Actor| {
            let mut payload = if self.takes("id") {
                let payload = act(writer, actor, args)?;
                self.judge_unlisted(writer, actor, args.text("id"), &unlisted)?;
                payload
            } else {
                let unlisted = Patch { status: unlisted.get("status")?, ..scope_in(&unlisted)? };
                write::create_with(writer, actor, args, unlisted)?
            };
            let failure = dostuff_sync::standing_failure(writer)?;
            writer
                .warnings
                .extend(failure.map(|failure| format!("this is saved here, but {failure}")));
            if payload.is_object() && !writer.warnings.is_empty() {
                payload["warnings"] = json!(writer.warnings);
            }
            shapes::reply(writer, payload)
        };
        board.write(|writer| {
            let actor = caller.identify(writer, args.text("agent"), args.text("id"))?;
            let Some(key) = &caller.idempotency_key else { return work(writer, &actor) };
            // Two agents may well choose the same key, and neither is retrying the other's call.
            let key = json!([self.name, actor.name, caller.session, key]).to_string();
            writer.once(&key, &json!([args, unlisted]).to_string(), |writer| work(writer, &actor))
        })
    }

    /// The rules judge an unlisted field first, so that a locked one is refused as locked.
    fn judge_unlisted(
        &self,
        writer: &mut Writer,
        actor: &Actor,
        ticket: &str,
        unlisted: &Args,
    ) -> Result<()> {
        let rest = Patch {
            status: unlisted.get("status")?,
            description: unlisted.get("description")?,
            tags: unlisted.get("tags")?,
            tasks: unlisted.get("tasks")?,
            links: write::links(unlisted)?,
            ..Patch::default()
        };
        let mut changes = |patch: Patch| -> Result<bool> {
            Ok(patch != Patch::default()
                && writer.apply(actor, &Command::edit(ticket, patch))?.command.is_some())
        };
        // An open project lets these through, and no tool lists them.
        changes(scope_in(unlisted)?)?;
        if changes(rest)? {
            let hint = "use update_ticket_status, update_ticket_description or update_ticket_draft";
            return Err(Refusal::invalid(
                format!("{} was given a field that it does not change", self.name),
                hint,
            )
            .into());
        }
        Ok(())
    }
}

/// The fields among `args` that only a person may change, unless the project is open.
fn scope_in(args: &Args) -> Result<Patch, Refusal> {
    Ok(Patch {
        title: args.get("title")?,
        kind: args.get("type")?,
        priority: args.get("priority")?,
        verify_criteria: args.get("verifyCriteria")?,
        archived: args.get("archived")?,
        project: args.get("project")?,
        assignee: args.get("assignee")?,
        start_date: args.get("startDate")?,
        due_date: args.get("dueDate")?,
        branch: args.get("branch")?,
        ..Patch::default()
    })
}
