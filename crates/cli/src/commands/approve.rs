use dostuff_model::{Answer, Command, Patch, Verdict};

use crate::app::App;
use crate::error::Result;
use crate::fields::{Fields, NoteFlags};

/// Grant requests and accept proposals
///
/// It shows each review, and then asks. If one changes meanwhile, nothing is decided. The flags for
/// fields edit a proposal as you accept it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff approve 42 43\n  dostuff approve 44 --title \"Fix login on Safari 17\""
)]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
    /// Which request or proposal, if there are several
    #[arg(long, visible_alias = "proposal")]
    ask: Option<String>,
    #[command(flatten)]
    note: NoteFlags,
    /// A few words that say what it is
    #[arg(long, help_heading = "Editing a proposal")]
    title: Option<String>,
    #[command(flatten, next_help_heading = "Editing a proposal")]
    fields: Fields,
}

pub fn run(app: &App, Args { tickets, ask, note, title, fields }: Args) -> Result {
    let patch = Some(Patch { title, ..fields.patch(&note.note)? })
        .filter(|patch| *patch != Patch::default());
    let answer =
        Answer { ask, reason: note.text()?, patch, ..Answer::new(tickets, Verdict::Approved) };
    app.apply(&Command::Decide(answer), |card| match card.status {
        status if status.is_finished() => format!("Approved {}, now {status}", card.id),
        _ => format!("Accepted the proposal on {}", card.id),
    })
}
