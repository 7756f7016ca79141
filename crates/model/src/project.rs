//! A project: a prefix, a policy and the tickets under them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Field, Guid, Log, Policy, Refusal, TicketId, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub guid: Guid,
    pub key: String,
    pub name: String,
    pub prefix: String,
    pub policy: Policy,
    pub path: Option<String>,
    pub created_at: Time,
}

impl Default for Project {
    /// The project that every board has, with no change needed to make it.
    fn default() -> Self {
        Self {
            guid: Self::default_guid(),
            key: "default".into(),
            name: "Default".into(),
            prefix: "DS".into(),
            policy: Policy::default(),
            path: None,
            created_at: Time::default(),
        }
    }
}

impl Project {
    /// The same on every board, so that clones share their default project.
    pub fn default_guid() -> Guid {
        Guid::new("00000000-0000-4000-8000-000000000000")
    }

    pub fn is_default(&self) -> bool {
        self.guid == Self::default_guid()
    }

    pub fn fold(log: &Log) -> Self {
        let mut project = Self { guid: log.guid.clone(), ..Self::default() };
        for change in log.current() {
            match change.field {
                Field::Created => project.created_at = change.at,
                Field::Key => project.key = change.read().unwrap_or_default(),
                Field::Name => project.name = change.read().unwrap_or_default(),
                Field::Prefix => project.prefix = change.read().unwrap_or_default(),
                // A policy from a later version must not loosen the rules.
                Field::Policy => project.policy = change.read().unwrap_or(Policy::Strict),
                Field::Path => project.path = change.read(),
                _ => {}
            }
        }
        project
    }

    /// The first that no project has: `wanted`, the key's letters and digits, or P and a number.
    pub fn free_prefix(projects: &[Self], wanted: Option<String>, key: &str) -> String {
        let own: String = key.chars().filter(char::is_ascii_alphanumeric).take(12).collect();
        let is_free = |prefix: &String| {
            TicketId::is_prefix(prefix)
                && *prefix != Self::default().prefix
                && Self::find(projects, prefix).is_err()
        };
        let spare = (1..).map(|number| format!("P{number}"));
        wanted
            .into_iter()
            .chain([own.to_uppercase()])
            .chain(spare)
            .find(is_free)
            .unwrap_or_default()
    }

    /// By guid, key, prefix or name, in any letter case.
    pub fn find<'a>(projects: &'a [Self], reference: &str) -> Result<&'a Self, Refusal> {
        let wanted = reference.trim().to_lowercase();
        let names: [fn(&Self) -> &str; 4] =
            [|p| p.guid.as_str(), |p| &p.key, |p| &p.prefix, |p| &p.name];
        names
            .iter()
            .find_map(|name| projects.iter().find(|p| name(p).to_lowercase() == wanted))
            .ok_or_else(|| Refusal::NoProject {
                reference: reference.into(),
                known: projects.iter().map(|p| p.key.clone()).collect(),
            })
    }
}
