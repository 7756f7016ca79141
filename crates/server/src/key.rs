//! The board's key: over HTTP, whoever shows it, or a token made from it, is the person.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use dostuff_config::Workspace;
use dostuff_store::{Error, Result, folder, random_hex};
use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

const NONCE_DIGITS: usize = 32;
const CODES: &str = "sign-in";
const CODE_LIFE: Duration = Duration::from_secs(15 * 60);

/// Deleting the file signs every browser out.
#[derive(Clone)]
pub struct Key(String);

impl Key {
    pub fn read(workspace: &Workspace) -> Option<Self> {
        let text = fs::read_to_string(workspace.storage.join("key")).ok()?;
        Some(Self(text.trim().into())).filter(|key| !key.0.is_empty())
    }

    /// Reads the key, making it first if there is none. Only its owner can read the file.
    pub fn ensure(workspace: &Workspace) -> Result<Self> {
        let make = || {
            folder::prepare(workspace)?;
            let mut scratch = tempfile::NamedTempFile::new_in(&workspace.storage)?;
            writeln!(scratch, "{}{}", random_hex()?, random_hex()?)?;
            scratch.as_file().sync_all()?;
            let placed = scratch.persist_noclobber(workspace.storage.join("key"));
            let failure = || {
                placed.map_or_else(
                    |lost| lost.error,
                    |_| io::Error::other("the key cannot be read back"),
                )
            };
            Ok(Self::read(workspace).ok_or_else(failure)?)
        };
        Self::read(workspace)
            .map_or_else(make, Ok)
            .map_err(|error: Error| error.within(&workspace.storage))
    }

    /// True for the key itself and for its tokens.
    pub fn admits(&self, shown: &str) -> bool {
        // Comparing hashes takes a time that says nothing about the secret.
        let is = |secret: &str| Sha256::digest(secret) == Sha256::digest(shown);
        is(&self.0) || shown.get(..NONCE_DIGITS).is_some_and(|nonce| is(&self.sign(nonce)))
    }

    /// A code that `redeem` trades for a token once, in any process that serves this board.
    pub fn issue_code(workspace: &Workspace) -> Result<String> {
        Self::ensure(workspace)?;
        let issue = || {
            let (code, folder) = (random_hex()?, workspace.storage.join(CODES));
            fs::create_dir_all(&folder)?;
            for old in folder::marker_files(&folder)?.filter(|old| !is_fresh(old)) {
                let _ = fs::remove_file(old);
            }
            fs::write(code_path(workspace, &code), "")?;
            Ok(code)
        };
        issue().map_err(|error: Error| error.within(&workspace.storage))
    }

    /// None for a code that is unknown, used or old.
    pub fn redeem(workspace: &Workspace, code: &str) -> Result<Option<String>> {
        let path = code_path(workspace, code);
        let key =
            Self::read(workspace).filter(|_| is_fresh(&path) && fs::remove_file(&path).is_ok());
        key.map(|key| Ok(key.sign(&random_hex()?))).transpose()
    }

    fn sign(&self, nonce: &str) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(self.0.as_bytes())
            .expect("HMAC takes a key of any length");
        mac.update(nonce.as_bytes());
        format!("{nonce}{}", hex::encode(mac.finalize().into_bytes()))
    }
}

/// Named by its hash, so that listing the folder gives no code away.
fn code_path(workspace: &Workspace, code: &str) -> PathBuf {
    workspace.storage.join(CODES).join(hex::encode(Sha256::digest(code)))
}

fn is_fresh(code: &Path) -> bool {
    code.metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|made| made.elapsed().unwrap_or_default() < CODE_LIFE)
}
