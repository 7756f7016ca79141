//! Who a request is from. Its headers give a name; only the board's key gives a person's rights.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use dostuff_formats::taskboard::Who;
use dostuff_model::{Actor, Role};

use super::input::{Thread, decoded};
use super::{Failure, Result};
use crate::request::header_text;
use crate::state::ServerState;

pub(super) struct Caller {
    pub actor: Actor,
    /// The name of whoever `current-user` means.
    pub user: String,
}

impl FromRequestParts<ServerState> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &ServerState) -> Result<Self> {
        let header = |name| header_text(&parts.headers, name).map(str::trim);
        let is_plain = |text: &str, most| {
            (1..=most).contains(&text.chars().count()) && !text.contains(['<', '>'])
        };
        let given =
            ["x-taskboard-user-id", "x-taskboard-user-name", "x-taskboard-user-avatar"].map(header);
        let user = match (given[0], given[1].and_then(decoded)) {
            _ if given == [None; 3] || header("x-taskboard-client") == Some("taskctl") => None,
            (Some(id), Some(name)) if is_plain(id, 96) && is_plain(name.trim(), 120) => {
                Some(Who::name_for(id, name.trim()))
            }
            _ => {
                let message =
                    "give both X-Taskboard-User-Id and a percent-encoded X-Taskboard-User-Name";
                return Err(Failure::new(400, "INVALID_ACTOR", message));
            }
        };
        let actor = if state.admits(&parts.headers) {
            Actor::person(user.as_deref().or(state.person.name.as_deref()))
        } else {
            Actor::agent(user.as_deref().or(header("x-dostuff-agent")))
        };
        Ok(Self {
            actor,
            user: user.or(state.person.name.clone()).unwrap_or(Who::USER.name.into()),
        })
    }
}

impl Caller {
    /// An agent is named for its conversation, so that two of them cannot hold one issue.
    pub fn within(&self, thread: &Thread) -> dostuff_app::Caller {
        match (&thread.id, self.actor.kind) {
            (Some(id), Role::Agent) => Actor::agent(Some(id)).into(),
            _ => self.outside_thread(),
        }
    }

    pub fn outside_thread(&self) -> dostuff_app::Caller {
        self.actor.clone().into()
    }
}
