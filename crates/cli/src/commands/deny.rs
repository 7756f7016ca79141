use std::path::PathBuf;

use dostuff_model::{Answer, Command, Verdict};

use crate::app::App;
use crate::error::Result;
use crate::input;

/// Refuse requests and proposals, with a reason that the agent can read
///
/// A denied completion goes back to Working, however full that is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff deny 42 --reason \"It still fails in Safari\"")]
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
    /// Which request or proposal, if there are several
    #[arg(long, visible_alias = "proposal")]
    ask: Option<String>,
    /// Move them to Working even after a request to close
    #[arg(long)]
    send_back: bool,
    /// Leave them in their lane
    #[arg(long, conflicts_with = "send_back")]
    stay: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    let answer = Answer {
        ask: args.ask,
        reason: input::text(args.reason, args.reason_file)?,
        send_back: (args.send_back || args.stay).then_some(args.send_back),
        ..Answer::new(args.tickets, Verdict::Denied)
    };
    app.apply(&Command::Decide(answer), |card| {
        format!("Denied {}, which is in {}", card.id, card.status)
    })
}
