use dostuff_store::{Query, Sort};

use crate::app::App;
use crate::error::Result;
use crate::filters;
use crate::output::style::{ACCENT, DIM, STRONG, paint};
use crate::output::{self, Out, ago, lines, one_line};

/// List what awaits a person's decision, longest-waiting first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff inbox")]
pub struct Args {
    /// Only this project
    #[arg(long)]
    project: Option<String>,
}

pub fn run(app: &App, Args { project }: Args) -> Result {
    let query = Query { project, awaiting: true, sort: Sort::Waiting, ..Query::default() };
    let mut board = app.board()?;
    if app.globals.json {
        return filters::print_json(&mut board, &query);
    }
    let details: Vec<_> = board.read(|board| board.details(&query)?.collect())?;
    let mut out = Out::new();
    for ticket in details.iter().map(|detail| &detail.ticket) {
        let Some(request) = ticket.awaiting() else { continue };
        out.line(paint(STRONG, format_args!("{}  {}", ticket.id, one_line(&ticket.title))))?;
        let wish = paint(
            ACCENT,
            one_line(&format!("{} asks to set it to {}", request.by, request.target)),
        );
        out.line(format_args!("  {wish} {}", paint(DIM, ago(request.at))))?;
        let tasks = if ticket.tasks.is_empty() {
            String::new()
        } else {
            format!("{} of {} done", ticket.tasks_done(), ticket.tasks.len())
        };
        let commits: Vec<_> =
            ticket.commits.iter().map(|commit| format!("{:.7}", commit.sha)).collect();
        for (name, text) in [
            ("Note", &request.note),
            ("Criteria", &ticket.verify_criteria),
            ("Tasks", &tasks),
            ("Commits", &commits.join(" ")),
        ] {
            for (place, line) in lines(text).enumerate() {
                out.line(format_args!(
                    "  {}{line}",
                    paint(DIM, format_args!("{:10}", if place == 0 { name } else { "" }))
                ))?;
            }
        }
        out.line("")?;
    }
    out.finish()?;
    output::aside(match details.len() {
        0 => "Nothing awaits a decision.",
        _ => "Decide with `dostuff approve ID` or `dostuff deny ID --reason TEXT`.",
    });
    Ok(())
}
