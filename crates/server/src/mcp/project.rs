//! The board that a stdio server works on.
//!
//! It is looked for again at each call, since the user may run `git init`, change `storagePath` or
//! clone afresh while the client waits.

use std::path::Path;

use dostuff_config::{Inputs, Workspace};
use dostuff_model::{Face, Problem, Refusal};
use dostuff_store::Board;
use dostuff_sync::Background;
use dostuff_transfer::takeover;

pub(super) struct Project {
    inputs: Inputs,
    /// The user or the client named the folder, so it counts as a project whatever it holds.
    is_named: bool,
    may_sync: bool,
    syncing: Option<Background>,
    workspace: Option<Workspace>,
    board: Option<Board>,
}

impl Project {
    pub fn new(inputs: Inputs, is_named: bool, may_sync: bool) -> Self {
        Self { inputs, is_named, may_sync, syncing: None, workspace: None, board: None }
    }

    /// Whether the server's own folder fails to say which project is meant.
    pub fn is_unknown(&self) -> bool {
        !self.is_named
            && self.workspace.is_none()
            && Workspace::find(&self.inputs).is_ok_and(|found| self.check(&found).is_err())
    }

    /// Moves to the first of the client's roots that is a project.
    pub fn adopt_root(&mut self, roots: impl Iterator<Item = impl AsRef<Path>>) {
        let mut candidates =
            roots.map(|root| Inputs { folder: root.as_ref().into(), ..self.inputs.clone() });
        let is_project = |inputs: &Inputs| match Workspace::find(inputs) {
            Ok(workspace) => workspace.is_project(),
            Err(error) => matches!(error, dostuff_config::Error::OutsideWorkspace { .. }),
        };
        if let Some(inputs) = candidates.find(is_project) {
            self.inputs = inputs;
            self.is_named = true;
        }
    }

    /// Finds the workspace, and starts to sync it.
    pub fn refresh(&mut self) -> Result<&Workspace, Problem> {
        let found = Workspace::find(&self.inputs).map_err(|error| error.problem())?;
        self.check(&found).map_err(|refusal| refusal.problem(Face::Mcp))?;
        let is_same = |known: &Workspace| {
            known.storage == found.storage && known.repository == found.repository
        };
        if !self.workspace.as_ref().is_some_and(is_same) {
            self.board = None;
            self.syncing = self.may_sync.then(|| Background::start(found.clone()));
        }
        Ok(self.workspace.insert(found))
    }

    fn check(&self, found: &Workspace) -> Result<(), Refusal> {
        let folder = found.inputs.folder.display();
        let message = if self.is_named {
            return Ok(());
        } else if found.is_only_home() {
            // Some clients start every server there, and it may be a repository of dotfiles.
            format!("the server was started in the home folder, {folder}, which names no project")
        } else if !found.is_project() {
            format!("there is no git repository or board in {folder} or above it")
        } else {
            return Ok(());
        };
        let hint =
            "start the server in the project's folder, or name it: `dostuff mcp --workspace PATH`";
        Err(Refusal::invalid(message, hint))
    }

    pub fn board(&mut self) -> Result<&mut Board, Problem> {
        let workspace = self.refresh()?.clone();
        let board = match self.board.take() {
            Some(board) => board,
            None => {
                let mut board = Board::open(workspace).map_err(|error| error.problem(Face::Mcp))?;
                if let Some(trouble) = takeover::first_use(&mut board, &self.inputs.folder) {
                    eprintln!("{}", trouble.escape_debug());
                }
                board
            }
        };
        Ok(self.board.insert(board))
    }

    pub fn needs_checkpoint(&self) -> bool {
        self.board.as_ref().is_some_and(Board::needs_checkpoint)
    }

    pub fn checkpoint(&mut self) {
        if let Some(board) = &mut self.board {
            board.checkpoint();
        }
    }
}
