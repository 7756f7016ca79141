//! Substring search in any script.
//!
//! The index holds every ending of every word, cut to a few bytes. Any part of a word is then the
//! start of a token, which FTS5 finds with a prefix query. Trigrams would miss two-character
//! Chinese words. A part longer than the cut is looked up as overlapping pieces.

use std::collections::{BTreeMap, HashSet};

use dostuff_model::{Field, Ticket};
use rusqlite::{Connection, params};

use crate::Result;

/// Twelve Latin letters, or four Chinese characters.
const CUT_BYTES: usize = 12;
/// Starts the tokens for a ticket's type, priority and status, which only match whole.
const FACET: char = '\u{F8FF}';
pub(crate) const QUERY_CHARS: u64 = 1_000;

pub(crate) fn covers(field: &Field) -> bool {
    use Field::{Alias, Description, Id, Note, Priority, Status, Tag, Title, Type};
    matches!(
        field,
        Id | Title | Description | Tag(_) | Note(_) | Alias(_) | Type | Priority | Status
    )
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
}

/// Letter by letter, so that a part of a word folds as it does within the word.
fn fold(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c }).collect()
}

fn piece(word: &str, start: usize) -> &str {
    &word[start..word.floor_char_boundary(start + CUT_BYTES)]
}

/// The tokens of a ticket, with spaces between.
pub(crate) fn words(ticket: &Ticket) -> String {
    let id = &ticket.id;
    let names = format!("{id} {}-{1} #{1}", id.prefix, id.number);
    let parts = [&names, &ticket.title, &ticket.description]
        .into_iter()
        .chain(&ticket.tags)
        .chain(&ticket.aliases);
    let parts: Vec<String> =
        parts.chain(ticket.notes.iter().map(|note| &note.text)).map(|part| fold(part)).collect();
    let mut tokens = fold(&format!(
        "{FACET}{} {FACET}{} {FACET}{}",
        ticket.kind, ticket.priority, ticket.status
    ));
    let mut seen = HashSet::new();
    for word in parts.iter().flat_map(|part| split(part)).filter(|word| seen.insert(*word)) {
        for (start, _) in word.char_indices() {
            tokens.push(' ');
            tokens.push_str(piece(word, start));
        }
    }
    tokens
}

/// The FTS5 query for tickets that contain every word of `text`. None when it has no words.
pub(crate) fn expression(text: &str, facets: bool) -> Option<String> {
    let quoted = |token: &str| format!("\"{}\"", token.replace('"', "\"\""));
    let term = |word: &str| {
        let mut pieces = Vec::new();
        for (start, _) in word.char_indices() {
            pieces.push(quoted(piece(word, start)) + "*");
            if word.len() - start <= CUT_BYTES {
                break;
            }
        }
        let facet = if facets {
            format!(" OR {}", quoted(&format!("{FACET}{word}")))
        } else {
            String::new()
        };
        format!("({}{facet})", pieces.join(" AND "))
    };
    let terms: Vec<String> = split(&fold(text)).map(term).collect();
    (!terms.is_empty()).then(|| terms.join(" AND "))
}

/// In rising order and with nothing between, or FTS5 writes a segment for each row.
pub(crate) fn index(db: &Connection, tickets: BTreeMap<i64, String>) -> Result<()> {
    for (key, words) in tickets {
        db.prepare_cached("INSERT OR REPLACE INTO search (rowid, words) VALUES (?, ?)")?
            .execute(params![key, words])?;
    }
    Ok(())
}
