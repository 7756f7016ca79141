//! Times the release binary on a large board, from outside, and holds each figure to its target.
//!
//! `docs/performance.md` gives the method. A new command is one line of `cli::COMMANDS`; any other
//! figure is one `Row` from the module that measures it.

mod cli;
mod http;
mod import;
mod report;
mod sample;
mod server;
mod site;
mod sync;
mod web;

use anyhow::{Result, ensure};
use xshell::Shell;

use self::site::Site;
use crate::cargo::release_binary;

/// The size of board that the targets are set for.
pub const TICKETS: usize = 10_000;

pub fn run(sh: &Shell, tickets: usize) -> Result<()> {
    ensure!(tickets >= 1_000, "the board needs at least 1000 tickets");
    let binary = release_binary(sh)?;
    let site = Site::create(binary, sh.current_dir().join("target/bench"), tickets)?;
    eprintln!("Measuring {tickets} tickets in {}", site.repository.display());

    let mut rows = import::measure(&site)?;
    rows.extend(cli::measure(&site)?);
    rows.extend(server::measure(&site)?);
    rows.extend(web::measure(sh, &site)?);
    rows.extend(web::measure_editor(sh, &site)?);
    rows.extend(sync::measure(&site)?);
    report::print(&rows);
    Ok(())
}
