//! The folder that a person in this clone has chosen, or agreed to, for the board.
//!
//! The board cannot hold this choice, and neither can any file that comes with the code. In a
//! repository it is kept in the git directory, and otherwise in the user's own folder.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Environment, Error, Repository, Result};

/// The file that holds the choice for the workspace `folder`: one line, with the path.
fn file_for(
    repository: Option<&Repository>,
    environment: &Environment,
    folder: &Path,
) -> Option<PathBuf> {
    match repository {
        Some(repository) => Some(repository.git_dir.join("dostuff-storage-path")),
        None => {
            let name = dostuff_model::hash_of(folder.as_os_str().as_encoded_bytes());
            Some(environment.user_folder.as_ref()?.join("storage-paths").join(name))
        }
    }
}

pub(crate) fn read(
    repository: Option<&Repository>,
    environment: &Environment,
    folder: &Path,
) -> Option<String> {
    let text = fs::read_to_string(file_for(repository, environment, folder)?).ok()?;
    Some(text.trim_end_matches(['\r', '\n']).to_owned()).filter(|path| !path.is_empty())
}

/// With no `storage`, it forgets the choice.
pub(crate) fn write(
    repository: Option<&Repository>,
    environment: &Environment,
    folder: &Path,
    storage: Option<&Path>,
) -> Result<()> {
    let Some(file) = file_for(repository, environment, folder) else {
        return Err(Error::file(Path::new("~"))(io::Error::other("there is no home folder")));
    };
    let outcome = match storage {
        Some(storage) => replace(&file, &storage.to_string_lossy()),
        None => match fs::remove_file(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        },
    };
    outcome.map_err(Error::file(&file))
}

fn replace(file: &Path, line: &str) -> io::Result<()> {
    let folder = file.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut scratch =
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    writeln!(scratch, "{line}")?;
    scratch.as_file().sync_all()?;
    scratch.persist(file)?;
    Ok(())
}
