//! Times the release binary on a large board, from outside, and holds each figure to its target.
//!
//! `docs/performance.md` gives the method. A new command is one line of `cli::COMMANDS`; any other
//! figure is one `Row` from the module that measures it.

mod cli;
mod http;
mod report;
mod sample;
mod server;
mod site;
mod sync;
mod web;

use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::Shell;

use self::report::{Row, Unit};
use self::site::Site;
use crate::cargo::build;

/// The size of board that the targets are set for.
pub const TICKETS: usize = 10_000;

pub fn run(sh: &Shell, tickets: usize) -> Result<()> {
    ensure!(tickets >= 1_000, "the board needs at least 1000 tickets");
    let binary = match std::env::var_os("DOSTUFF_BIN") {
        Some(binary) => std::path::absolute(binary)?,
        None => build(sh, &["--locked", "--release"])?,
    };
    let site = Site::create(binary, sh.current_dir().join("target/bench"), tickets)?;
    eprintln!("Measuring {tickets} tickets in {}", site.repository.display());

    let mut rows = vec![import(&site)?];
    rows.extend(cli::measure(&site)?);
    rows.extend(server::measure(&site)?);
    rows.extend(web::measure(sh, &site)?);
    rows.extend(sync::measure(&site)?);
    report::print(&rows);
    Ok(())
}

/// Leaves the board that everything else is measured on.
fn import(site: &Site) -> Result<Row> {
    std::fs::write(site.repository.join("export.json"), sample::export(site.tickets))?;
    let mut seconds = Vec::new();
    for _ in 0..3 {
        site.remove_board()?;
        let start = Instant::now();
        let said = site::output(site.dostuff().args(["import", "export.json"]))?;
        seconds.push(start.elapsed().as_secs_f64());
        ensure!(said == format!("Imported {} new tickets.\n", site.tickets), "import said: {said}");
    }
    let target = 3.0 * site.tickets as f64 / TICKETS as f64;
    Ok(Row::new("Import", report::median(seconds), Unit::Seconds).at_most(target))
}
