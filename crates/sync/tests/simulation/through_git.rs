//! Real repositories, and a remote that may drop the line during a push.

use std::fs;
use std::path::Path;
use std::process::Command;

use dostuff_config::{Inputs, Workspace};
use dostuff_model::Actor;
use dostuff_store::Board;
use dostuff_sync::{Error, SyncOptions};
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
            let mut board = Board::open(Workspace::find(&Inputs::new(&root)).unwrap()).unwrap();
            let options = SyncOptions { can_ask_to_join: true, ..SyncOptions::default() };
            let Err(Error::NotJoined(request)) = dostuff_sync::sync(&mut board, &options) else {
                panic!("starting a log takes a person's yes");
            };
            dostuff_sync::join(&mut board, &Actor::person(None), &request.destination).unwrap();
            board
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
        if let Err(failure) = dostuff_sync::sync(&mut self.boards[clone], &SyncOptions::default()) {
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

    fn remote_text(&self) -> String {
        let mut log = Command::new("git");
        log.current_dir(self.folder.path().join("remote")).args(["log", "--all", "--patch"]);
        String::from_utf8(log.output().unwrap().stdout).unwrap()
    }
}
