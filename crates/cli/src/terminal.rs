//! Whether a person is at the terminal, and asking them.

use std::env;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};

use dostuff_model::Actor;

use crate::error::{Error, Result};
use crate::output;

/// Variables that coding agents set in the shells they run.
const MARKERS: [&str; 7] = [
    "CLAUDECODE",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "GEMINI_CLI",
    "CURSOR_AGENT",
    "DSH_SESSION_ID",
    "DOSTUFF_AGENT",
];
/// Effects that a question names before it only counts the rest.
const NAMED_EFFECTS: usize = 5;

fn first_set(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()))
}

/// The test that failed; none for a person.
pub fn why_an_agent() -> Option<String> {
    match MARKERS.iter().find(|marker| env::var_os(marker).is_some()) {
        Some(marker) => Some(format!("{marker} is set")),
        None => (!io::stderr().is_terminal()).then(|| "stderr is not a terminal".into()),
    }
}

pub fn person() -> Actor {
    Actor::person(first_set(&["DOSTUFF_USER", "USER", "USERNAME"]).as_deref())
}

/// The name that the agent was given, else its host's id for the session.
pub fn agent_name() -> Option<String> {
    first_set(&["DOSTUFF_AGENT", "TASKBOARD_THREAD_ID", "DSH_SESSION_ID", "CODEX_THREAD_ID"])
}

/// Asks once about all of `effects`. Some agents have a terminal, but do not sit and answer it.
pub fn confirm(effects: &[String]) -> Result {
    if effects.is_empty() {
        return Ok(());
    }
    let mut list = effects[..effects.len().min(NAMED_EFFECTS)].join(", ");
    if effects.len() > NAMED_EFFECTS {
        list += &format!(" and {} more", effects.len() - NAMED_EFFECTS);
    }
    write!(io::stderr(), "This will {}. Go ahead? [y/N] ", output::one_line(&list))?;
    let mut answer = String::new();
    let _ = keyboard().and_then(|keyboard| BufReader::new(keyboard).read_line(&mut answer));
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Error::new(
            "declined",
            "nothing was changed",
            "answer y at the terminal to go ahead",
        )),
    }
}

/// The terminal itself, so that `yes |` cannot answer.
#[cfg(unix)]
fn keyboard() -> io::Result<std::fs::File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn keyboard() -> io::Result<std::fs::File> {
    std::fs::File::open("CONIN$")
}
