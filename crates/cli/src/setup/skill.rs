//! The Claude Code skill, built into the binary and installed in the user's skills folder.
//!
//! A marker beside it holds the hash of each file as installed. A file that matches neither that
//! nor this version is the user's, and then nothing in the folder is touched.

use std::collections::BTreeMap;
use std::env;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Outcome, file};
use crate::error::{Error, Result};

const FILES: [(&str, &str); 2] = [
    ("SKILL.md", include_str!("../../../../hosts/claude/skills/dostuff-tickets/SKILL.md")),
    ("reference.md", include_str!("../../../../hosts/claude/skills/dostuff-tickets/reference.md")),
];
const MARKER: &str = ".dostuff-install.json";
/// Not ours to write: that extension overwrites any folder that has it.
const EXTENSION_MARKER: &str = ".dostuff-skill.json";

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Marker {
    version: String,
    /// SHA-256 by path.
    files: BTreeMap<String, String>,
}

impl Marker {
    fn current() -> Self {
        let files = FILES.iter().map(|(name, text)| (name.to_string(), hash(text))).collect();
        Self { version: env!("CARGO_PKG_VERSION").into(), files }
    }
}

pub enum State {
    Absent,
    Current,
    /// Unedited, and from another version or incomplete.
    Outdated,
    /// With the file that was changed.
    Edited(String),
    /// The DoStuff extension's skill of the same name.
    Extension,
    Unmarked,
}

/// Git on Windows may have given the text CRLF.
fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(with_lf(text)))
}

pub fn body() -> String {
    with_lf(FILES[0].1)
}

pub struct Skill {
    pub folder: PathBuf,
    pub state: State,
    marker: Marker,
}

impl Skill {
    pub fn find() -> Result<Self> {
        let given = env::var_os("CLAUDE_CONFIG_DIR").filter(|path| !path.is_empty());
        let home = || Some(env::home_dir().filter(|home| home.is_absolute())?.join(".claude"));
        let config = given.map(PathBuf::from).or_else(home).ok_or_else(|| {
            Error::new("file", "cannot find your home folder", "set HOME or CLAUDE_CONFIG_DIR")
        })?;
        let folder = std::path::absolute(config)?.join("skills").join("dostuff-tickets");
        let marker = file::read(&folder.join(MARKER))?
            .and_then(|bytes| serde_json::from_slice::<Marker>(&bytes).ok())
            .filter(|marker| marker.files.keys().all(|name| stays_inside(name)));
        let state = match &marker {
            Some(marker) => compare(&folder, marker)?,
            None if folder.join(EXTENSION_MARKER).exists() => State::Extension,
            None if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) => {
                State::Unmarked
            }
            None => State::Absent,
        };
        Ok(Self { folder, state, marker: marker.unwrap_or_default() })
    }

    pub fn install(&self) -> Result<Outcome> {
        self.check_ours("to install this version's")?;
        let outcome = match self.state {
            State::Current => return Ok(Outcome::Unchanged),
            State::Absent => Outcome::Added,
            _ => Outcome::Updated,
        };
        let current = Marker::current();
        let mark = || {
            file::replace(
                &self.folder.join(MARKER),
                &(serde_json::to_string_pretty(&current)? + "\n"),
            )
        };
        // First in a new folder and last in an old one, so that a run cut short can be repeated.
        if outcome == Outcome::Added {
            mark()?;
        }
        for (name, text) in FILES {
            file::replace(&self.folder.join(name), &with_lf(text))?;
        }
        for name in self.marker.files.keys().filter(|name| !current.files.contains_key(*name)) {
            file::remove(&self.folder.join(name), &self.folder)?;
        }
        mark()?;
        Ok(outcome)
    }

    /// Files that the user added stay.
    pub fn remove(&self) -> Result<Outcome> {
        self.check_ours("if you no longer want it")?;
        if matches!(self.state, State::Absent) {
            return Ok(Outcome::Absent);
        }
        let skills = self.folder.parent().unwrap_or(&self.folder);
        for name in self.marker.files.keys().map(String::as_str).chain([MARKER]) {
            file::remove(&self.folder.join(name), skills)?;
        }
        Ok(Outcome::Removed)
    }

    fn check_ours(&self, purpose: &str) -> Result {
        let folder = self.folder.display();
        let message = match &self.state {
            State::Edited(name) => format!("{name} in {folder} has been edited"),
            State::Extension => format!("the skill in {folder} belongs to the DoStuff extension"),
            State::Unmarked => format!("the skill in {folder} was not installed by dostuff"),
            _ => return Ok(()),
        };
        let hint = format!("it was left alone. Move that folder away {purpose}");
        Err(Error::new("skill", message, hint))
    }
}

fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn compare(folder: &Path, marker: &Marker) -> Result<State> {
    let current = Marker::current();
    let mut is_current = marker.files == current.files;
    for name in marker.files.keys().chain(current.files.keys()) {
        let found =
            file::read(&folder.join(name))?.map(|bytes| hash(&String::from_utf8_lossy(&bytes)));
        let found = found.as_ref();
        if found.is_some() && found != marker.files.get(name) && found != current.files.get(name) {
            return Ok(State::Edited(name.clone()));
        }
        is_current &= found == current.files.get(name);
    }
    Ok(if is_current { State::Current } else { State::Outdated })
}
