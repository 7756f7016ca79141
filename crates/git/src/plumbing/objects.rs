//! Trees and blobs in the local repository.

use std::io::Write;

use dostuff_model::Time;

use super::{GitError, Plumbing, Result};

const AUTHOR: &str = "dostuff <dostuff@localhost>";

#[derive(Clone, Debug, PartialEq)]
pub struct Blob {
    pub id: String,
    pub size: u64,
}

/// A path that differs between commits, with its blob in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub path: String,
    /// One for each parent.
    pub before: Vec<Option<String>>,
    pub after: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Put(String, Vec<u8>),
    /// A file, or a folder with all that is in it.
    Remove(String),
}

impl Entry {
    /// Reads `:mode mode id id status`, which has one more colon, mode and id for each parent.
    pub(super) fn parse(record: &str, path: &str) -> Self {
        let sides = record.len() - record.trim_start_matches(':').len() + 1;
        let present = |id: &str| id.contains(|digit| digit != '0').then(|| id.to_owned());
        let mut ids: Vec<_> = record.split(' ').skip(sides).take(sides).map(present).collect();
        Self { path: path.into(), after: ids.pop().flatten(), before: ids }
    }
}

/// A path as `git fast-import` reads it, whatever characters it has.
fn quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn lines(names: impl Iterator<Item = impl AsRef<str>>) -> Vec<u8> {
    names.flat_map(|name| [name.as_ref().as_bytes(), b"\n"].concat()).collect()
}

impl Plumbing {
    /// The commit that a ref or an id names, if this repository has it.
    pub fn commit_of(&self, name: &str) -> Result<Option<String>> {
        let output =
            self.ask(&["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")], b"")?;
        Ok(output.text().ok().map(|id| id.trim().into()))
    }

    /// With no `from`, every file. None when this repository lacks `from`.
    pub fn differences(&self, from: Option<&str>, to: &str) -> Result<Option<Vec<Entry>>> {
        let nothing = || self.ask(&["hash-object", "-t", "tree", "--stdin"], b"")?.text();
        let base = from.map_or_else(nothing, |from| Ok(from.into()))?;
        let output = self.ask(&["diff-tree", "-r", "-z", "--no-renames", base.trim(), to], b"")?;
        if !output.succeeded && from.is_some() && self.commit_of(&base)?.is_none() {
            return Ok(None);
        }
        let text = output.text()?;
        let parts: Vec<&str> = text.split('\0').collect();
        Ok(Some(
            parts.as_chunks().0.iter().map(|[record, path]| Entry::parse(record, path)).collect(),
        ))
    }

    /// Each name is an object's id, or `COMMIT:PATH`. A tree counts as absent.
    pub fn find(&self, names: &[String]) -> Result<Vec<Option<Blob>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let text =
            self.ask(&["cat-file", "--batch-check", "--buffer"], &lines(names.iter()))?.text()?;
        let blob = |line: &str| {
            let (id, size) = line.split_once(" blob ")?;
            Some(Blob { id: id.into(), size: size.parse().ok()? })
        };
        Ok(text.lines().map(blob).collect())
    }

    /// The objects must exist, and fit in memory together.
    pub fn read(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let args = ["cat-file", "--batch=%(objectsize)", "--buffer"];
        let output = self.ask(&args, &lines(ids.iter()))?.bytes()?;
        let mut rest = output.as_slice();
        let mut next = || {
            let (head, tail) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
            let (content, tail) =
                tail.split_at_checked(str::from_utf8(head).ok()?.trim().parse().ok()?)?;
            rest = tail.get(1..)?;
            Some(content.to_vec())
        };
        let lost =
            |id| GitError::Failed { verb: args[0].into(), said: format!("object {id} is missing") };
        ids.iter().map(|id| next().ok_or_else(|| lost(id))).collect()
    }

    /// Makes an unsigned commit, points the local ref `at` to it, and gives its id.
    pub fn commit(
        &self,
        at: &str,
        parent: Option<&str>,
        message: &str,
        edits: Vec<Edit>,
        now: Time,
    ) -> Result<String> {
        let (seconds, length) = (now.millis().max(0) / 1000, message.len());
        let mut script = Vec::new();
        writeln!(script, "reset {at}\ncommit {at}\nmark :1\ncommitter {AUTHOR} {seconds} +0000")?;
        writeln!(script, "data {length}\n{message}")?;
        parent.map(|parent| writeln!(script, "from {parent}")).transpose()?;
        for edit in edits {
            match edit {
                Edit::Put(path, bytes) => {
                    writeln!(script, "M 100644 inline {}\ndata {}", quoted(&path), bytes.len())?;
                    script.extend(bytes);
                    script.push(b'\n');
                }
                Edit::Remove(path) => writeln!(script, "D {}", quoted(&path))?,
            }
        }
        writeln!(script, "\nget-mark :1\ndone")?;
        self.unlock(at);
        Ok(self
            .ask(&["fast-import", "--quiet", "--force", "--done"], &script)?
            .text()?
            .trim()
            .into())
    }

    /// Deletes a local ref, and its reflog with it. A ref that is not there is no error.
    pub fn delete_ref(&self, name: &str) -> Result<()> {
        self.unlock(name);
        self.ask(&["update-ref", "--no-deref", "-d", name], b"")?.bytes()?;
        Ok(())
    }

    pub fn set_ref(&self, name: &str, commit: &str) -> Result<()> {
        self.ask(&["update-ref", name, commit], b"")?.bytes()?;
        Ok(())
    }

    /// A git that was killed leaves its lock on a ref. The caller is that ref's only writer.
    pub(super) fn unlock(&self, name: &str) {
        let _ = std::fs::remove_file(self.git.git_dir.join(format!("{name}.lock")));
    }
}
