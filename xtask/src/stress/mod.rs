//! Two syncing clones under load, with processes killed at random; then the limits, from both sides.
//!
//! It fails if an acknowledged write is missing, `doctor` finds fault, or a server's memory, open
//! files or WAL kept growing. It needs Linux.

mod clients;
mod gauges;
mod trials;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use xshell::Shell;

use self::gauges::Gauges;
use crate::site::{Process, Site, output};

pub const SECONDS: u64 = 600;
const CLIENTS: usize = 32;
const SETTINGS: &str = r#"{"dostuff.activeLaneCap": 0, "dostuff.sync.enabled": true}"#;

/// One clone. Its steady server is watched and never killed; its other one is killed.
struct Clone {
    folder: PathBuf,
    steady: Process,
    ports: [AtomicU16; 2],
}

struct Arena<'a> {
    site: &'a Site,
    clones: [Clone; 2],
    end: Instant,
    /// The text of each write that was answered with success.
    acknowledged: Mutex<Vec<String>>,
    kills: AtomicUsize,
}

impl Arena<'_> {
    fn is_on(&self) -> bool {
        Instant::now() < self.end
    }

    fn kill(&self, process: &mut Process) {
        let _ = process.0.kill();
        self.kills.fetch_add(1, Relaxed);
    }

    /// Keeps killing a server, and a sync that runs beside it.
    fn harass(&self, clone: &Clone, seed: u64) -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(seed);
        while self.is_on() {
            let dostuff = || self.site.dostuff_in(&clone.folder);
            let (mut server, port) = Process::serve(&mut dostuff())?;
            clone.ports[1].store(port, Relaxed);
            let mut sync =
                Process(dostuff().arg("sync").stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
            for (process, most) in [(&mut sync, 400), (&mut server, 4_000)] {
                std::thread::sleep(Duration::from_millis(rng.u64(..most)));
                self.kill(process);
            }
        }
        Ok(())
    }
}

fn make_clone(site: &Site, remote: &Path, name: &str) -> Result<Clone> {
    let folder = site.repository.with_file_name(name);
    output(site.git().args(["clone", "--quiet"]).args([remote, &folder]))?;
    // A board with nothing in it is not asked to start a log.
    output(site.dostuff_in(&folder).args(["new", &format!("First in {name}")]))?;
    site.join_remote(&folder)?;
    std::fs::create_dir(folder.join(".vscode"))?;
    std::fs::write(folder.join(".vscode/settings.json"), SETTINGS)?;
    let (steady, port) = Process::serve(&mut site.dostuff_in(&folder))?;
    Ok(Clone { folder, steady, ports: [port; 2].map(AtomicU16::new) })
}

pub fn run(sh: &Shell, binary: PathBuf, seconds: u64) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the stress test reads /proc, and so needs Linux");
    let site = Site::create(binary, sh.current_dir().join("target/stress"))?;
    let remote = site.repository.with_file_name("remote");
    output(site.git().args(["init", "--quiet", "--bare"]).arg(&remote))?;
    let clones = [make_clone(&site, &remote, "a")?, make_clone(&site, &remote, "b")?];
    let end = Instant::now() + Duration::from_secs(seconds);
    let arena = Arena { site: &site, clones, end, acknowledged: Mutex::default(), kills: 0.into() };

    let gauges = std::thread::scope(|scope| {
        let arena = &arena;
        let mut work: Vec<_> =
            (0..CLIENTS).map(|number| scope.spawn(move || clients::work(arena, number))).collect();
        work.extend(
            arena
                .clones
                .iter()
                .zip(0..)
                .map(|(clone, seed)| scope.spawn(move || arena.harass(clone, seed))),
        );
        let gauges = Gauges::watch(arena);
        work.into_iter()
            .try_for_each(|thread| thread.join().map_err(|_| anyhow!("a client panicked"))?)
            .and(gauges)
    })?;

    let written = arena.acknowledged.into_inner()?;
    println!(
        "{CLIENTS} clients had {} writes acknowledged in {seconds} s, through {:?} kills",
        written.len(),
        arena.kills
    );
    verify(&site, arena.clones.map(|clone| clone.folder), &written)?;
    println!("Both clones have every one of them, and doctor finds no fault");
    // A short run ends before the caches have filled.
    let is_long = seconds >= SECONDS / 2;
    gauges.report(is_long)?;
    trials::run(&site, is_long)
}

fn verify(site: &Site, [a, b]: [PathBuf; 2], written: &[String]) -> Result<()> {
    ensure!(written.len() >= CLIENTS, "too little was written to tell");
    for folder in [&a, &b, &a, &b] {
        output(site.dostuff_in(folder).arg("sync"))?;
    }
    for folder in [&a, &b] {
        let export = output(site.dostuff_in(folder).arg("export"))?;
        let texts: HashSet<_> = export.split('"').collect();
        let lost: Vec<_> = written.iter().filter(|text| !texts.contains(text.as_str())).collect();
        ensure!(lost.is_empty(), "{} lost {lost:?}", folder.display());
        output(site.dostuff_in(folder).arg("doctor"))?;
    }
    Ok(())
}
