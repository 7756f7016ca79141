//! The project's chores, run as `cargo xtask CHORE`. They use the product only through its binary.

mod bench;
mod cargo;
mod codegen;
mod dist;
mod install;
mod test;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask CHORE

  test [lint|rust|e2e]…  Install what is missing, then run every check, or those named
  bench [--tickets N]    Time the release build, or DOSTUFF_BIN, against the targets
  dist                   Pack the release build, or DOSTUFF_BIN, into target/dist
  codegen                Rewrite web/src/api/types.ts from the Rust types";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(""));
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", ref stages @ ..] => test::run(&sh, stages),
        ["bench"] => bench::run(&sh, bench::TICKETS),
        ["bench", "--tickets", count] => {
            bench::run(&sh, count.parse().context("--tickets takes a number")?)
        }
        ["dist"] => dist::run(&sh),
        ["codegen"] => codegen::run(&sh),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("cannot do `{}`\n\n{USAGE}", args.join(" ")),
    }
}
