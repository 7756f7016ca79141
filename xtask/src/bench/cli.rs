//! Whole commands, from start to exit. Each run follows one of the floor, `git rev-parse HEAD`,
//! so that a busy machine slows both alike.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::report::{Row, Unit, median};
use super::sample::{COMMON_WORD, RARE_WORD, Sample};
use crate::site::{Site, millis, output, output_bytes};

const ROUNDS: usize = 201;

pub struct Timed {
    pub work: &'static str,
    args: &'static [&'static str],
    /// Backlog.md's arguments for the same work, if it has any.
    pub peer: &'static [&'static str],
    /// Without, the target is three times the floor, and half as much again on a larger board.
    most_millis: Option<f64>,
}

const fn instant(
    work: &'static str,
    args: &'static [&'static str],
    peer: &'static [&'static str],
) -> Timed {
    Timed { work, args, peer, most_millis: None }
}

pub const COMMANDS: &[Timed] = &[
    instant("`show`", &["show", "{ticket}"], &["task", "view", "{ticket}", "--plain"]),
    instant("`list`", &["list"], &["task", "list", "--plain"]),
    instant(
        "`search`, a word in 5 tickets",
        &["search", RARE_WORD],
        &["search", RARE_WORD, "--plain"],
    ),
    Timed {
        most_millis: Some(100.0),
        ..instant("`search`, a word in 10% of them", &["search", COMMON_WORD], &[])
    },
    instant("`ready`", &["ready"], &[]),
    instant(
        "`new`",
        &["new", "Look again at ticket {ticket}"],
        &["task", "create", "Look again at ticket {ticket}"],
    ),
];

pub fn measure(site: &Site, sample: Sample) -> Result<Vec<Row>> {
    // A small board has too few ready tickets for every round.
    let claim = instant("`claim`", &["claim", "--agent", "worker-{ticket}"], &[]);
    let runs = COMMANDS
        .iter()
        .map(|command| (command, ROUNDS))
        .chain([(&claim, ROUNDS.min(sample.tickets / 20))]);
    let (mut rows, mut all_floors) = (Vec::new(), Vec::new());
    for (Timed { work, args, most_millis, .. }, rounds) in runs {
        let (mut times, mut floors) = (Vec::new(), Vec::new());
        for round in 0..rounds {
            let (mut git, mut dostuff) = (site.git(), site.dostuff());
            git.args(["rev-parse", "HEAD"]);
            dostuff.args(sample.fill(args, round));
            floors.push(millis(|| output(&mut git))?);
            times.push(millis(|| output(&mut dostuff))?);
        }
        let mut row = Row::of(work, times, Unit::Millis).using(peak_memory(
            site,
            &site.binary,
            &sample.fill(args, rounds),
        )?);
        row.floor = most_millis.is_none().then(|| median(floors.clone()));
        rows.push(row.at_most(most_millis.unwrap_or(if sample.scale() > 1.0 { 4.5 } else { 3.0 })));
        all_floors.extend(floors);
    }
    rows.push(Row::of("The floor: `git rev-parse HEAD`", all_floors, Unit::Millis));
    rows.push(Row::of("The disk: append 4 KiB and sync", disk(site)?, Unit::Millis));
    Ok(rows)
}

/// Of one more run, in MiB. Only where GNU time is installed.
pub fn peak_memory(site: &Site, program: &Path, args: &[String]) -> Result<Option<f64>> {
    let Some(time) = which::which("time").ok().filter(|_| cfg!(target_os = "linux")) else {
        return Ok(None);
    };
    let report = site.repository.with_file_name("memory");
    output_bytes(
        site.command(&time).args(["--format=%M", "--output"]).arg(&report).arg(program).args(args),
    )?;
    Ok(Some(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0))
}

/// Every write waits for the disk, which the floor does not.
fn disk(site: &Site) -> Result<Vec<f64>> {
    let mut file = File::create(site.repository.join("synced"))?;
    let mut append = || Ok(file.write_all(&[1; 4096]).and_then(|()| file.sync_all())?);
    (0..ROUNDS).map(|_| millis(&mut append)).collect()
}
