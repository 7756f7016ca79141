//! A throwaway repository, so that a sample board has real commits to review.

use std::path::Path;

use dostuff_model::Time;

use crate::Git;

impl Git {
    /// None when git is missing or fails.
    pub fn init(folder: &Path) -> Option<Self> {
        let git = Self::new(&folder.join(".git"));
        git.run(&["--work-tree", folder.to_str()?, "init", "--quiet"], 0).ok()??;
        Some(git)
    }

    /// Commits everything in `folder`, and gives the sha.
    pub fn commit_all(
        &self,
        folder: &Path,
        message: &str,
        author: &str,
        at: Time,
    ) -> Option<String> {
        let (name, date) = (format!("user.name={author}"), format!("--date={at}"));
        let place = [
            "-C",
            folder.to_str()?,
            "--work-tree",
            ".",
            "-c",
            &name,
            "-c",
            "user.email=demo@localhost",
        ];
        for args in [
            &["add", "--all"][..],
            &["commit", "--quiet", "--no-gpg-sign", &date, "--message", message],
        ] {
            self.run(&[&place, args].concat(), 4096).ok()??;
        }
        Some(String::from_utf8(self.run(&["rev-parse", "HEAD"], 100).ok()??).ok()?.trim().into())
    }
}
