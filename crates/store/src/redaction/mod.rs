//! Erasing from a board.
//!
//! A redaction has two steps. One transaction stores it, and erases from every row. Then
//! [`crate::Board::clean_up_after_redactions`] removes what SQLite and the folder still hold. A process may
//! be killed anywhere, since the board knows which redactions have had their clean-up.
//!
//! Checked by `cli/tests/suite/redaction`.

pub(crate) mod clean_up;
mod rows;

use std::collections::BTreeSet;
use std::fmt;

use dostuff_model::{Redaction, Redactions, TicketId};
use serde::Serialize;
use ts_rs::TS;

use crate::{Reader, Result, Writer, now};

/// The key of the local state with the number of redactions that have had their clean-up.
const CLEANED_UP: &str = "redactions cleaned up";

/// What a redaction took from this clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Erased {
    /// How often the text stood in current and old values.
    pub places: usize,
    /// The tickets that it changed.
    pub tickets: BTreeSet<TicketId>,
    /// The names of the attachments that it took whole.
    pub attachments: Vec<String>,
    /// Some of it has been sent to the remote, or came from there.
    pub was_pushed: bool,
}

impl Erased {
    pub fn is_empty(&self) -> bool {
        self.places == 0 && self.attachments.is_empty()
    }
}

impl fmt::Display for Erased {
    /// Writes such as "the text in 3 places, from 2 tickets (DS-001, DS-004)".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        let mut parts = Vec::new();
        if self.places > 0 {
            parts.push(format!("the text in {} place{}", self.places, plural(self.places)));
        }
        if let count @ 1.. = self.attachments.len() {
            let names = first_few(self.attachments.iter());
            parts.push(format!("{count} whole attachment{} ({names})", plural(count)));
        }
        f.write_str(&parts.join(" and "))?;
        match self.tickets.len() {
            0 => Ok(()),
            count => {
                write!(
                    f,
                    ", from {count} ticket{} ({})",
                    plural(count),
                    first_few(self.tickets.iter())
                )
            }
        }
    }
}

fn first_few(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const LISTED: usize = 10;
    let rest = if items.len() > LISTED { ", …" } else { "" };
    items.take(LISTED).map(|item| item.to_string()).collect::<Vec<_>>().join(", ") + rest
}

/// A redaction as the board has it.
pub struct StoredRedaction {
    pub redaction: Redaction,
    /// Exactly as it travels, with any keys that only a later version knows.
    pub json: String,
    /// What it erased from this clone had been pushed.
    pub was_pushed: bool,
}

impl Reader<'_> {
    pub fn stored_redactions(&self) -> Result<Vec<StoredRedaction>> {
        let mut select = self.db.prepare_cached("SELECT json, was_pushed FROM redactions")?;
        let read = |row: &rusqlite::Row| {
            let (json, was_pushed): (String, bool) = row.try_into()?;
            Ok(StoredRedaction { redaction: serde_json::from_str(&json)?, json, was_pushed })
        };
        select.query_and_then([], read)?.collect()
    }

    pub fn redactions(&self) -> Result<&Redactions> {
        if let Some(redactions) = self.redactions.get() {
            return Ok(redactions);
        }
        let stored = self.stored_redactions()?.into_iter().map(|stored| stored.redaction);
        Ok(self.redactions.get_or_init(|| Redactions(stored.collect())))
    }

    /// The remote is not known to have some redaction, so its history has yet to be rewritten.
    pub fn has_unsent_redactions(&self) -> Result<bool> {
        Ok(self.first::<i64>("SELECT 1 FROM redactions WHERE NOT is_on_remote", [])?.is_some())
    }

    /// The board's files may still hold what a redaction has erased from its rows.
    pub fn needs_clean_up(&self) -> Result<bool> {
        Ok(self.redactions()?.0.len() > self.local_state(CLEANED_UP)?)
    }
}

impl Writer<'_> {
    /// Stores redactions, each given as JSON, and erases what they name. An attachment that holds an
    /// erased text goes whole, under a redaction of its own.
    pub fn redact(&mut self, redactions: &[String]) -> Result<Erased> {
        let mut added = self.add_redactions(redactions)?;
        if added.is_empty() {
            return Ok(Erased::default());
        }
        let mut of_files = Vec::new();
        for hash in self.blobs().hashes()? {
            if !self.redactions()?.erases_hash(&hash)
                && let Some(bytes) = self.blobs().read_unchecked(&hash)?
                && self.redactions()?.erases_file(&bytes)
            {
                of_files.push(serde_json::to_string(&Redaction::of_file(&hash, now()))?);
            }
        }
        added.extend(self.add_redactions(&of_files)?);

        let found = rows::erase(self.db, self.redactions()?)?;
        let mut erased = Erased {
            places: found.places,
            attachments: found.attachments.into_values().collect(),
            was_pushed: found.is_shared || self.is_sent(found.first_seq.unwrap_or(i64::MAX))?,
            ..Erased::default()
        };
        for key in &found.subjects {
            erased
                .tickets
                .extend(self.ids("SELECT prefix, number FROM tickets WHERE key = ?", [key])?);
        }
        if erased.was_pushed {
            self.mark_as_pushed_before(&added)?;
        }
        // Updating only these tickets would leave their old words in the search index's pages.
        if self.keep && !found.subjects.is_empty() {
            self.rebuild()?;
        }
        Ok(erased)
    }

    /// Returns those that are new.
    fn add_redactions(&mut self, redactions: &[String]) -> Result<Vec<String>> {
        let mut added = Vec::new();
        for json in redactions {
            if self.db.execute("INSERT OR IGNORE INTO redactions VALUES (?, 0, 0)", [json])? > 0 {
                added.push(json.clone());
            }
        }
        self.reader.redactions.take();
        Ok(added)
    }

    /// Records that what these redactions erase had reached the remote.
    pub fn mark_as_pushed_before(&mut self, redactions: &[String]) -> Result<()> {
        for json in redactions {
            self.db.execute("UPDATE redactions SET was_pushed = 1 WHERE json = ?", [json])?;
        }
        Ok(())
    }

    pub fn mark_redactions_on_remote(&mut self, redactions: &[String]) -> Result<()> {
        for json in redactions {
            self.db.execute("UPDATE redactions SET is_on_remote = 1 WHERE json = ?", [json])?;
        }
        Ok(())
    }
}
