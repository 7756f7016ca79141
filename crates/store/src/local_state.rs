//! What a board keeps beside the log and never shares, as JSON under a key.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Board, Reader, Result, Writer};

const NOTICE: &str = "notice";

impl Reader<'_> {
    /// Gives the default if there is nothing under the key, or if this version cannot read it.
    pub fn local_state<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let json: Option<String> = self.first("SELECT json FROM memos WHERE key = ?", [key])?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }
}

impl Writer<'_> {
    pub fn set_local_state(&mut self, key: &str, value: &impl Serialize) -> Result<()> {
        let mut set = self.db.prepare_cached("INSERT OR REPLACE INTO memos VALUES (?, ?)")?;
        set.execute([key, &serde_json::to_string(value)?])?;
        Ok(())
    }

    /// Leaves a line for whoever uses the board next.
    pub fn add_notice(&mut self, line: &str) -> Result<()> {
        let mut lines = Vec::from_iter(self.local_state::<Option<String>>(NOTICE)?);
        lines.push(line.into());
        self.set_local_state(NOTICE, &lines.join("\n"))
    }
}

impl Board {
    /// The lines that have been left, which are given only once. A board that fails has none.
    pub fn take_notice(&mut self) -> Option<String> {
        let waiting = |board: &Reader| board.local_state::<Option<String>>(NOTICE);
        self.read(waiting).ok()??;
        let taken = self.write(|board| {
            let notice = waiting(board)?;
            board.set_local_state(NOTICE, &None::<String>)?;
            Ok(notice)
        });
        taken.ok()?
    }
}
