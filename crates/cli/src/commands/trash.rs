use dostuff_model::Command;

use crate::app::App;
use crate::error::Result;

/// Move tickets to the trash, from where they can be restored
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff trash 42 43")]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
}

pub fn run(app: &App, Args { tickets }: Args) -> Result {
    app.apply(&Command::Trash { tickets }, |card| format!("Trashed {}", card.id))
}
