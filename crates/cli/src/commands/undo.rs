use dostuff_model::{Command, GroupId};

use crate::app::App;
use crate::error::Result;
use crate::fields::named;
use crate::output::{self, Out, counted};

/// Past this many tickets, as for an import, only their number is printed.
const DETAILED: usize = 10;

/// Take back your last command, or another one
///
/// A field that has changed again since is left alone. Undoing a new ticket moves it to the trash.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff undo\n  dostuff undo 42\n  dostuff undo --command 5f0c1e7a9b3d2c48"
)]
pub struct Args {
    /// Take back the last command on this ticket, whoever gave it
    #[arg(value_name = "ID")]
    ticket: Option<String>,
    /// Take back this command, as `dostuff log` names it
    #[arg(long, conflicts_with = "ticket", value_parser = named::<GroupId>)]
    command: Option<GroupId>,
}

pub fn run(app: &App, Args { ticket, command }: Args) -> Result {
    let (mut board, command) = (app.board()?, Command::Undo { command, ticket });
    let applied = app.write(&mut board, |writer| writer.apply(&app.actor, &command))?;
    if app.globals.json {
        return app.report(&mut board, &applied, |_| String::new());
    }
    let mut out = Out::new();
    if applied.tickets.len() > DETAILED {
        out.line(format_args!(
            "Undid the changes to {}.",
            counted(applied.tickets.len(), "ticket")
        ))?;
    } else {
        let events = board.read(|board| board.activity(2 * DETAILED))?;
        let mut own = events.iter().rev().filter(|event| Some(event.command) == applied.command);
        out.line("Undone.")?;
        own.try_for_each(|event| output::event(&mut out, event))?;
    }
    out.finish()
}
