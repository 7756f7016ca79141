//! What a tool is: a struct of its arguments, with a description and a way to run.

use dostuff_app::{Caller, Transaction};
use dostuff_model::{Applied, Command};
use dostuff_store::{Reader, Result};
use serde_json::Value;

use super::arguments::{Args, Arguments, Param};
use super::fields::Unlisted;

pub(super) struct Description {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
}

pub(super) trait ReadTool: Arguments {
    const DESCRIPTION: Description;

    fn run(self, board: &Reader) -> Result<Value>;
}

/// Each also takes the argument `agent`.
pub(super) trait WriteTool: Arguments {
    const DESCRIPTION: Description;

    fn run(self, call: &mut Call) -> Result<Value>;
}

/// One call of a tool that writes.
pub(super) struct Call<'c, 't, 'b> {
    pub board: &'c mut Transaction<'t, 'b>,
    pub caller: &'c Caller,
    /// The arguments as they were read.
    pub args: &'c Args,
    /// What a tool does not take from here is judged after it has run.
    pub unlisted: Unlisted,
}

impl Call<'_, '_, '_> {
    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        self.board.apply(self.caller, command)
    }
}

pub(super) struct Tool {
    pub description: Description,
    pub params: fn() -> Vec<Param>,
    pub action: Action,
}

pub(super) enum Action {
    Read(fn(&Reader, &Args) -> Result<Value>),
    Write(fn(&mut Call) -> Result<Value>),
}

impl Tool {
    pub const fn that_reads<T: ReadTool>() -> Self {
        let action = Action::Read(|board, args| args.parse::<T>()?.run(board));
        Self { description: T::DESCRIPTION, params: T::params, action }
    }

    pub const fn that_writes<T: WriteTool>() -> Self {
        let action = Action::Write(|call| call.args.parse::<T>()?.run(call));
        Self { description: T::DESCRIPTION, params: T::params, action }
    }

    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Write(_))
    }
}
