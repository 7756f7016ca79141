use std::time::{Duration, Instant};

use dostuff_app::wait::Awaited;

use crate::app::App;
use crate::error::{Error, Result};
use crate::output::{Out, lines};

/// Wait until a person decides a ticket's latest request or proposal
///
/// It prints the verdict and the reason, and exits with 0 for either verdict. A decision that was
/// made already returns at once.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff wait 42 --timeout 600")]
pub struct Args {
    /// The ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// Wait for this proposal instead
    #[arg(long)]
    proposal: Option<String>,
    /// Give up after this long, and exit with 1
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
}

pub fn run(app: &App, args: Args) -> Result {
    let deadline = args.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
    let mut board = app.board()?;
    let guid = board.read(|board| board.resolve(&args.ticket))?.guid;
    let awaited = Awaited { ticket: guid.to_string(), proposal: args.proposal };
    awaited.wait(&mut board, || deadline.is_some_and(|deadline| Instant::now() >= deadline));
    let outcome = board.read(|board| awaited.outcome(board))?;

    let mut out = Out::new();
    if app.globals.json {
        out.json(&outcome)?;
    } else if !outcome.is_pending() {
        let what = match (&outcome.proposal, outcome.target) {
            (Some(proposal), _) => format!("proposal {proposal}"),
            (None, Some(target)) => format!("the request for {target}"),
            (None, None) => "the work".into(),
        };
        let edited = if outcome.edited { ", with edits" } else { "" };
        let said = format!(
            "{}: {what} was {}{edited}. It is in {}.\n{}",
            outcome.id, outcome.verdict, outcome.status, outcome.reason
        );
        lines(&said).try_for_each(|line| out.line(line))?;
        out.finish()?;
    }
    if outcome.is_pending() {
        return Err(Error::new(
            "pending",
            format!("the decision on {} is still pending", outcome.id),
            "wait again, or take other work meanwhile",
        ));
    }
    Ok(())
}
