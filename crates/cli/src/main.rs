//! The `dostuff` binary. A command parses, calls the store, and prints.

mod app;
mod commands;
mod doctor;
mod error;
mod fields;
mod filters;
mod input;
mod listener;
mod output;
mod sample;
mod serving;
mod setup;
mod terminal;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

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
    let Cli { command, globals } = parse();
    let json = globals.json;
    if !json {
        dostuff_store::on_long_wait(|| {
            output::aside(
                "Waiting, for up to a minute, for another program that is writing to the board.",
            );
        });
    }
    let outcome = match command {
        Some(command) => command.run(&App::new(globals)),
        None if std::io::stdout().is_terminal() => {
            Command::Open(Default::default()).run(&App::new(globals))
        }
        // A program that only wanted to look would wait on the server for ever.
        None => every_command().print_help().map_err(Into::into),
    };
    outcome.map_or_else(|error| output::failure(error, json), |()| ExitCode::SUCCESS)
}

/// Setting up only the command that is named keeps the start short. Help and errors need them all.
fn parse() -> Cli {
    Cli::try_parse()
        .or_else(|_| Cli::from_arg_matches(&every_command().get_matches()))
        .unwrap_or_else(|error| error.exit())
}

fn every_command() -> clap::Command {
    let mut root = Cli::command();
    root.build();
    root
}
