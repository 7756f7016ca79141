//! Taking a source into a board.

use dostuff_formats::archive::Archive;
use dostuff_formats::{Reading, Remark, Source};
use dostuff_model::{Actor, ImportMode, ImportReport, Policy, Refusal, check_person};
use dostuff_store::{Board, Result, Writer};
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    /// What kind of source it was, such as "beads".
    pub source: &'static str,
    #[serde(flatten)]
    pub report: ImportReport,
    pub skipped: Vec<Remark>,
    pub repaired: Vec<Remark>,
    pub dry_run: bool,
}

pub struct Import<'a> {
    pub actor: &'a Actor,
    pub mode: ImportMode,
    pub dry_run: bool,
    /// Hears how many tickets are done, and of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

impl<'a> Import<'a> {
    pub fn by(actor: &'a Actor) -> Self {
        Self { actor, mode: ImportMode::Merge, dry_run: false, progress: &|_, _| {} }
    }

    /// What it would do that a terminal asks about first.
    pub fn confirmations(&self, board: &mut Board, source: &mut Source) -> Result<Vec<String>> {
        let report = match source {
            Source::Tickets(reading) if reading.batch.may_need_confirmation(self.mode) => board
                .dry_run(|writer| {
                    writer.import(self.actor, reading.batch.clone(), self.mode, &mut |_| {})
                })?,
            Source::Archive(archive) if board.read(|board| board.has_tickets())? => {
                board.dry_run(|writer| self.restore(writer, archive))?
            }
            _ => ImportReport::default(),
        };
        Ok(report.confirmations)
    }

    pub fn run(&self, board: &mut Board, mut source: Source) -> Result<Imported> {
        if let Source::Archive(archive) = &mut source {
            // Damage is found before a board is made, or any file stored.
            archive.check()?;
        }
        let work = |writer: &mut Writer| self.within(writer, source);
        if self.dry_run { board.dry_run(work) } else { board.write_once(work) }
    }

    pub(crate) fn within(&self, writer: &mut Writer, source: Source) -> Result<Imported> {
        // An import skips the rules, and from a joined board it would reach every clone.
        if writer.is_joined()? && !writer.has_tickets()? {
            check_person(self.actor, "import into a board that is joined to a remote")?;
        }
        match source {
            Source::Tickets(reading) => self.take(writer, *reading),
            Source::Archive(mut archive) => Ok(Imported {
                source: "an archive",
                report: self.restore(writer, &mut archive)?,
                skipped: Vec::new(),
                repaired: Vec::new(),
                dry_run: self.dry_run,
            }),
        }
    }

    fn take(&self, writer: &mut Writer, reading: Reading) -> Result<Imported> {
        let Reading { source, batch, files, skipped, repaired, .. } = reading;
        let total = batch.tickets.len();
        let mut report = writer
            .import(self.actor, batch, self.mode, &mut |done| (self.progress)(done, total))?;
        report.command = report.command.filter(|_| !self.dry_run);
        for path in files {
            writer.keep_bytes(&std::fs::read(path)?)?;
        }
        Ok(Imported { source, report, skipped, repaired, dry_run: self.dry_run })
    }

    fn restore(&self, writer: &mut Writer, archive: &mut Archive) -> Result<ImportReport> {
        if self.mode == ImportMode::Replace {
            let hint = "leave out --replace, or restore it into an empty board";
            return Err(Refusal::invalid("an archive only adds to a board", hint).into());
        }
        let had_tickets = writer.has_tickets()?;
        if had_tickets {
            check_person(self.actor, "import into a board that has tickets")?;
        }
        let open = |writer: &Writer| -> Result<usize> {
            Ok(writer.projects()?.iter().filter(|project| project.policy == Policy::Open).count())
        };
        let was_open = open(writer)?;
        let mut report = writer.restore(&mut archive.logs().map(|log| Ok(log?)))?;
        if open(writer)? > was_open {
            check_person(self.actor, "restore a board that has an open project")?;
        }
        if had_tickets && report.added + report.updated > 0 {
            report.confirmations.push(
                "merge the archive's history into this board, which no undo takes back".into(),
            );
        }
        for bytes in archive.files() {
            writer.keep_bytes(&bytes?)?;
        }
        Ok(report)
    }
}
