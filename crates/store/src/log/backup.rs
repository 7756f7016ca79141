//! The whole log, out of a board and into one, in its order of arrival.

use std::collections::{BTreeMap, BTreeSet};

use dostuff_model::{Attachment, Change, Guid, ImportReport, Log, Renumbered, Subject, Ticket};

use crate::log::{self, Arrived, ChangeSource};
use crate::{Reader, Result, Writer};

impl Reader<'_> {
    /// The trash counts.
    pub fn has_tickets(&self) -> Result<bool> {
        Ok(self.first::<i64>("SELECT key FROM tickets LIMIT 1", [])?.is_some())
    }

    /// Gives `take` each run of changes that one command made to one ticket or project.
    /// It starts after one mark, and ends with another.
    pub fn replay(&self, marks: [i64; 2], mut take: impl FnMut(Log) -> Result<()>) -> Result<()> {
        let mut select = self.db.prepare(log::ALL)?;
        let mut rows = select.query(marks)?;
        let mut open: Option<(String, String, Vec<Change>)> = None;
        let mut close = |(kind, guid, run): (String, String, _)| {
            take(Log::new(kind.as_str().into(), Guid::new(guid), run))
        };
        while let Some(row) = rows.next()? {
            let (change, guid): (_, String) = (log::change(row)?, row.get(12)?);
            match &mut open {
                Some((_, last, run)) if *last == guid && run[0].command_id == change.command_id => {
                    run.push(change)
                }
                _ => open.replace((row.get(11)?, guid, vec![change])).map_or(Ok(()), &mut close)?,
            }
        }
        open.map_or(Ok(()), close)
    }

    /// The hash of each file that was attached after one mark, and up to another.
    pub fn files(&self, marks: [i64; 2]) -> Result<Vec<String>> {
        let sql =
            "SELECT value FROM changes WHERE seq > ? AND seq <= ? AND field GLOB 'attachment/*'";
        let hash = |json: &String| serde_json::from_str::<Attachment>(json).ok()?.hash;
        let hashes: BTreeSet<_> = self.column(sql, marks)?.iter().filter_map(hash).collect();
        Ok(hashes.into_iter().collect())
    }
}

impl Writer<'_> {
    /// Adds the changes that the board lacks. Rules were checked when they were made.
    pub fn restore(&mut self, runs: &mut dyn Iterator<Item = Result<Log>>) -> Result<ImportReport> {
        self.make_room(64)?;
        let known = self.mark()?;
        let mut is_changed = BTreeMap::new();
        let mut report = ImportReport::default();
        for run in runs {
            let run = run?;
            let key = log::ensure_subject(self.db, &run.subject, &run.guid)?;
            let Arrived { new, earlier } =
                log::take_in(self.db, key, run.changes(), ChangeSource::Derived)?;
            for change in &new {
                report.parts.count(&change.field, &change.value);
            }
            *is_changed.entry(key).or_default() |= !new.is_empty() || !earlier.is_empty();
        }

        let mut partial = 0;
        for (key, is_changed) in is_changed {
            let log = log::load(self.db, key)?;
            let is_ticket = log.subject == Subject::Ticket;
            if is_ticket && Ticket::fold(&log).is_none() {
                partial += 1;
            } else if is_ticket {
                *match self.card(&log.guid)? {
                    None => &mut report.added,
                    Some(_) if is_changed => &mut report.updated,
                    Some(_) => &mut report.unchanged,
                } += 1;
            }
            if is_changed {
                self.derive(key, &log, log.changes())?;
            }
        }
        let moved = self.renumber(known)?.into_iter();
        report.renumbered = moved.map(|each| Renumbered { from: each.from, to: each.to }).collect();
        report.warnings = self.overfull_lanes()?;
        report.warnings.extend((partial > 0).then(|| format!("tickets whose first changes the archive lacks stay hidden until those arrive ({partial})")));
        Ok(report)
    }
}
