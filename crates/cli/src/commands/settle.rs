use dostuff_model::Command;

use crate::app::App;
use crate::error::Result;

/// End a conflict by keeping one of its values
///
/// `dostuff inbox` gives each value's id. To write a third value, edit the field.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff settle 42 9f3a01c7")]
pub struct Args {
    /// The ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// The id of the value to keep; one for each field
    #[arg(required = true, value_name = "VALUE")]
    values: Vec<String>,
}

pub fn run(app: &App, Args { ticket, values }: Args) -> Result {
    app.apply(&Command::Settle { ticket, values }, |card| match card.conflicts {
        0 => format!("Settled {}", card.id),
        left => format!("Settled {}, with {left} to go", card.id),
    })
}
