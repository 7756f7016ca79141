//! Whole commands, from start to exit. Each run follows one of the floor, `git rev-parse HEAD`,
//! so that a busy machine slows both alike.

use std::fs::File;
use std::io::Write;

use anyhow::Result;

use super::TICKETS;
use super::report::{Row, Unit, median};
use super::sample::{COMMON_WORD, RARE_WORD};
use super::site::{Site, millis, output};

const ROUNDS: usize = 101;

enum Target {
    /// Three times the floor, and half as much again on a larger board.
    Instant,
    Millis(f64),
}

/// In the arguments, `{ticket}` is another ticket's number in each round.
const COMMANDS: &[(&str, &[&str], Target)] = &[
    ("`show`", &["show", "{ticket}"], Target::Instant),
    ("`list`", &["list"], Target::Instant),
    ("`search`, a word in 5 tickets", &["search", RARE_WORD], Target::Instant),
    ("`search`, a word in 10% of them", &["search", COMMON_WORD], Target::Millis(100.0)),
    ("`ready`", &["ready"], Target::Instant),
    ("`claim`", &["claim", "--agent", "worker-{ticket}"], Target::Instant),
    ("`new`", &["new", "Look again at ticket {ticket}"], Target::Instant),
];

pub fn measure(site: &Site) -> Result<Vec<Row>> {
    let (mut rows, mut floors) = (Vec::new(), Vec::new());
    for (work, args, target) in COMMANDS {
        let (time, floor) = race(site, args)?;
        floors.push(floor);
        rows.push(match target {
            Target::Instant => Row::new(work, time / floor, Unit::Floors)
                .aside(Unit::Millis.show(time))
                .at_most(if site.tickets > TICKETS { 4.5 } else { 3.0 }),
            Target::Millis(most) => Row::new(work, time, Unit::Millis).at_most(*most),
        });
    }
    rows.push(Row::new("The floor: `git rev-parse HEAD`", median(floors), Unit::Millis));
    rows.push(Row::new("The disk: append 4 KiB and sync", disk(site)?, Unit::Millis));
    Ok(rows)
}

/// The medians of the command and of the floor.
fn race(site: &Site, args: &[&str]) -> Result<(f64, f64)> {
    let (mut times, mut floors) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let ticket = site.ticket(round).to_string();
        let (mut git, mut dostuff) = (site.git(), site.dostuff());
        git.args(["rev-parse", "HEAD"]);
        dostuff.args(args.iter().map(|arg| arg.replace("{ticket}", &ticket)));
        floors.push(millis(|| output(&mut git))?);
        times.push(millis(|| output(&mut dostuff))?);
    }
    Ok((median(times), median(floors)))
}

/// Every write waits for the disk, which the floor does not.
fn disk(site: &Site) -> Result<f64> {
    let mut file = File::create(site.repository.join("synced"))?;
    let mut append = || Ok(file.write_all(&[1; 4096]).and_then(|()| file.sync_all())?);
    Ok(median((0..ROUNDS).map(|_| millis(&mut append)).collect::<Result<_>>()?))
}
