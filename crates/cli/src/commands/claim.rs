use dostuff_model::Command;

use crate::app::App;
use crate::error::Result;
use crate::output::style::{STRONG, paint};
use crate::output::{self, Out, one_line};

/// Take a ticket, or the next ready one: it moves to Working under your name
///
/// Give the same --agent on later commands. Without one, you are given a name. Each of your writes
/// renews the claim, and so does claiming again; after claimLeaseMinutes without one, it lapses.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff claim --agent builder-1\n  dostuff claim 42 --agent builder-1"
)]
pub struct Args {
    /// The ticket; without it, the first that `dostuff ready` lists
    #[arg(value_name = "ID")]
    ticket: Option<String>,
    /// The next one with this tag; repeat to need several
    #[arg(long = "tag", value_name = "TAG", conflicts_with = "ticket")]
    tags: Vec<String>,
    /// The next one in this project
    #[arg(long, conflicts_with = "ticket")]
    project: Option<String>,
}

pub fn run(app: &App, Args { ticket, tags, project }: Args) -> Result {
    let (mut board, command) =
        (app.board()?, Command::Claim { ticket, tags: Some(tags), project, note: None });
    let applied = app.write(&mut board, |board, caller| board.apply(caller, &command))?;
    let Some((card, claim)) =
        applied.tickets.first().and_then(|card| Some((card, card.claim.as_ref()?)))
    else {
        return Ok(());
    };
    let mut out = Out::new();
    if app.globals.json {
        let mut reply = App::reply(&mut board, &applied)?;
        reply["agent"] = claim.agent.as_str().into();
        return out.json(&reply);
    }
    out.line(format_args!("Claimed {} as {}.\n", card.id, paint(STRONG, one_line(&claim.agent))))?;
    let (detail, projects) =
        board.read(|board| Ok((board.detail(&card.guid)?, board.projects()?)))?;
    output::ticket(&mut out, &detail, &projects)?;
    out.finish()
}
