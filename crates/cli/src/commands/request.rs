use dostuff_model::{Command, Target};

use crate::app::App;
use crate::error::Result;
use crate::fields::{NoteFlags, named};

/// Ask a person to complete or close a ticket
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dostuff request 42 complete --note \"All 14 tests pass\"
  dostuff request 43 close --note \"Fixed by DS-042\"")]
pub struct Args {
    /// The ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// complete, from Verification; or close, to drop it
    #[arg(value_name = "complete|close", value_parser = named::<Target>)]
    target: Target,
    #[command(flatten)]
    note: NoteFlags,
}

pub fn run(app: &App, Args { ticket, target, note }: Args) -> Result {
    app.apply(&Command::Request { ticket, target, note: note.text()? }, |card| {
        format!("Asked a person to set {} to {target}", card.id)
    })
}
