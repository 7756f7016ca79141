use dostuff_app::Review;
use dostuff_config::Workspace;
use dostuff_git::Evidence;
use dostuff_model::{Detail, FieldKind, Project, Request, Target};
use dostuff_store::{Query, Sort};

use crate::app::{App, explain_missing_board, remind_of_sync};
use crate::error::Result;
use crate::filters;
use crate::output::style::{ACCENT, BAD, DIM, STRONG, paint};
use crate::output::{self, Out, ago, lines, one_line};

/// List the requests, proposals and conflicts that await a person, longest-waiting first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff inbox")]
pub struct Args {
    /// Only this project
    #[arg(long)]
    project: Option<String>,
}

#[derive(serde::Serialize)]
struct Inbox {
    #[serde(flatten)]
    list: filters::JsonList,
    /// Those that have a conflict.
    projects: Vec<Project>,
}

pub fn run(app: &App, Args { project }: Args) -> Result {
    let query = Query { project, awaiting: true, sort: Sort::Waiting, ..Query::default() };
    let mut board = app.board()?;
    let mut projects = board.read(|board| board.projects())?;
    if let Some(reference) = &query.project {
        projects = vec![Project::find(&projects, reference)?.clone()];
    }
    projects.retain(|project| !project.conflicts.is_empty());
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&Inbox { list: filters::json_list(&mut board, &query)?, projects });
    }
    let waiting: Vec<Review> = board
        .read(|board| board.details(&query)?.map(|detail| Review::of(board, detail?)).collect())?;
    for project in &projects {
        output::project_conflicts(project).iter().try_for_each(|line| out.line(line))?;
        out.line("")?;
    }
    for review in &waiting {
        let Detail { ticket, proposals, conflicts, .. } = &review.detail;
        out.line(paint(STRONG, format_args!("{}  {}", ticket.id, one_line(&ticket.title))))?;
        if let Some(request) = ticket.awaiting() {
            print_request(&mut out, review, request, board.workspace())?;
        }
        proposals
            .iter()
            .flat_map(output::proposal)
            .chain(conflicts.iter().flat_map(output::conflict))
            .try_for_each(|line| out.line(format_args!("  {line}")))?;
        out.line("")?;
    }
    out.finish()?;
    let details = || waiting.iter().map(|review| &review.detail);
    if details().any(|detail| detail.ticket.awaiting_since().is_some()) {
        output::aside("Decide with `dostuff approve ID` or `dostuff deny ID --reason TEXT`.");
    }
    if details().any(|detail| !detail.conflicts.is_empty()) {
        output::aside(
            "Keep a value with `dostuff settle ID VALUE`, or edit the field to write a third.",
        );
    }
    if waiting.is_empty() && projects.is_empty() && !explain_missing_board(&mut board) {
        output::aside("Nothing awaits a decision.");
    }
    remind_of_sync(&mut board);
    Ok(())
}

fn print_request(
    out: &mut Out,
    review: &Review,
    request: &Request,
    workspace: &Workspace,
) -> Result {
    let ticket = &review.detail.ticket;
    let heading =
        paint(ACCENT, one_line(&format!("{} asks to set it to {}", request.by, request.target)));
    out.line(format_args!("  {heading} {}", paint(DIM, ago(request.at))))?;
    let mut rows = vec![("Note", lines(&request.note).collect::<Vec<_>>())];
    if request.target == Target::Complete {
        let tasks = (!ticket.tasks.is_empty())
            .then(|| format!("{} of {} done", ticket.tasks_done(), ticket.tasks.len()));
        let commits = match review.commits(workspace) {
            Ok(commits) => commits.iter().map(commit).collect(),
            Err(problem) => {
                vec![paint(BAD, one_line(&format!("commits are not shown: {problem}")))]
            }
        };
        let edits = review.changes.iter().filter(|change| {
            !matches!(change.field, FieldKind::Status | FieldKind::TaskDone | FieldKind::Created)
        });
        rows.extend([
            ("Criteria", lines(&ticket.verify_criteria).collect()),
            ("Tasks", tasks.into_iter().collect()),
        ]);
        rows.extend([
            ("Commits", commits),
            ("Changed", edits.flat_map(output::describe).collect()),
        ]);
    }
    for (name, lines) in rows {
        for (place, line) in lines.iter().enumerate() {
            out.line(format_args!(
                "  {}{line}",
                paint(DIM, format_args!("{:10}", if place == 0 { name } else { "" }))
            ))?;
        }
    }
    Ok(())
}

fn commit(evidence: &Evidence) -> String {
    let about = evidence
        .commit
        .as_ref()
        .map_or_else(|| paint(BAD, "not in this repository"), |commit| one_line(&commit.subject));
    let unrecorded = if evidence.recorded {
        String::new()
    } else {
        paint(DIM, " (names the ticket; not recorded)")
    };
    format!("{:.7} {about}{unrecorded}", evidence.sha)
}
