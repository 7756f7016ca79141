//! What every command shares: the global flags, the board, and who is acting.

use std::path::{Path, PathBuf};

use dostuff_formats::dostuff::Issue;
use dostuff_model::{Actor, Applied, Card, Command};
use dostuff_store::{Board, Workspace, Writer};
use dostuff_transfer::takeover;
use serde_json::json;

use crate::error::{Error, Result};
use crate::output::{self, Out};
use crate::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// Print JSON, for programs
    #[arg(long, global = true)]
    pub json: bool,
    /// Use the board of this folder instead of the current one
    #[arg(long, short = 'C', global = true, value_name = "PATH")]
    pub workspace: Option<PathBuf>,
    /// Keep the board in this folder
    #[arg(long, global = true, value_name = "PATH")]
    pub storage_dir: Option<PathBuf>,
    /// Act as the agent of this name [env: DOSTUFF_AGENT]
    #[arg(long, global = true, value_name = "NAME")]
    pub agent: Option<String>,
}

pub struct App {
    pub globals: Globals,
    pub actor: Actor,
    why_an_agent: Option<String>,
}

impl App {
    pub fn new(globals: Globals) -> Self {
        let why_an_agent = terminal::why_an_agent()
            .or_else(|| globals.agent.as_ref().map(|_| "--agent was given".into()));
        let actor = match why_an_agent {
            Some(_) => Actor::agent(globals.agent.clone().or_else(terminal::agent_name).as_deref()),
            None => terminal::person(),
        };
        Self { globals, actor, why_an_agent }
    }

    /// The folder that the command is about.
    pub fn folder(&self) -> &Path {
        self.globals.workspace.as_deref().unwrap_or(Path::new("."))
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Ok(Workspace::find(self.folder(), self.globals.storage_dir.as_deref())?)
    }

    pub fn board(&self) -> Result<Board> {
        let mut board = self.open(self.workspace()?)?;
        if let Some(notice) = takeover::notice(&mut board) {
            notice.lines().for_each(output::aside);
        }
        Ok(board)
    }

    /// For a server, which passes on the news of a takeover to whoever reads the board first.
    pub fn open(&self, workspace: Workspace) -> Result<Board> {
        let mut board = Board::open(workspace)?;
        takeover::first_use(&mut board, self.folder()).inspect(|trouble| output::warn(trouble));
        Ok(board)
    }

    /// Adds to a refusal why the caller did not count as a person.
    pub fn explain(&self, error: impl Into<Error>) -> Error {
        error.into().explaining(self.why_an_agent.as_deref())
    }

    /// A person is first asked about whatever finishes, decides, trashes or changes a policy.
    pub fn write(
        &self,
        board: &mut Board,
        mut work: impl FnMut(&mut Writer) -> dostuff_store::Result<Applied>,
    ) -> Result<Applied> {
        if self.actor.is_person() {
            terminal::confirm(&board.rehearse(&mut work)?.weighty)?;
        }
        let applied = board.write(work).map_err(|error| self.explain(error))?;
        applied.warnings.iter().for_each(|warning| output::warn(warning));
        Ok(applied)
    }

    /// Applies a command, and says of each ticket what `done` words.
    pub fn apply(&self, command: &Command, done: impl Fn(&Card) -> String) -> Result {
        let mut board = self.board()?;
        let applied = self.write(&mut board, |writer| writer.apply(&self.actor, command))?;
        self.report(&mut board, &applied, done)
    }

    pub fn report(
        &self,
        board: &mut Board,
        applied: &Applied,
        done: impl Fn(&Card) -> String,
    ) -> Result {
        let mut out = Out::new();
        if !self.globals.json {
            for card in &applied.tickets {
                let said = if applied.command.is_some() {
                    done(card)
                } else {
                    format!("{} is unchanged", card.id)
                };
                out.line(format_args!(
                    "{}: {}",
                    output::one_line(&said),
                    output::one_line(&card.title)
                ))?;
            }
            return out.finish().map(|()| mention_unpushed(board));
        }
        out.json(&Self::reply(board, applied)?)
    }

    /// What a write prints under `--json`.
    pub fn reply(board: &mut Board, applied: &Applied) -> Result<serde_json::Value> {
        let mut tickets = board.read(|reader| {
            let projects = reader.projects()?;
            let issue = |card: &Card| Ok(json!(Issue::new(&reader.detail(&card.guid)?, &projects)));
            applied.tickets.iter().map(issue).collect::<dostuff_store::Result<Vec<_>>>()
        })?;
        let mut reply = match tickets.len() {
            1 => json!({ "ticket": tickets.pop() }),
            count => json!({ "count": count, "tickets": tickets }),
        };
        reply["command"] = json!(applied.command);
        reply["warnings"] = json!(applied.warnings);
        if let Some(proposal) = &applied.proposal {
            reply["proposal"] = json!(proposal);
        }
        Ok(reply)
    }
}

/// Ends a command's answer, when sync is on and no server is there to push.
pub fn mention_unpushed(board: &mut Board) {
    if board.read(dostuff_sync::has_unpushed).unwrap_or(false)
        && !dostuff_sync::is_tended(board.workspace())
    {
        output::aside("Some changes are not pushed yet. Run `dostuff sync`.");
    }
}
