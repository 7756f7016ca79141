use dostuff_model::Actor;
use dostuff_store::Activity;

use crate::app::App;
use crate::error::Result;
use crate::output::{self, Out};

/// Show who changed what, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dostuff log 42\n  dostuff log --limit 100")]
pub struct Args {
    /// A ticket; without it, the whole board
    #[arg(value_name = "ID")]
    ticket: Option<String>,
    /// Only the work of the agent of this name; "" for those that gave none
    #[arg(long, value_name = "NAME", conflicts_with = "ticket")]
    by: Option<String>,
    /// Only the latest N; 0 for all [default: all for a ticket, 20 for the board]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

pub fn run(app: &App, args: Args) -> Result {
    let limit = args
        .limit
        .or(args.ticket.is_none().then_some(20))
        .filter(|limit| *limit > 0)
        .unwrap_or(usize::MAX);
    let events = app.board()?.read(|board| match &args.ticket {
        Some(ticket) => board.history(&board.find(ticket)?.guid),
        None => Ok(board
            .activity(
                &Activity {
                    by: args.by.as_deref().map(|name| Actor::agent(Some(name))),
                    ..Activity::default()
                },
                limit,
            )?
            .into_iter()
            .rev()
            .collect()),
    })?;
    let (events, mut out) = (&events[events.len().saturating_sub(limit)..], Out::new());
    if app.globals.json {
        return out.json(&serde_json::json!({ "count": events.len(), "events": events }));
    }
    if events.is_empty() {
        output::aside("Nothing has happened on this board yet.");
    }
    events.iter().try_for_each(|event| output::event(&mut out, event))?;
    out.finish()
}
