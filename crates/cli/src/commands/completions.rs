use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::app::App;
use crate::error::{Error, Result};

/// Print the script that makes a shell complete dostuff's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(dostuff completions zsh)
  dostuff completions fish > ~/.config/fish/completions/dostuff.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true, required_unless_present = "man")]
    shell: Option<Shell>,
    /// Write the manual pages into this folder instead
    #[arg(long, value_name = "FOLDER", conflicts_with = "shell")]
    man: Option<PathBuf>,
}

pub fn run(_: &App, args: Args) -> Result {
    let Some(shell) = args.shell else {
        let folder = args.man.unwrap_or_default();
        return clap_mangen::generate_to(Cli::command(), &folder)
            .map_err(|error| Error::file("write", &folder, &error));
    };
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dostuff", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
