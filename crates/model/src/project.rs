//! A project: a prefix, a policy and the tickets under them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ChangeId, Conflict, Field, Guid, Log, Policy, Refusal, TicketId, Time};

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
    /// Its fields that have two values. Writing such a field again ends its conflict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Conflict>>", optional)]
    pub conflicts: Vec<Conflict>,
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
            conflicts: Vec::new(),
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
                Field::Path => project.path = change.read(),
                _ => {}
            }
        }
        // Until a person settles a conflict, the strictest of its policies holds. One from a later
        // version must not loosen the rules either.
        let policies =
            log.heads().remove(&Field::Policy).unwrap_or_default().into_iter().map(|change| {
                if change.value.is_null() {
                    Policy::default()
                } else {
                    change.read().unwrap_or(Policy::Strict)
                }
            });
        project.policy = policies.max_by_key(|policy| policy.strictness()).unwrap_or_default();
        project.conflicts = Conflict::all(log, &|guid| guid.to_string());
        project
    }

    /// Two clones that each make a project with this prefix make the same project, as they must,
    /// since its tickets share one series of numbers.
    pub(crate) fn guid_for(prefix: &str) -> Guid {
        Guid::from_random(ChangeId::of(&[b"project", prefix.as_bytes()]).0)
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

    /// By guid, key, prefix or name, in any letter case. A merge may leave one word with two
    /// meanings. It then means a project that no agent could have made, and otherwise the older one.
    pub fn find<'a>(projects: &'a [Self], reference: &str) -> Result<&'a Self, Refusal> {
        let wanted = reference.trim().to_lowercase();
        let names: [fn(&Self) -> &str; 4] =
            [|p| p.guid.as_str(), |p| &p.key, |p| &p.prefix, |p| &p.name];
        let rank = |project: &'a Self| {
            let kind = names.iter().position(|name| name(project).to_lowercase() == wanted)?;
            let could_be_an_agents = project.policy == Policy::Open && !project.is_default();
            Some(((could_be_an_agents, kind, project.created_at, &project.guid), project))
        };
        let best = projects.iter().filter_map(rank).min_by_key(|(rank, _)| *rank);
        best.map(|(_, project)| project).ok_or_else(|| Refusal::NoProject {
            reference: reference.into(),
            known: projects.iter().map(|p| p.key.clone()).collect(),
        })
    }
}
