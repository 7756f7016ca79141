//! The commits of a ref, with what each changed.

use super::{Entry, Plumbing, Result};

#[derive(Debug, Default)]
pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub message: String,
    /// Of a merge, only the paths that differ from every parent.
    pub entries: Vec<Entry>,
}

impl Plumbing {
    /// The ids of the commits that `to` has and `from` lacks, each after its parents.
    pub fn between(&self, from: Option<&str>, to: &str) -> Result<Vec<String>> {
        let known = from.map(|from| format!("^{from}"));
        let mut args = vec!["rev-list", "--reverse", "--topo-order", "--ignore-missing", to];
        args.extend(known.as_deref());
        Ok(self.ask(&args, b"")?.text()?.lines().map(String::from).collect())
    }

    /// Whether `earlier` is `later`, or one of its ancestors.
    pub fn leads_to(&self, earlier: &str, later: &str) -> Result<bool> {
        Ok(self
            .ask(&["merge-base", "--is-ancestor", "--end-of-options", earlier, later], b"")?
            .succeeded)
    }

    pub fn commits(&self, ids: &[String]) -> Result<Vec<Commit>> {
        let objects = self.read(&ids.iter().map(String::as_str).collect::<Vec<_>>())?;
        let parse = |(id, object): (&String, Vec<u8>)| {
            let object = String::from_utf8_lossy(&object);
            let (head, message) = object.split_once("\n\n").unwrap_or((&object, ""));
            let parents = head.lines().filter_map(|line| line.strip_prefix("parent "));
            Commit {
                id: id.clone(),
                parents: parents.map(String::from).collect(),
                message: message.into(),
                entries: Vec::new(),
            }
        };
        let mut commits: Vec<Commit> = ids.iter().zip(objects).map(parse).collect();

        let args = [
            "diff-tree",
            "--stdin",
            "--root",
            "-r",
            "-c",
            "--raw",
            "-z",
            "--no-renames",
            "--no-abbrev",
        ];
        let text = self.ask(&args, (ids.join("\n") + "\n").as_bytes())?.text()?;
        let (mut parts, mut current) = (text.split('\0'), None);
        while let Some(part) = parts.next() {
            if !part.starts_with(':') {
                current = ids.iter().position(|id| id == part.trim()).or(current);
            } else if let (Some(index), Some(path)) = (current, parts.next()) {
                commits[index].entries.push(Entry::parse(part, path));
            }
        }
        Ok(commits)
    }
}
