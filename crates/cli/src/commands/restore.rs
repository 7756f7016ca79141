use dostuff_model::Command;

use crate::app::App;
use crate::error::Result;

/// Bring tickets back from the trash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff list --trash\n  dostuff restore 42")]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
}

pub fn run(app: &App, Args { tickets }: Args) -> Result {
    app.apply(&Command::Restore { tickets }, |card| {
        format!("Restored {} to {}", card.id, card.status)
    })
}
