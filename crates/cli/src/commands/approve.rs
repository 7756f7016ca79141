use dostuff_model::{Command, Verdict};

use crate::app::App;
use crate::error::Result;
use crate::fields::NoteFlags;

/// Grant requests: each ticket becomes Complete or Closed, as asked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff approve 42 43")]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
    #[command(flatten)]
    note: NoteFlags,
}

pub fn run(app: &App, Args { tickets, note }: Args) -> Result {
    let command = Command::Decide {
        tickets,
        verdict: Verdict::Approved,
        reason: note.text()?,
        send_back: None,
    };
    app.apply(&command, |card| format!("Approved {}, now {}", card.id, card.status))
}
