use dostuff_model::{Command, Patch, Verdict};

use crate::app::App;
use crate::error::Result;
use crate::fields::{Fields, NoteFlags};

/// Grant requests and accept proposals
///
/// The flags for fields edit a proposal as you accept it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff approve 42 43\n  dostuff approve 44 --title \"Fix login on Safari 17\""
)]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
    /// This proposal, when a ticket awaits several decisions
    #[arg(long)]
    proposal: Option<String>,
    #[command(flatten)]
    note: NoteFlags,
    /// A few words that say what it is
    #[arg(long, help_heading = "Editing a proposal")]
    title: Option<String>,
    #[command(flatten, next_help_heading = "Editing a proposal")]
    fields: Fields,
}

pub fn run(app: &App, Args { tickets, proposal, note, title, fields }: Args) -> Result {
    let patch = Some(Patch { title, ..fields.patch(&note.note)? })
        .filter(|patch| *patch != Patch::default());
    let command = Command::Decide {
        tickets,
        verdict: Verdict::Approved,
        reason: note.text()?,
        send_back: None,
        proposal,
        patch,
    };
    app.apply(&command, |card| match card.status {
        status if status.is_finished() => format!("Approved {}, now {status}", card.id),
        _ => format!("Accepted the proposal on {}", card.id),
    })
}
