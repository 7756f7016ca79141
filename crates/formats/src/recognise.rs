//! Telling a source's kind from its content. A file's name is not asked.

use std::path::Path;

use dostuff_model::{Refusal, limits};
use serde_json::value::RawValue;

use crate::text::{bytes_of, decode};
use crate::{Options, Reading, backlog, beads, dostuff, github, table};

const SOURCES: &str = "give an export or database of DoStuff, a Taskboard or Backlog.md folder, beads' JSONL, \
    GitHub issues as JSON, or CSV with a Title column";

pub fn read(path: &Path, options: Options) -> Result<Reading, Refusal> {
    if !path.is_dir() {
        return read_bytes(&bytes_of(path, limits::IMPORT_BYTES)?, options);
    }
    if let Some(folder) = backlog::locate(path) {
        return backlog::read(&folder, options);
    }
    let beads = [".beads/issues.jsonl", "issues.jsonl"].map(|name| path.join(name));
    match beads.iter().find(|file| file.is_file()) {
        Some(file) => read(file, options),
        None => Err(Refusal::invalid(
            format!("{} holds no board that dostuff knows", path.display()),
            SOURCES,
        )),
    }
}

/// For the sources that are one text.
pub fn read_bytes(bytes: &[u8], options: Options) -> Result<Reading, Refusal> {
    let text = decode(bytes)?;
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '[');
    // A damaged first line does not hide what the others are.
    let later_lines = text.lines().take(20).filter(|line| line.starts_with('{'));
    let is_json = text.trim_start().starts_with(['{', '[']);
    match [start].into_iter().chain(later_lines).find_map(first_record) {
        Some(Kind::Beads) => beads::read(&text, options),
        Some(Kind::GitHub) => github::read(&text, options),
        Some(Kind::Export) => dostuff::read(&text),
        None if text.trim().is_empty() => Err(Refusal::invalid("the file is empty", SOURCES)),
        None => {
            table::read(&text, options).filter(|_| !start.starts_with('{')).unwrap_or_else(|| {
                if is_json {
                    return dostuff::read(&text);
                }
                Err(Refusal::invalid(
                    "the file is not JSON, and has no header row with a column for the title",
                    SOURCES,
                ))
            })
        }
    }
}

enum Kind {
    Beads,
    GitHub,
    Export,
}

fn first_record(text: &str) -> Option<Kind> {
    type Keys<'a> = std::collections::BTreeMap<String, &'a RawValue>;
    let keys: Keys = serde_json::Deserializer::from_str(text).into_iter().next()?.ok()?;
    let value = |wanted: &str| {
        keys.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, raw)| raw.get())
    };
    let has = |wanted: &str| value(wanted).is_some();
    let id = value("id").and_then(|raw| serde_json::from_str::<String>(raw).ok());
    let is_numbered = id.as_ref().is_some_and(|id| id.parse::<dostuff_model::TicketId>().is_ok());
    Some(if has("number") && has("title") && !is_numbered {
        Kind::GitHub
    } else if has("_type") || (id.is_some() && (has("created_at") || has("issue_type"))) {
        Kind::Beads
    } else {
        Kind::Export
    })
}
