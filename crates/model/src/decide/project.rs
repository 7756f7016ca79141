//! Making and changing projects.

use serde_json::json;

use super::{CommandRun, Draft, Ledger};
use crate::{
    Field, Guid, Policy, Project, Refusal, Subject, Ticket, TicketId, check_person, limits,
};

impl<L: Ledger> CommandRun<'_, L> {
    fn open_project(&self, guid: &Guid) -> Result<Draft, L::Error> {
        Ok(Draft::new(
            self.log(Subject::Project, guid)?,
            Ticket::default(),
            Policy::default(),
            self.context,
            self.origin,
        ))
    }

    pub(super) fn create_project(
        &mut self,
        name: &str,
        prefix: Option<&str>,
        policy: Option<Policy>,
    ) -> Result<(), L::Error> {
        check_person(&self.context.actor, "create a project")?;
        let name = self.free_name(name, None)?;
        let prefix = match prefix {
            Some(prefix) => prefix.trim().to_ascii_uppercase(),
            None => name
                .chars()
                .filter(char::is_ascii_alphabetic)
                .take(3)
                .collect::<String>()
                .to_ascii_uppercase(),
        };
        if !TicketId::is_prefix(&prefix) {
            let hint =
                "give a prefix of up to 12 Latin letters and digits that starts with a letter";
            return Err(
                Refusal::invalid(format!("{prefix:?} cannot start a ticket's id"), hint).into()
            );
        }
        if let Some(taken) = self.projects.iter().find(|project| project.prefix == prefix) {
            let message = format!("the prefix {prefix} belongs to the project {}", taken.name);
            return Err(Refusal::invalid(message, "give another prefix").into());
        }
        self.check_unused(&prefix, None)?;
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let key = Some(words.join("-"))
            .filter(|key| !key.is_empty() && Project::find(&self.projects, key).is_err());

        let guid = Project::guid_for(&prefix);
        let mut draft = self.open_project(&guid)?;
        draft.set(Field::Created, true)?;
        draft.set(Field::Key, key.as_ref().unwrap_or(&prefix).to_lowercase())?;
        draft.set(Field::Name, name)?;
        draft.set(Field::Prefix, prefix)?;
        draft.set(Field::Policy, policy.unwrap_or_default())?;
        if policy == Some(Policy::Open) {
            self.applied.confirmations.push(format!("create {name} with the open policy"));
        }
        self.append(draft).map(drop)
    }

    /// No ticket of another project can reach it by an agent's hand, so it frees none from its rules.
    pub(super) fn create_open_project(
        &mut self,
        guid: &Guid,
        key: &str,
        name: &str,
    ) -> Result<(), L::Error> {
        let mut draft = self.open_project(guid)?;
        if !draft.creating || self.projects.iter().any(|project| project.key == key) {
            return Err(Refusal::invalid(
                format!("there is a project {key:?} already"),
                "give another id",
            )
            .into());
        }
        self.check_unused(key, None)?;
        // Taskboard lets its projects share a name. A name is looked up last, so it captures nothing.
        if Project::find(&self.projects, name)
            .is_ok_and(|named| named.is_default() || named.policy != Policy::Open)
        {
            self.check_unused(name, None)?;
        }
        for (field, value) in [
            (Field::Created, json!(true)),
            (Field::Key, json!(key)),
            (Field::Name, json!(limits::line("the project's name", name, limits::TITLE_CHARS)?)),
            (Field::Prefix, json!(Project::free_prefix(&self.projects, None, key))),
            (Field::Policy, json!(Policy::Open)),
        ] {
            draft.set_unchecked(field, value);
        }
        self.append(draft).map(drop)
    }

    pub(super) fn map_project(&mut self, reference: &str, path: &str) -> Result<(), L::Error> {
        let project = Project::find(&self.projects, reference)?;
        let (mut draft, path) = (
            self.open_project(&project.guid)?,
            limits::line("the path", path, limits::PATH_CHARS)?,
        );
        if project.policy == Policy::Open {
            draft.set_unchecked(Field::Path, json!(path));
        } else {
            draft.set(Field::Path, path)?;
        }
        self.append(draft).map(drop)
    }

    pub(super) fn edit_project(
        &mut self,
        reference: &str,
        name: Option<&str>,
        policy: Option<Policy>,
    ) -> Result<(), L::Error> {
        let project = Project::find(&self.projects, reference)?.clone();
        let mut draft = self.open_project(&project.guid)?;
        if let Some(name) = name {
            draft.set_or_settle(Field::Name, self.free_name(name, Some(&project.guid))?)?;
        }
        if let Some(policy) =
            policy.filter(|policy| *policy != project.policy || draft.has_conflict(&Field::Policy))
        {
            draft.set_or_settle(Field::Policy, policy)?;
            self.applied
                .confirmations
                .push(format!("set the policy of {} to {policy}", project.name));
        }
        self.append(draft).map(drop)
    }

    fn free_name<'n>(&self, name: &'n str, own: Option<&Guid>) -> Result<&'n str, Refusal> {
        let name = limits::line("the project's name", name, limits::TITLE_CHARS)?;
        let clashes = |other: &Project| {
            Some(&other.guid) != own && other.name.to_lowercase() == name.to_lowercase()
        };
        match name {
            "" => Err(Refusal::invalid("the project's name is empty", "give it a word or two")),
            _ if self.projects.iter().any(clashes) => Err(Refusal::invalid(
                format!("a project is already called {name:?}"),
                "give another name",
            )),
            _ => self.check_unused(name, own).map(|()| name),
        }
    }

    /// A project is found by its key, prefix or name, so none of those may mean another project.
    fn check_unused(&self, word: &str, own: Option<&Guid>) -> Result<(), Refusal> {
        match Project::find(&self.projects, word) {
            Ok(other) if Some(&other.guid) != own => Err(Refusal::ProjectExists {
                word: word.trim().into(),
                project: other.name.clone(),
            }),
            _ => Ok(()),
        }
    }
}
