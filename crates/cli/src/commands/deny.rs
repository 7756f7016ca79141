use std::path::PathBuf;

use dostuff_model::{Command, Verdict};

use crate::app::App;
use crate::error::Result;
use crate::input;

/// Refuse requests and proposals, with a reason that the agent can read
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dostuff deny 42 --reason \"It still fails in Safari\" --send-back"
)]
pub struct Args {
    /// The tickets
    #[arg(required = true, value_name = "ID")]
    tickets: Vec<String>,
    /// Why; - reads stdin
    #[arg(long, short = 'm', value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    /// Read the reason from a file
    #[arg(long, value_name = "PATH", conflicts_with = "reason")]
    reason_file: Option<PathBuf>,
    /// This proposal, when a ticket awaits several decisions
    #[arg(long)]
    proposal: Option<String>,
    /// Also move them back to Working
    #[arg(long)]
    send_back: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    let reason = input::text(args.reason, args.reason_file)?;
    let command = Command::Decide {
        tickets: args.tickets,
        verdict: Verdict::Denied,
        reason,
        send_back: Some(args.send_back),
        proposal: args.proposal,
        patch: None,
    };
    app.apply(&command, |card| format!("Denied {}, which is in {}", card.id, card.status))
}
