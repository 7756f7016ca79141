use std::io::{self, Write};

use clap_complete::Shell;

use crate::app::App;
use crate::error::Result;

/// Print the script that makes a shell complete dostuff's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(dostuff completions zsh)
  dostuff completions fish > ~/.config/fish/completions/dostuff.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(_: &App, args: Args) -> Result {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    let mut root = <crate::Cli as clap::CommandFactory>::command();
    clap_complete::generate(args.shell, &mut root, "dostuff", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
