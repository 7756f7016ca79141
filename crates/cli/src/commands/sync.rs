use std::io::IsTerminal;

use dostuff_sync::{Flow, Manner, Report};

use crate::app::App;
use crate::error::Result;
use crate::output::style::{ACCENT, WARN, paint};
use crate::output::{self, Out, counted, one_line};

/// Exchange changes with the git remote, once
///
/// In a fresh clone, this brings the whole board. Your branches and files are not touched.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff sync\n  dostuff config set sync.enabled true    # let servers sync by themselves"
)]
pub struct Args {}

pub fn run(app: &App, _: Args) -> Result {
    let mut board = app.board()?;
    let attended = app.actor.is_person() && std::io::stdin().is_terminal();
    let report = dostuff_sync::sync(&mut board, Manner { attended, ..Manner::default() })?;
    for file in &report.set_aside {
        output::warn(&format!("{} on the remote is set aside: {}", file.path, file.reason));
    }
    report.warnings.iter().for_each(|warning| output::warn(warning));
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&report);
    }
    summary(&report).iter().try_for_each(|line| out.line(line))?;
    out.finish()?;
    if !report.conflicts.is_empty() {
        output::aside("`dostuff inbox` shows both values of each conflict.");
    }
    Ok(())
}

fn summary(report: &Report) -> Vec<String> {
    let flows = [
        ("Received", Some(&report.received)),
        ("Received from DoStuff", report.bridged.as_ref()),
        ("Sent", Some(&report.sent)),
    ];
    let mut lines: Vec<String> = flows
        .into_iter()
        .filter_map(|(verb, flow)| Some(format!("{verb} {}", amount(flow?)?)))
        .collect();
    if report.published > 0 {
        lines.push(format!("Sent {} to DoStuff", counted(report.published, "ticket")));
    }
    if lines.is_empty() {
        lines.push(format!("Up to date with {}", one_line(&report.remote)));
    }
    lines.extend(report.renumbered.iter().map(|ticket| {
        let news = paint(WARN, format_args!("{} is now {}", ticket.from, ticket.to));
        format!("{news}: {}", one_line(&ticket.title))
    }));
    lines.extend(report.conflicts.iter().map(|card| {
        let news = format!("{} has {}", card.id, counted(card.conflicts, "conflict"));
        format!("{}: {}", paint(ACCENT, news), one_line(&card.title))
    }));
    lines
}

fn amount(flow: &Flow) -> Option<String> {
    let changes = match flow.tickets.len() {
        0 => counted(flow.changes, "change"),
        tickets => format!("{} to {}", counted(flow.changes, "change"), counted(tickets, "ticket")),
    };
    match (flow.changes, flow.files) {
        (0, 0) => None,
        (_, 0) => Some(changes),
        (0, files) => Some(counted(files, "file")),
        (_, files) => Some(format!("{changes}, and {}", counted(files, "file"))),
    }
}
