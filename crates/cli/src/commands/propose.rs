use std::path::PathBuf;

use dostuff_model::{Command, LinkTo, Patch};

use crate::app::App;
use crate::error::{Error, Result};
use crate::fields::{Fields, some};
use crate::input;

/// Ask a person for a change that an agent may not make
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dostuff propose 42 --title \"Fix login on Safari\" --reason \"Only Safari is affected\"
  dostuff propose 42 --link blocked-by 40 --reason \"It needs the new session store\"")]
pub struct Args {
    /// The ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// Why; - reads stdin
    #[arg(
        long,
        short = 'm',
        value_name = "TEXT",
        required_unless_present = "reason_file",
        allow_hyphen_values = true
    )]
    reason: Option<String>,
    /// Read the reason from a file
    #[arg(long, value_name = "PATH", conflicts_with = "reason")]
    reason_file: Option<PathBuf>,
    /// A few words that say what it is
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    fields: Fields,
    /// Remove a tag
    #[arg(long, value_name = "TAG")]
    untag: Vec<String>,
    /// Remove tasks, by number or id
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    untask: Vec<String>,
    /// Add a link
    #[arg(long, num_args = 2, value_names = ["KIND", "ID"])]
    link: Vec<String>,
    /// Remove a link
    #[arg(long, num_args = 2, value_names = ["KIND", "ID"])]
    unlink: Vec<String>,
    /// Remove an attachment, by name or id
    #[arg(long, value_name = "FILE")]
    detach: Vec<String>,
    /// Take it off the board, and keep it
    #[arg(long)]
    archive: bool,
}

fn links(pairs: &[String]) -> Result<Option<Vec<LinkTo>>> {
    let link = |[kind, target]: &[String; 2]| {
        Ok::<_, Error>(LinkTo { relation: kind.parse()?, target: target.clone() })
    };
    Ok(some(pairs.as_chunks().0.iter().map(link).collect::<Result<_>>()?))
}

pub fn run(app: &App, args: Args) -> Result {
    let patch = Patch {
        title: args.title,
        remove_tags: some(args.untag),
        remove_tasks: some(args.untask),
        add_links: links(&args.link)?,
        remove_links: links(&args.unlink)?,
        remove_attachments: some(args.detach),
        archived: args.archive.then_some(true),
        ..args.fields.patch(&args.reason)?
    };
    let reason = input::text(args.reason, args.reason_file)?.unwrap_or_default();
    let (mut board, command) =
        (app.board()?, Command::Propose { ticket: args.ticket, patch, reason });
    let applied = app.write(&mut board, |board, caller| board.apply(caller, &command))?;
    app.report(&mut board, &applied, |card| {
        format!("Made proposal {} on {}", applied.proposal.as_deref().unwrap_or_default(), card.id)
    })
}
