use dostuff_model::{Command, LinkTo, Patch, Relation};

use crate::app::App;
use crate::error::{Error, Result};
use crate::fields::named;

/// Remove a link between two tickets
#[derive(clap::Args)]
#[command(override_usage = "dostuff unlink [OPTIONS] <ID> [KIND] <OTHER>")]
#[command(after_help = "Examples:\n  dostuff unlink 42 blocks 43\n  dostuff unlink 42 43")]
pub struct Args {
    /// The first ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// The kind of link, or every kind if left out, then the second ticket
    #[arg(required = true, num_args = 1..=2, value_name = "OTHER")]
    rest: Vec<String>,
}

pub fn run(app: &App, Args { ticket, mut rest }: Args) -> Result {
    let other = rest.pop().unwrap_or_default();
    let kind = rest.pop().map(|kind| named::<Relation>(&kind)).transpose();
    let kind =
        kind.map_err(|cause| Error::usage(cause, "write it as `dostuff unlink 42 blocks 43`"))?;
    let relations =
        Relation::ALL.iter().filter(|relation| kind.is_none_or(|kind| kind == **relation));
    let links =
        relations.map(|relation| LinkTo { relation: *relation, target: other.clone() }).collect();
    let patch = Patch { remove_links: Some(links), ..Patch::default() };
    app.apply(&Command::edit(ticket, patch), |card| format!("Unlinked {} from {other}", card.id))
}
