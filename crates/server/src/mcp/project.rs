//! The board that a stdio server works on.
//!
//! It is looked for again at each call, since the user may run `git init`, change `storagePath` or
//! clone afresh while the client waits.

use std::path::Path;

use dostuff_app::takeover;
use dostuff_config::{Inputs, Workspace};
use dostuff_model::Problem;
use dostuff_store::Board;
use dostuff_sync::Background;

use super::problem::CallProblem;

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
        self.check(&found)?;
        let is_same = |known: &Workspace| {
            known.storage == found.storage && known.repository == found.repository
        };
        if !self.workspace.as_ref().is_some_and(is_same) {
            self.board = None;
            self.syncing = self.may_sync.then(|| Background::start(found.clone()));
        }
        Ok(self.workspace.insert(found))
    }

    fn check(&self, found: &Workspace) -> Result<(), CallProblem> {
        let folder = found.inputs.folder.display().to_string();
        if self.is_named {
            Ok(())
        } else if found.is_only_home() {
            // Some clients start every server there, and it may be a repository of dotfiles.
            Err(CallProblem::StartedAtHome { folder })
        } else if !found.is_project() {
            Err(CallProblem::NoProjectHere { folder })
        } else {
            Ok(())
        }
    }

    pub fn board(&mut self) -> Result<&mut Board, Problem> {
        let workspace = self.refresh()?.clone();
        let board = match self.board.take() {
            Some(board) => board,
            None => {
                let mut board =
                    Board::open(workspace).map_err(|error| error.problem(crate::hints::for_mcp))?;
                if let Some(failure) = takeover::first_use(&mut board, &self.inputs.folder) {
                    eprintln!("{}", failure.escape_debug());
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
