//! Real repositories, and a remote that may drop the line during a push.

use std::fs;
use std::path::Path;
use std::process::Command;

use dostuff_store::{Board, Workspace};
use dostuff_sync::{Error, Manner};
use fastrand::Rng;
use tempfile::TempDir;

use crate::{CLONES, Network};

pub struct ThroughGit {
    boards: Vec<Board>,
    folder: TempDir,
}

fn git(folder: &Path, args: &str) -> bool {
    Command::new("git").current_dir(folder).args(args.split(' ')).output().unwrap().status.success()
}

impl ThroughGit {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        assert!(git(folder.path(), "init --bare remote"));
        let clone = |n| {
            assert!(git(folder.path(), &format!("clone remote {n}")));
            let root = folder.path().join(format!("{n}"));
            // The remote takes the push, and the clone hears that it failed.
            let receive = r#"f() { git receive-pack "$1" && [ ! -e "$1/drop" ]; }; f"#;
            let set = ["config", "remote.origin.receivepack", receive];
            assert!(Command::new("git").current_dir(&root).args(set).status().unwrap().success());
            Board::open(Workspace::find(&root, None).unwrap()).unwrap()
        };
        Self { boards: (0..CLONES).map(clone).collect(), folder }
    }
}

impl Network for ThroughGit {
    fn boards(&mut self) -> &mut [Board] {
        &mut self.boards
    }

    fn sync(&mut self, clone: usize, luck: Option<&mut Rng>) {
        let (drops, mark) =
            (luck.is_some_and(|rng| rng.u8(..3) == 0), self.folder.path().join("remote/drop"));
        if drops {
            fs::write(&mark, "").unwrap();
        }
        if let Err(failure) = dostuff_sync::sync(&mut self.boards[clone], Manner::default()) {
            assert!(drops && matches!(failure, Error::Unreachable { .. }), "{failure}");
        }
        let _ = fs::remove_file(mark);
    }

    fn rewind(&mut self) {
        let remote = self.folder.path().join("remote");
        assert!(
            git(&remote, "update-ref refs/dostuff/log refs/dostuff/log~1")
                || git(&remote, "update-ref -d refs/dostuff/log")
        );
    }
}
