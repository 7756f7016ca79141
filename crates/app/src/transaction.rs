//! What a face can do inside a write.

use std::ops::Deref;
use std::sync::Arc;

use dostuff_config::Setting;
use dostuff_model::{Actor, Applied, Command, Guid, Privilege, ReviewState, Time};
use dostuff_store::{NewFile, Reader, Result, StdioConnection, Writer, now};
use serde_json::Value;

use crate::AppProblem;

/// Who gives a command, and what the face knows of where it comes from.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub actor: Actor,
    pub connection: Option<Arc<StdioConnection>>,
    /// The id of the conversation in the agent's host.
    pub session: Option<String>,
    /// The agent gave no name with this command, so any name that it has was chosen for it.
    pub is_nameless: bool,
    /// The face asks its person before it stores a secret, or has done so.
    pub allows_secrets: bool,
    /// The time to give the command in place of now. A sample board needs that.
    pub at: Option<Time>,
}

impl From<Actor> for Caller {
    fn from(actor: Actor) -> Self {
        Self { actor, ..Self::default() }
    }
}

/// A board inside a write. It reads its own writes, except through search. After an error, the work
/// must end with that error, so that all of it is taken back.
pub struct Transaction<'t, 'b> {
    pub(crate) writer: &'t mut Writer<'b>,
    pub(crate) confirmations: Vec<String>,
    pub(crate) judged: Vec<(Guid, ReviewState)>,
    /// Those of every command so far.
    pub warnings: Vec<String>,
}

impl<'b> Deref for Transaction<'_, 'b> {
    type Target = Reader<'b>;

    fn deref(&self) -> &Reader<'b> {
        self.writer
    }
}

impl<'t, 'b> Transaction<'t, 'b> {
    pub(crate) fn new(writer: &'t mut Writer<'b>) -> Self {
        Self { writer, confirmations: Vec::new(), judged: Vec::new(), warnings: Vec::new() }
    }

    pub fn apply(&mut self, caller: &Caller, command: &Command) -> Result<Applied> {
        self.run(caller, |writer, at| writer.apply_at(&caller.actor, command, at))
    }

    pub fn attach(&mut self, caller: &Caller, ticket: &str, files: &[NewFile]) -> Result<Applied> {
        self.run(caller, |writer, at| writer.attach(&caller.actor, ticket, files, at))
    }

    fn run(
        &mut self,
        caller: &Caller,
        command: impl FnOnce(&mut Writer, Time) -> Result<Applied>,
    ) -> Result<Applied> {
        let Caller { connection, session, is_nameless, .. } = caller;
        self.writer.set_channel(connection.clone(), session.as_deref(), *is_nameless);
        self.writer.allows_secrets = caller.allows_secrets;
        let applied = command(self.writer, caller.at.unwrap_or_else(now))?;
        self.confirmations.extend_from_slice(&applied.confirmations);
        self.judged.extend_from_slice(&applied.judged);
        self.warnings.extend_from_slice(&applied.warnings);
        Ok(applied)
    }

    /// Sets one of the board's own settings, or with `None` returns it to its default.
    pub fn configure(
        &mut self,
        actor: &Actor,
        setting: Setting,
        value: Option<&Value>,
    ) -> Result<()> {
        Privilege::Configure.check(actor)?;
        let key = setting.key();
        if setting.locates_board() {
            return Err(AppProblem::SettingLocatesBoard { key }.into());
        }
        self.confirmations.push(match value {
            Some(value) => format!("set {key} to {:.60}", value.to_string()),
            None => format!("unset {key}"),
        });
        self.writer.configure(setting, value)
    }

    /// Runs `work`, unless it has run under this key in the last ten minutes. Then this gives the reply
    /// of that time. `request` says what is asked for, so that a key is not reused for something else.
    pub fn once(
        &mut self,
        key: &str,
        request: &str,
        work: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        if let Some(reply) = self.writer.stored_reply(key, request)? {
            return Ok(reply);
        }
        let reply = work(self)?;
        self.writer.store_reply(key, request, &reply)?;
        Ok(reply)
    }
}
