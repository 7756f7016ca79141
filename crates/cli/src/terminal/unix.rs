//! The terminal on stderr, on Linux and macOS.

use std::fs::File;
use std::io::{self, stderr};
use std::os::fd::AsFd;

// In a container, a session or a process group that is led from outside it has the id 0. These
// calls of nix allow that, and those of rustix do not.
use nix::sys::termios::tcgetsid;
use nix::unistd::{getpgrp, getsid, tcgetpgrp};
use rustix::fs::{Mode, OFlags};
use rustix::termios;

/// The id of a session whose leader is outside this container.
const OUTSIDE_SESSION: i32 = 0;
/// The process that started this container.
const FIRST_PROCESS: i32 = 1;

/// The terminal itself, so that `yes |` cannot answer.
pub fn keyboard() -> io::Result<File> {
    // After `2>/dev/tty`, stderr is open only for writing.
    if rustix::fs::fcntl_getfl(stderr())?.contains(OFlags::RDWR) {
        return Ok(stderr().as_fd().try_clone_to_owned()?.into());
    }
    let name = termios::ttyname(stderr(), Vec::new())?;
    Ok(rustix::fs::open(name, OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?
        .into())
}

/// False for a background job, and for a process that has left the session that owns the terminal.
pub fn can_answer() -> bool {
    match tcgetpgrp(stderr()) {
        Ok(foreground) => foreground == getpgrp(),
        Err(_) => !is_owned_by_another_session(),
    }
}

/// Text that no other terminal session has had or will have, though ids and devices are reused.
pub fn session_id() -> Option<String> {
    let session = getsid(None).ok()?.as_raw();
    let is_outside = session == OUTSIDE_SESSION;
    let start = start_of(if is_outside { FIRST_PROCESS } else { session })?;
    if !is_outside && tcgetsid(stderr()).is_ok() {
        return Some(format!("{session} {start}"));
    }
    // Where the session does not tell which terminal this is, its device does, and when that was made.
    let device = rustix::fs::fstat(stderr()).ok()?;
    Some(format!(
        "{session} {start} {} {}.{}",
        device.st_rdev, device.st_ctime, device.st_ctime_nsec
    ))
}

/// One of the fields that `proc_pid_stat(5)` numbers from 1.
#[cfg(target_os = "linux")]
fn process_field(process: &std::path::Path, number: usize) -> Option<String> {
    const FIRST_AFTER_NAME: usize = 3;
    let stat = std::fs::read(process.join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (_, after_name) = stat.rsplit_once(") ")?;
    after_name.split(' ').nth(number - FIRST_AFTER_NAME).map(String::from)
}

#[cfg(target_os = "linux")]
fn start_of(process: i32) -> Option<String> {
    const START_TIME: usize = 22;
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let start = process_field(format!("/proc/{process}").as_ref(), START_TIME).unwrap_or_default();
    Some(format!("{} {start}", boot.trim()))
}

#[cfg(target_os = "linux")]
fn is_owned_by_another_session() -> bool {
    const TERMINAL: usize = 7;
    let Ok(device) = rustix::fs::fstat(stderr()) else { return false };
    let device = Some(device.st_rdev.to_string());
    let mut processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    processes.any(|process| process_field(&process.path(), TERMINAL) == device)
}

#[cfg(not(target_os = "linux"))]
fn start_of(process: i32) -> Option<String> {
    let mut ps = std::process::Command::new("/bin/ps");
    let output =
        ps.args(["-o", "lstart=", "-p", &process.to_string()]).env_clear().output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Only Linux tells cheaply. Elsewhere, any terminal but the process's own counts as another's.
#[cfg(not(target_os = "linux"))]
fn is_owned_by_another_session() -> bool {
    true
}
