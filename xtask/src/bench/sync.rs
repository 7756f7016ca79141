//! `dostuff sync` with a bare remote on the same disk.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::TICKETS;
use super::report::{Row, Unit, median};
use super::site::{Site, millis, output};

const ROUNDS: usize = 21;

pub fn measure(site: &Site) -> Result<Vec<Row>> {
    let [remote, fresh] = ["remote", "fresh"].map(|name| site.repository.with_file_name(name));
    output(site.git().args(["init", "--quiet", "--bare"]).arg(&remote))?;
    output(site.git().args(["remote", "add", "origin"]).arg(&remote))?;
    let sync = |clone: &Path| millis(|| output(site.dostuff().current_dir(clone).arg("sync")));
    let mut tickets = site.unfinished().map(|number| number.to_string());
    let mut note = || {
        let ticket = tickets.next().unwrap_or_default();
        millis(|| output(site.dostuff().args(["note", &ticket, "Tests pass"])))
    };

    let mut first_push = site.dostuff().arg("sync").stdout(Stdio::null()).spawn()?;
    let mut writes = Vec::new();
    while first_push.try_wait()?.is_none() {
        writes.push(note()?);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    ensure!(first_push.wait()?.success(), "the first sync failed");
    sync(&site.repository)?;

    let mut first_pulls = Vec::new();
    for _ in 0..3 {
        let _ = fs::remove_dir_all(&fresh);
        output(site.git().args(["init", "--quiet"]).arg(&fresh))?;
        output(site.git().current_dir(&fresh).args(["remote", "add", "origin"]).arg(&remote))?;
        first_pulls.push(sync(&fresh)? / 1e3);
    }

    let (mut pushes, mut pulls, mut growth) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let before = size(&remote)?;
        note()?;
        pushes.push(sync(&site.repository)?);
        pulls.push(sync(&fresh)?);
        growth.push((size(&remote)? - before) as f64);
    }
    let slowest = writes.iter().copied().fold(0.0, f64::max);
    Ok(vec![
        Row::new("Sync: push one change", median(pushes), Unit::Millis).at_most(150.0),
        Row::new("Sync: take in one change", median(pulls), Unit::Millis).at_most(150.0),
        Row::new("Sync: what one change adds to the remote", median(growth), Unit::Bytes)
            .at_most(4096.0),
        Row::new("Sync: a fresh clone's first", median(first_pulls), Unit::Seconds)
            .at_most(5.0 * site.tickets as f64 / TICKETS as f64),
        Row::new("Sync: `note` during the first push", median(writes), Unit::Millis)
            .aside(format!("slowest {}", Unit::Millis.show(slowest))),
    ])
}

fn size(path: &Path) -> Result<u64> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| size(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len())
    }
}
