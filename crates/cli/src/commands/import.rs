use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use dostuff_app::{Agreement, Import, Imported, takeover};
use dostuff_formats::{DateOrder, Options, Remark, Source};
use dostuff_model::{ImportMode, Parts, limits};
use dostuff_store::{Board, now};

use crate::app::App;
use crate::error::Result;
use crate::input;
use crate::output::{self, Out, counted, one_line};

/// Bring in a board from DoStuff, Taskboard, beads, Backlog.md, GitHub, CSV or an export
///
/// The source is recognised by its content, and never changed. It is all or nothing, and one
/// `dostuff undo` takes it back. Importing again adds what is new, and overwrites nothing that was
/// edited here.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff import backlog --dry-run\n  dostuff import jira.csv --dates day-first\n  gh api --paginate 'repos/{owner}/{repo}/issues?state=all' | dostuff import -"
)]
pub struct Args {
    /// A file or folder; - reads stdin
    path: PathBuf,
    /// Also move the tickets that the source lacks to the trash
    #[arg(long)]
    replace: bool,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// How to read a date such as 3/4/2026: day-first or month-first
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
}

pub fn run(app: &App, args: Args) -> Result {
    let options = Options { now: now(), dates: args.dates };
    let mut source = if args.path == Path::new("-") {
        dostuff_formats::read_bytes(input::bytes(&args.path, limits::IMPORT_BYTES)?, options)?
    } else {
        dostuff_formats::read(&args.path, options)?
    };
    // A takeover must not come before the import of the same tickets.
    let folder = takeover::folder_at(&args.path);
    let mut board = if folder.is_some() { Board::open(app.workspace()?)? } else { app.board()? };

    let mode = if args.replace { ImportMode::Replace } else { ImportMode::Merge };
    let imported = if args.dry_run {
        let actor = app.presumed_actor();
        let import = Import { actor: &actor, mode, progress: &show_progress };
        import.plan(&mut board, &mut source).map(|plan| plan.outcome)
    } else {
        let (actor, agreement) = app.agree(&mut board, |board, actor| {
            plan(&Import { mode, ..Import::by(actor) }, board, &mut source)
        })?;
        Import { actor: &actor, mode, progress: &show_progress }.run(&mut board, &agreement, source)
    };
    let imported = imported.map_err(|error| app.explain(error))?;
    if let Some(folder) = folder.filter(|_| !args.dry_run) {
        takeover::mark_imported(&mut board, folder)?;
    }
    imported.report.warnings.iter().for_each(|warning| output::warn(warning));
    if app.globals.json { Out::new().json(&imported) } else { print(&imported) }
}

fn plan(
    import: &Import,
    board: &mut Board,
    source: &mut Source,
) -> Result<(Agreement, Vec<String>)> {
    let mut agreement = Agreement::NothingToConfirm;
    let mut effects = Vec::new();
    if import.may_need_confirmation(board, source)? {
        let plan = import.plan(board, source)?;
        agreement = plan.agreement();
        effects = plan.confirmations;
    }
    // A ticket's time of creation cannot be mended by importing again.
    if let count @ 1.. = source.ambiguous_dates() {
        let dates = counted(count, "date");
        effects.push(format!(
            "leave out {dates} like 3/4/2026 (give --dates day-first or month-first to keep them)"
        ));
    }
    Ok((agreement, effects))
}

fn show_progress(done: usize, total: usize) {
    if total > 2_000
        && (done.is_multiple_of(500) || done == total)
        && std::io::stderr().is_terminal()
    {
        let line =
            if done == total { String::new() } else { format!("Importing {done} of {total}") };
        let _ = write!(std::io::stderr(), "\r{line:40}\r");
    }
}

fn print(Imported { source, report, skipped, repaired, dry_run, .. }: &Imported) -> Result {
    let mut out = Out::new();
    for (verb, remarks) in [("Skipped", skipped), ("Repaired", repaired)] {
        for Remark { place, reason } in remarks {
            let what = place.id.as_deref().unwrap_or("the entry");
            out.line(one_line(&format!("{verb} {what} at {place}: {reason}")))?;
        }
    }
    for change in &report.renumbered {
        out.line(format_args!(
            "Renumbered {} to {}, since that number is taken",
            change.from, change.to
        ))?;
    }
    let Parts { notes, tasks, links, attachments } = report.parts;
    let parts = [(notes, "note"), (tasks, "task"), (links, "link"), (attachments, "attachment")];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(*count, noun))
        .collect();
    let with = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    let others = [
        (report.updated, "updated"),
        (report.unchanged, "unchanged"),
        (report.trashed, "trashed"),
        (skipped.len(), "skipped"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, what)| format!(", {count} {what}")).collect();
    let verb = if *dry_run { "Would import" } else { "Imported" };
    out.line(format_args!(
        "{verb} {} from {source}{with}{others}.",
        counted(report.added, "new ticket")
    ))?;
    out.finish()
}
