//! Why a command was refused, and what to do next. Every face shows these same words.

use serde::Serialize;
use ts_rs::TS;

use crate::{Card, Status, Target, TicketId};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("{message}")]
    Invalid { message: String, hint: String },
    #[error("{what} is too large: {size} {unit}, and the limit is {limit}")]
    TooLarge { what: String, size: u64, limit: u64, unit: &'static str },
    #[error("no ticket matches {reference:?}")]
    NoTicket { reference: String },
    #[error("no project is called {reference:?}")]
    NoProject { reference: String, known: Vec<String> },
    #[error("{word:?} already means the project {project}")]
    ProjectExists { word: String, project: String },
    #[error("{reference:?} matches {total} tickets:{}", listing(candidates))]
    Ambiguous { reference: String, candidates: Vec<Card>, total: usize },
    #[error("{lane} is full ({held} of {cap})")]
    LaneFull { lane: Status, held: usize, cap: u32 },
    #[error("the {field} of {id} changed since you read it")]
    Stale { id: TicketId, field: &'static str },
    #[error("the board changed just now, and this would no longer do what was shown")]
    ChangedSinceShown,
    #[error("{id} is in the trash")]
    Trashed { id: TicketId },
    #[error("{id} is {status}, and only a person can change a finished ticket")]
    Finished { id: TicketId, status: Status },
    #[error("only a person can set {id} to {}", target.status())]
    SignOff { id: TicketId, target: Target },
    #[error("only a person can change the {field} of {id}{}", if *.draft_only { " once it has left Thinking" } else { "" })]
    Locked { id: TicketId, field: &'static str, draft_only: bool },
    #[error("only a person can promote {id} out of Thinking in a strict project")]
    Promotion { id: TicketId },
    #[error("{id} is held by {holder}{}", if *.from_you { ", who took it over from you" } else if *.stale { ", whose claim has lapsed" } else { "" })]
    Held { id: TicketId, holder: String, from_you: bool, stale: bool },
    #[error("{id} is held by {holder} on another connection, which is still open")]
    HeldByNamesake { id: TicketId, holder: String },
    #[error(
        "nothing is ready: {hindered} in Planned (flagged, or waiting for other tickets), {working} in Working, {drafts} in Thinking"
    )]
    NothingReady { hindered: usize, working: usize, drafts: usize },
    #[error("the {field} of {id} has two values, and one is a person's")]
    Disputed { id: TicketId, field: &'static str },
    #[error("a sync gave the number {} to another ticket:{}", now.id, listing(&[*former.clone(), *now.clone()]))]
    Renumbered { former: Box<Card>, now: Box<Card> },
    #[error("only a person can {action}")]
    NeedsPerson { action: String },
    #[error("{id} is in {status}, and completion is requested from Verification")]
    NotInVerification { id: TicketId, status: Status },
}

fn listing(cards: &[Card]) -> String {
    let line = |c: &Card| {
        format!("\n  #{} {} [{}] {} ({})", c.id.number, c.id, c.status, c.title, c.guid.handle())
    };
    cards.iter().map(line).collect()
}

/// Where a refusal is shown. The next step is a command, a tool or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Cli,
    Mcp,
    Web,
    Taskboard,
}

/// A refusal or a failure, ready to show.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
}

impl std::fmt::Display for Problem {
    /// The cause and the next step on one line, unless the cause is a list.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let gap = if self.message.contains('\n') { "\n" } else { "; " };
        match &self.hint {
            Some(hint) => write!(f, "{}{gap}{hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl Refusal {
    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Invalid { message: message.into(), hint: hint.into() }
    }

    pub fn problem(&self, face: Face) -> Problem {
        Problem { code: self.code(), message: self.to_string(), hint: Some(self.hint(face)) }
    }

    /// The cause and the next step on one line.
    pub fn in_full(&self) -> String {
        self.problem(Face::Cli).to_string()
    }

    fn code(&self) -> &'static str {
        match self {
            Self::Invalid { .. } | Self::NotInVerification { .. } | Self::ProjectExists { .. } => {
                "invalid"
            }
            Self::TooLarge { .. } => "too-large",
            Self::NoTicket { .. } | Self::NoProject { .. } => "not-found",
            Self::Ambiguous { .. } | Self::Renumbered { .. } => "ambiguous",
            Self::LaneFull { .. } => "lane-full",
            Self::Stale { .. } | Self::ChangedSinceShown => "stale",
            Self::Held { .. } | Self::HeldByNamesake { .. } => "held",
            Self::NothingReady { .. } => "nothing-ready",
            Self::Promotion { .. } | Self::Disputed { .. } => "needs-person",
            Self::Trashed { .. } => "trashed",
            Self::Finished { .. }
            | Self::SignOff { .. }
            | Self::Locked { .. }
            | Self::NeedsPerson { .. } => "needs-person",
        }
    }

