//! What a process knows before it looks for a board: a folder, a flag and its environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Result};

/// Taskboard's variable for the board's folder.
pub const TASKBOARD_DATA: &str = "TASKBOARD_DATA_DIR";

/// Whose environment it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caller {
    /// Its variables may tighten a rule, and never loosen one.
    #[default]
    Agent,
    Person,
    /// Whoever starts `dostuff serve` configures it through variables, as with DoStuff's server.
    Server,
}

/// The variables that concern dostuff, and the user's own folders.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    pub home: Option<PathBuf>,
    /// Holds the user's own settings, outside any repository.
    pub user_folder: Option<PathBuf>,
}

impl Environment {
    pub fn new(
        variables: impl Iterator<Item = (OsString, OsString)>,
        home: Option<PathBuf>,
    ) -> Self {
        let is_ours = |name: &OsStr| {
            name.as_encoded_bytes().starts_with(b"DOSTUFF_")
                || name == TASKBOARD_DATA
                || name == "APPDATA"
        };
        let variables: BTreeMap<_, _> = variables.filter(|(name, _)| is_ours(name)).collect();
        let home = home.filter(|home| home.is_absolute());
        // XDG variables are ignored, because some clients do not pass them on to their servers.
        let config_folder = match variables.get(OsStr::new("APPDATA")) {
            Some(folder) if cfg!(windows) => Some(PathBuf::from(folder)),
            _ => home.as_ref().map(|home| home.join(".config")),
        };
        Self { variables, home, user_folder: config_folder.map(|folder| folder.join("dostuff")) }
    }

    pub(crate) fn without_variables(&self) -> Self {
        Self { variables: BTreeMap::new(), ..self.clone() }
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.variable(name)?.to_str()
    }
}

#[derive(Clone, Debug)]
pub struct Inputs {
    /// The search for a board goes upwards from here.
    pub folder: PathBuf,
    /// The value of `--storage-dir`.
    pub storage_flag: Option<PathBuf>,
    pub environment: Arc<Environment>,
    pub caller: Caller,
}

impl Inputs {
    /// With no flag and an empty environment.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            storage_flag: None,
            environment: Arc::default(),
            caller: Caller::default(),
        }
    }

    pub fn with_storage(self, storage: &Path) -> Self {
        Self { storage_flag: Some(storage.into()), ..self }
    }
}

/// The absolute path of a folder that exists. Symbolic links are resolved only in a path with `..`,
/// whose ancestors would otherwise not be the folder's.
pub fn absolute_folder(path: &Path) -> Result<PathBuf> {
    let climbs = path.components().any(|part| part == Component::ParentDir);
    let absolute =
        if climbs && cfg!(unix) { path.canonicalize() } else { std::path::absolute(path) };
    match absolute {
        Ok(folder) if folder.is_dir() => Ok(folder.components().collect()),
        _ => Err(Error::NoFolder(path.into())),
    }
}
