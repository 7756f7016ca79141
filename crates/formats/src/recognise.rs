//! Telling a source's kind from its content. A file's name is not asked.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use dostuff_model::{Problem, limits};
use serde_json::value::RawValue;

use crate::SourceProblem;
use crate::archive::{self, Archive};
use crate::database::{self, Database};
use crate::text::{bytes_of, decode, unreadable};
use crate::{Options, Reading, backlog, beads, dostuff, github, table, taskboard};

pub enum Source {
    Tickets(Box<Reading>),
    Archive(Archive),
}

impl Source {
    /// How many dates it left out because the day or the month could come first.
    pub fn ambiguous_dates(&self) -> usize {
        match self {
            Self::Tickets(reading) => reading.ambiguous_dates,
            Self::Archive(_) => 0,
        }
    }
}

impl From<Reading> for Source {
    fn from(reading: Reading) -> Self {
        Self::Tickets(Box::new(reading))
    }
}

pub fn read(path: &Path, options: Options) -> Result<Source, Problem> {
    if path.is_dir() {
        return read_folder(path, options);
    }
    // A pipe can be read only once.
    if path.is_file() {
        let failed = |error| unreadable(path, error);
        let (file, mut start) = (File::open(path).map_err(failed)?, Vec::new());
        (&file).take(16).read_to_end(&mut start).map_err(failed)?;
        if start.starts_with(archive::MAGIC) {
            return Archive::open(Box::new(std::io::BufReader::new(file))).map(Source::Archive);
        }
        if start.starts_with(database::MAGIC) {
            let path = path.canonicalize().map_err(failed)?;
            return read_database(&Database::open(&path)?, path.parent(), options);
        }
    }
    read_bytes(bytes_of(path, limits::IMPORT_BYTES)?, options)
}

/// A database that comes this way has no attachments beside it.
pub fn read_bytes(bytes: Vec<u8>, options: Options) -> Result<Source, Problem> {
    if bytes.starts_with(archive::MAGIC) {
        Archive::open(Box::new(Cursor::new(bytes))).map(Source::Archive)
    } else if bytes.starts_with(database::MAGIC) {
        read_database(&Database::from_bytes(&bytes)?, None, options)
    } else {
        read_text(&bytes, options).map(Source::from)
    }
}

/// Takes a tool's own folder, or the project that holds it.
fn read_folder(path: &Path, options: Options) -> Result<Source, Problem> {
    let storage = [path.to_owned(), path.join(".vscode/dostuff")]
        .into_iter()
        .find(|dir| dostuff::holds_board(dir));
    if let Some(folder) = storage {
        let file = folder.join(dostuff::DATABASE);
        return if file.is_file() {
            read(&file, options)
        } else {
            dostuff::read_legacy(&folder).map(Source::from)
        };
    }
    let files =
        [taskboard::DATABASE, ".beads/issues.jsonl", "issues.jsonl"].map(|name| path.join(name));
    match (backlog::locate(path), files.iter().find(|file| file.is_file())) {
        (Some(folder), None) => backlog::read(&folder, options).map(Source::from),
        (None, Some(file)) => read(file, options),
        (Some(folder), Some(file)) => Err(SourceProblem::TwoBoardsInFolder {
            path: path.display().to_string(),
            first: folder.display().to_string(),
            second: file.display().to_string(),
        }
        .into()),
        (None, None) => {
            Err(SourceProblem::NoBoardInFolder { path: path.display().to_string() }.into())
        }
    }
}

fn read_database(
    db: &Database,
    folder: Option<&Path>,
    options: Options,
) -> Result<Source, Problem> {
    if db.has("issues")? && db.has("issue_tasks")? {
        dostuff::read_database(db, folder).map(Source::from)
    } else if db.has("tasks")? && db.has("projects")? {
        taskboard::read(db, folder, options).map(Source::from)
    } else if db.has("changes")? && db.has("subjects")? {
        Err(SourceProblem::OwnDatabase.into())
    } else {
        Err(SourceProblem::UnknownDatabase.into())
    }
}

fn read_text(bytes: &[u8], options: Options) -> Result<Reading, Problem> {
    let text = decode(bytes)?;
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '[');
    // A damaged first line does not hide what the others are.
    let later_lines = text.lines().take(20).filter(|line| line.starts_with('{'));
    let is_json = text.trim_start().starts_with(['{', '[']);
    match [start].into_iter().chain(later_lines).find_map(first_record) {
        Some(Kind::Beads) => beads::read(&text, options),
        Some(Kind::GitHub) => github::read(&text, options),
        Some(Kind::Export) => dostuff::read(&text),
        None if text.trim().is_empty() => Err(SourceProblem::EmptyFile.into()),
        None => {
            table::read(&text, options).filter(|_| !start.starts_with('{')).unwrap_or_else(|| {
                if is_json {
                    return dostuff::read(&text);
                }
                Err(SourceProblem::UnknownText.into())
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
