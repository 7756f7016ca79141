use dostuff_store::{Query, Sort};

use crate::app::App;
use crate::error::Result;
use crate::filters;
use crate::output;

/// List the tickets that an agent could start now, in the order that `claim` takes them
///
/// A ticket is ready when it is Planned and not flagged, nothing unfinished blocks it or an
/// ancestor, and it has no unfinished child. Started work whose claim lapsed or was released
/// comes first.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff ready --tag ui")]
pub struct Args {
    /// Only with this tag; repeat to need several
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only this project
    #[arg(long)]
    project: Option<String>,
    /// How many to show; 0 for all
    #[arg(long, short = 'n', value_name = "N", default_value_t = 50)]
    limit: u32,
    /// How many to skip
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: u32,
}

pub fn run(app: &App, Args { tags, project, limit, offset }: Args) -> Result {
    let limit = Some(limit as usize).filter(|limit| *limit > 0);
    let query = Query {
        ready: true,
        sort: Sort::Urgency,
        tags,
        project,
        limit,
        offset: offset as usize,
        ..Query::default()
    };
    filters::print_or(app, &query, |board| {
        let why = board
            .read(|board| board.why_nothing_is_ready(&query))?
            .problem(crate::hints::for_refusal);
        output::label(output::style::DIM, "note", &why.to_string());
        Ok(())
    })
}
