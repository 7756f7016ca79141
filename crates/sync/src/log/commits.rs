//! The commits of one push, made as the files come so that few are in memory at once.

use dostuff_git::plumbing::Edit;
use dostuff_model::batch::{self, MARKER};
use dostuff_model::hash_of;

use crate::{Remote, Result};

/// A commit is made once its files pass this size.
const COMMIT_BYTES: usize = 4 << 20;

pub(super) struct Commits<'a> {
    remote: &'a dyn Remote,
    /// For the marker, which the first commit of a history gets.
    format: u64,
    head: Option<String>,
    files: Vec<Edit>,
    size: usize,
}

impl<'a> Commits<'a> {
    /// Without a `parent`, they start a history.
    pub fn new(remote: &'a dyn Remote, parent: Option<&str>, format: u64) -> Self {
        Self { remote, format, head: parent.map(String::from), files: Vec::new(), size: 0 }
    }

    /// Adds a file that is named by its hash.
    pub fn add(&mut self, folder: &str, bytes: Vec<u8>) -> Result<()> {
        self.add_at(batch::path(folder, &hash_of(&bytes)), bytes)
    }

    pub fn add_at(&mut self, path: String, bytes: Vec<u8>) -> Result<()> {
        self.size += bytes.len();
        self.files.push(Edit::Put(path, bytes));
        if self.size >= COMMIT_BYTES { self.commit() } else { Ok(()) }
    }

    /// Gives the last commit, which is the parent if no file was added.
    pub fn finish(mut self) -> Result<Option<String>> {
        self.commit()?;
        Ok(self.head)
    }

    fn commit(&mut self) -> Result<()> {
        let mut files = std::mem::take(&mut self.files);
        if files.is_empty() {
            return Ok(());
        }
        if self.head.is_none() {
            files.push(Edit::Put(MARKER.into(), batch::marker(self.format)));
        }
        self.head = Some(self.remote.commit(self.head.as_deref(), "Add changes\n", files)?);
        self.size = 0;
        Ok(())
    }
}
