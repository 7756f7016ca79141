//! The `dostuff` binary. A command parses, calls the store, and prints.

mod app;
mod commands;
mod error;
mod fields;
mod filters;
mod input;
mod output;
mod serving;
mod terminal;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::app::{App, Globals};
use crate::commands::Command;

/// The issue board for people who work with coding agents.
///
/// With no command, it opens the board in your browser.
#[derive(Parser)]
#[command(name = "dostuff", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    globals: Globals,
}

const EXAMPLES: &str = "Examples:
  dostuff demo
  dostuff new \"Fix login\" --type bug
  dostuff move 1 planned
  dostuff inbox";

fn main() -> ExitCode {
    let Cli { command, globals } = Cli::parse();
    let json = globals.json;
    let outcome = match command {
        Some(command) => command.run(&App::new(globals)),
        None if std::io::stdout().is_terminal() => {
            Command::Open(Default::default()).run(&App::new(globals))
        }
        // A program that only wanted to look would wait on the server for ever.
        None => Cli::command().print_help().map_err(Into::into),
    };
    outcome.map_or_else(|error| error.report(json), |()| ExitCode::SUCCESS)
}