    fn hint(&self, face: Face) -> String {
        use Face::{Cli, Mcp, Taskboard, Web};
        match (self, face) {
            (Self::Invalid { hint, .. }, _) => hint.clone(),
            (Self::TooLarge { unit: "items", .. }, _) => "send fewer at a time".into(),
            (Self::TooLarge { .. }, _) => {
                "make it smaller, or keep it in the repository and refer to it".into()
            }
            (Self::NoTicket { .. }, Cli) => {
                "find it with `dostuff search WORDS` or `dostuff list --all`".into()
            }
            (Self::NoTicket { .. }, Mcp) => "find it with list_issues".into(),
            (Self::NoTicket { .. }, Web | Taskboard) => "search for it in the list".into(),
            (Self::NoProject { known, .. }, _) => format!("use one of {}", known.join(", ")),
            (Self::ProjectExists { .. }, _) => "give the new project another name, id or prefix".into(),
            (Self::Ambiguous { .. }, _) => "name one by its id".into(),
            (Self::Renumbered { former, now }, _) => format!(
                "the ticket that was {} is now {}; name the one you mean by its handle, {} or {}",
                now.id, former.id, former.guid.handle(), now.guid.handle()),
            (Self::Disputed { .. }, _) => "a person settles it in the inbox; add a note meanwhile".into(),
            (Self::LaneFull { .. }, _) => {
                "move a ticket out of it first, or have a person raise activeLaneCap".into()
            }
            (Self::Stale { .. }, _) => "read it again, then repeat your edit".into(),
            (Self::ChangedSinceShown, _) => "nothing was changed. Look again, then repeat the command".into(),
            (Self::Trashed { .. }, Web) => "restore it first".into(),
            (Self::Trashed { id }, _) => {
                format!("a person can bring it back with `dostuff restore {id}`")
            }
            (Self::NotInVerification { .. }, _) => "move it to Verification first".into(),
            (Self::HeldByNamesake { .. }, _) => "the same name does not make you its holder; claim another ticket, or use the connection that claimed it".into(),
            (Self::Held { stale: true, .. }, _) => "claim it to take it over".into(),
            (Self::Held { from_you: true, .. }, _) => "stop working on it, and claim another ticket".into(),
            (Self::Held { .. }, Taskboard) => "you may only comment; take another issue".into(),
            (Self::Held { .. }, _) => "add a note, or claim another ticket. If you are the holder, use the connection or the name that claimed it".into(),
            (Self::NothingReady { hindered: 0, working: 0, .. }, _) => "a ticket is ready once it is in Planned".into(),
            (Self::NothingReady { .. }, _) => "try again when other work finishes, or more is planned".into(),
            (_, Web) => "run `dostuff open` in the project's folder to sign in".into(),
            (Self::Finished { .. }, _) => {
                "file a new ticket for further work, and link it to this one".into()
            }
            (Self::SignOff { id, target: Target::Complete }, Cli) => {
                format!("move it to Verification, then ask with `dostuff request {id} complete`")
            }
            (Self::SignOff { id, .. }, Cli) => format!("ask with `dostuff request {id} close`"),
            (Self::SignOff { target: Target::Complete, .. }, Mcp) => {
                "move it to Verification, then ask with request_ticket_complete".into()
            }
            (Self::SignOff { .. }, Mcp) => "ask with request_ticket_close".into(),
            (Self::Locked { id, .. } | Self::Promotion { id }, Cli) => format!("ask with `dostuff propose {id} … --reason TEXT`"),
            (Self::Locked { .. } | Self::Promotion { .. }, Mcp) => "ask with propose_change".into(),
            (Self::SignOff { .. }, Taskboard) => "move it to in_review, and ask the user".into(),
            (Self::Locked { .. } | Self::Promotion { .. }, Taskboard) => "propose the change".into(),
            (Self::NeedsPerson { .. }, _) => {
                "ask a person to do it, on the board or in their own terminal".into()
            }
        }
    }
}
