//! Reading and replacing a file that belongs to the user.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// None when there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::file("read", path, &error)),
    }
}

/// The file keeps its mode, and a link to it stays a link.
pub fn replace(path: &Path, text: &str) -> Result {
    let attempt = || -> io::Result<()> {
        let target = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
        let mode = target.metadata().ok().map(|metadata| metadata.permissions());
        if mode.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let folder = target.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Made like any new file, so that the umask decides its mode.
        let mut scratch =
            tempfile::Builder::new().make_in(&folder, |path| fs::File::create_new(path))?;
        mode.map(|mode| scratch.as_file().set_permissions(mode)).transpose()?;
        scratch.write_all(text.as_bytes())?;
        scratch.as_file().sync_all()?;
        scratch.persist(target).map(drop).map_err(|lost| lost.error)
    };
    attempt().map_err(|error| Error::file("write", path, &error))
}

/// Also removes the folders that this empties, below `top`.
pub fn remove(path: &Path, top: &Path) -> Result {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Error::file("remove", path, &error));
        }
        _ => {}
    }
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != top);
    let _ = folders.try_for_each(fs::remove_dir);
    Ok(())
}
