//! The unit of change, and of conflict.

use std::fmt;

use crate::{Guid, LinkKind};

macro_rules! fields {
    (plain: $($plain:ident = $name:literal),+; keyed: $($keyed:ident = $stem:literal),+;) => {
        /// Fields are small, so that two edits of one ticket rarely meet. A null value is absent.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Field {
            $($plain,)+
            $($keyed(String),)+
            Link(LinkKind, Guid),
            /// Written by a later version; kept and passed on.
            Unknown(String),
        }

        impl fmt::Display for Field {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$plain => f.write_str($name),)+
                    $(Self::$keyed(key) => write!(f, "{}/{key}", $stem),)+
                    Self::Link(kind, target) => write!(f, "link/{kind}/{target}"),
                    Self::Unknown(name) => f.write_str(name),
                }
            }
        }

        impl From<&str> for Field {
            fn from(name: &str) -> Self {
                let known = match name.split_once('/') {
                    $(None if name == $name => Some(Self::$plain),)+
                    $(Some(($stem, key)) => Some(Self::$keyed(key.into())),)+
                    Some(("link", rest)) => rest.split_once('/').and_then(|(kind, target)| {
                        let kind = LinkKind::ALL.iter().find(|known| known.as_str() == kind)?;
                        Some(Self::Link(*kind, Guid::new(target)))
                    }),
                    _ => None,
                };
                known.unwrap_or_else(|| Self::Unknown(name.into()))
            }
        }
    };
}

fields! {
    plain:
        Created = "created", Imported = "imported", Project = "project", Id = "id", Title = "title",
        Description = "description", Criteria = "criteria", Type = "type", Priority = "priority",
        Status = "status", Order = "order", Blocked = "blocked", Request = "request",
        Decision = "decision", Assignee = "assignee", StartDate = "start", DueDate = "due",
        Branch = "branch", Archived = "archived", Trashed = "trashed", Resolved = "resolved",
        Claim = "claim",
        Key = "key", Name = "name", Prefix = "prefix", Policy = "policy", Path = "path";
    keyed:
        Tag = "tag", Note = "note", Commit = "commit", Attachment = "attachment", TaskText = "task",
        TaskDone = "tick", TaskPosition = "position", Alias = "alias", Extra = "extra",
        Proposal = "proposal", Ruling = "ruling";
}

impl Field {
    /// The key under `extra` at which Taskboard's faces count their writes.
    pub const VERSION: &str = "version";
    /// The key under `extra` for the conversation that last worked on a ticket.
    pub const THREAD: &str = "thread_id";
    /// With an attachment's id after it, the key under `extra` for the note that it came with.
    pub const NOTE_OF: &str = "comment_id/";

    /// It is about a write through Taskboard's faces, and not about the ticket.
    pub fn is_bookkeeping(&self) -> bool {
        matches!(self, Self::Extra(key) if key == Self::VERSION || key.starts_with("thread_") || key.starts_with(Self::NOTE_OF))
    }

    /// A change to it raises the ticket's version.
    pub fn is_versioned(&self) -> bool {
        use Field::*;
        let is_text = matches!(self, Created | Title | Description | Tag(_) | Assignee | Branch);
        is_text
            || matches!(
                self,
                Project | Priority | Status | Order | Blocked | StartDate | DueDate | Archived
            )
            || matches!(self, Extra(key) if key == Self::VERSION)
    }

    /// Tags that differ only in letter case are one tag.
    pub fn tag(name: &str) -> Self {
        Self::Tag(name.to_lowercase())
    }

    /// The field in words that fit "the … of DS-001".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::Id => "number",
            Self::Title => "title",
            Self::Description => "description",
            Self::Criteria => "verify criteria",
            Self::Type => "type",
            Self::Priority => "priority",
            Self::Status => "status",
            Self::Order => "place in the lane",
            Self::Blocked => "blocked flag",
            Self::Request => "request",
            Self::Decision => "decision",
            Self::Assignee => "assignee",
            Self::StartDate => "start date",
            Self::DueDate => "due date",
            Self::Branch => "branch",
            Self::Archived => "archived flag",
            Self::Trashed => "trashed flag",
            Self::Claim => "claim",
            Self::Proposal(_) | Self::Ruling(_) => "proposals",
            Self::Key => "key",
            Self::Name => "name",
            Self::Prefix => "prefix",
            Self::Policy => "policy",
            Self::Path => "path",
            Self::Tag(_) => "tags",
            Self::Note(_) => "notes",
            Self::Commit(_) => "commits",
            Self::Attachment(_) => "attachments",
            Self::TaskText(_) | Self::TaskDone(_) | Self::TaskPosition(_) => "tasks",
            Self::Alias(_) => "aliases",
            Self::Link(..) => "links",
            Self::Created | Self::Imported | Self::Resolved | Self::Extra(_) | Self::Unknown(_) => {
                "details"
            }
        }
    }
}
