//! Other trackers' words for our statuses, priorities and types.

use dostuff_model::{Priority, Status, TicketType};

/// Without letter case, spaces, `_`, `-` and apostrophes.
pub(crate) fn plain(word: &str) -> String {
    let counts = |c: &char| !c.is_whitespace() && !['_', '-', '\'', '’'].contains(c);
    word.chars().filter(counts).flat_map(char::to_lowercase).collect()
}

pub(crate) fn is_blocked(word: &str) -> bool {
    plain(word) == "blocked"
}

pub(crate) fn status(word: &str) -> Option<Status> {
    Some(match &*plain(word) {
        "thinking" | "backlog" | "triage" | "draft" | "deferred" | "pinned" => Status::Thinking,
        "planned" | "open" | "todo" | "ready" | "reopened" | "blocked" => Status::Planned,
        "working" | "inprogress" | "doing" | "hooked" => Status::Working,
        "verification" | "review" | "inreview" | "testing" | "qa" => Status::Verification,
        "complete" | "done" | "closed" | "resolved" | "completed" => Status::Complete,
        "wontdo" | "wontfix" | "canceled" | "cancelled" | "duplicate" | "notplanned" => {
            Status::Closed
        }
        _ => return None,
    })
}

pub(crate) fn priority(word: &str) -> Option<Priority> {
    Some(match &*plain(word) {
        "critical" | "urgent" | "highest" | "blocker" | "p0" => Priority::Critical,
        "high" | "major" | "p1" => Priority::High,
        "regular" | "medium" | "normal" | "p2" => Priority::Regular,
        "low" | "lowest" | "minor" | "trivial" | "p3" | "p4" => Priority::Low,
        "none" | "nopriority" => Priority::None,
        _ => return None,
    })
}

pub(crate) fn kind(word: &str) -> Option<TicketType> {
    Some(match &*plain(word) {
        "bug" | "defect" => TicketType::Bug,
        "feature" | "enhancement" | "story" | "epic" => TicketType::Feature,
        "refactor" => TicketType::Refactor,
        "spike" | "decision" => TicketType::Spike,
        "chore" => TicketType::Chore,
        _ => return None,
    })
}

/// Whether `[x] text` or `[ ] text` is done, and its text.
pub(crate) fn ticked(item: &str) -> Option<(bool, &str)> {
    let (tick, text) = item.split_at_checked(3)?;
    ["[ ]", "[x]", "[X]"].contains(&tick).then(|| (tick != "[ ]", text.trim()))
}
