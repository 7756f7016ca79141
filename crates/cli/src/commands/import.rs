use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use dostuff_formats::{Reading, Remark};
use dostuff_model::{ImportMode, ImportReport, limits};
use serde_json::json;

use crate::app::App;
use crate::error::Result;
use crate::output::{self, Out, counted, one_line};
use crate::{input, terminal};

/// Bring in tickets from a JSON export of dostuff or DoStuff
///
/// It is all or nothing, and one `dostuff undo` takes it back. Importing again adds what is new,
/// and overwrites nothing that was edited here.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff import dostuff-issues-2026-03-16.json --dry-run")]
pub struct Args {
    /// The file; - reads stdin
    path: PathBuf,
    /// Also move the tickets that the file lacks to the trash
    #[arg(long)]
    replace: bool,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    let Reading { batch, skipped, repaired } =
        dostuff_formats::dostuff::read(&input::bytes(&args.path, limits::IMPORT_BYTES)?)?;
    let mode = if args.replace { ImportMode::Replace } else { ImportMode::Merge };
    let (mut board, total) = (app.board()?, batch.tickets.len());
    let watched = std::io::stderr().is_terminal() && total > 2_000;
    let mut progress = |done: usize| {
        if watched && (done.is_multiple_of(500) || done == total) {
            let line =
                if done == total { String::new() } else { format!("Importing {done} of {total}") };
            let _ = write!(std::io::stderr(), "\r{line:40}\r");
        }
    };
    let report = if args.dry_run {
        board
            .rehearse(|writer| writer.import(&app.actor, batch, mode, &mut progress))
            .map(|report| ImportReport { command: None, ..report })
    } else {
        if app.actor.is_person() && batch.may_weigh(mode) {
            terminal::confirm(
                &board
                    .rehearse(|writer| {
                        writer.import(&app.actor, batch.clone(), mode, &mut progress)
                    })?
                    .weighty,
            )?;
        }
        board.import(&app.actor, batch, mode, &mut progress)
    };
    let report = report.map_err(|error| app.explain(error))?;
    report.warnings.iter().for_each(|warning| output::warn(warning));
    if app.globals.json {
        let mut reply = json!(report);
        (reply["skipped"], reply["repaired"], reply["dryRun"]) =
            (json!(skipped), json!(repaired), json!(args.dry_run));
        return Out::new().json(&reply);
    }
    print(&report, &skipped, &repaired, args.dry_run)
}

fn print(report: &ImportReport, skipped: &[Remark], repaired: &[Remark], dry_run: bool) -> Result {
    let mut out = Out::new();
    for (verb, remarks) in [("Skipped", skipped), ("Repaired", repaired)] {
        for Remark { line, id, reason } in remarks {
            out.line(one_line(&format!(
                "{verb} {} at line {line}: {reason}",
                id.as_deref().unwrap_or("the entry")
            )))?;
        }
    }
    for change in &report.renumbered {
        out.line(format_args!(
            "Renumbered the file's {} to {}, since that number is taken",
            change.from, change.to
        ))?;
    }
    let others = [
        (report.updated, "updated"),
        (report.unchanged, "unchanged"),
        (report.trashed, "trashed"),
        (skipped.len(), "skipped"),
    ];
    let others: String = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!(", {count} {what}"))
        .collect();
    out.line(format_args!(
        "{} {}{others}.",
        if dry_run { "Would import" } else { "Imported" },
        counted(report.added, "new ticket")
    ))?;
    out.finish()
}
