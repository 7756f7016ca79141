//! The board's key: over HTTP, whoever shows it, or a token made from it, is the person.

use std::fs;
use std::io::{self, Write};

use sha2::{Digest, Sha256};

use crate::{Result, Workspace};

const NONCE_DIGITS: usize = 32;

pub(crate) fn random() -> Result<u128> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(u128::from_be_bytes(bytes))
}

/// 128 unguessable bits.
pub fn random_hex() -> Result<String> {
    Ok(format!("{:032x}", random()?))
}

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
            workspace.prepare_storage()?;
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
            .map_err(|error: crate::Error| error.within(&workspace.storage))
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    /// A lasting token for one browser, which does not give the key away.
    pub fn token(&self) -> Result<String> {
        Ok(self.sign(&random_hex()?))
    }

    /// True for the key itself and for its tokens.
    pub fn admits(&self, shown: &str) -> bool {
        // Comparing hashes takes a time that says nothing about the secret.
        let is = |secret: &str| Sha256::digest(secret) == Sha256::digest(shown);
        is(&self.0) || shown.get(..NONCE_DIGITS).is_some_and(|nonce| is(&self.sign(nonce)))
    }

    fn sign(&self, nonce: &str) -> String {
        format!("{nonce}{}", hex::encode(Sha256::digest(format!("{}{nonce}", self.0))))
    }
}
