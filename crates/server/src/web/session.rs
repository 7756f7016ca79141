//! What a page needs to know first, and how it signs in.

use axum::body::Body;
use axum::extract::State;
use dostuff_config::Setting;
use dostuff_model::{Guid, Privilege, Project};
use dostuff_store::Board;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::caller::Caller;
use super::reply::{Json, Reply, read_json};
use crate::key::Key;
use crate::problem::RequestProblem;
use crate::state::ServerState;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct Session {
    workspace: String,
    root: String,
    version: &'static str,
    person: bool,
    /// 0 when off. It does not hold in an open project.
    lane_cap: u32,
    auto_save: bool,
    /// The default project is first.
    projects: Vec<Project>,
    /// The project to show when none is named.
    home: Guid,
    /// News such as a takeover, or what a redaction elsewhere has erased. Only one answer has it.
    notice: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Code {
    code: String,
}

#[derive(Serialize, TS)]
pub(super) struct Token {
    token: String,
}

pub(super) async fn describe(
    State(state): State<ServerState>,
    Caller(actor): Caller,
) -> Reply<Session> {
    // A page asks without its token first, and does not show that answer.
    let is_shown = actor.is_person();
    let read = move |board: &mut Board| {
        let facts = board.read(|r| Ok((r.settings()?, r.projects()?, r.home()?)))?;
        Ok((facts, is_shown.then(|| board.take_notice()).flatten()))
    };
    let ((settings, projects, home), notice) = state.pool.read(read).await?;
    Ok(Json(Session {
        notice,
        workspace: state.pool.workspace.name(),
        root: state.pool.workspace.root.to_string_lossy().into_owned(),
        version: env!("CARGO_PKG_VERSION"),
        person: actor.is_person(),
        lane_cap: settings.number(Setting::ActiveLaneCap),
        auto_save: settings.flag(Setting::AutoSave),
        projects,
        home,
    }))
}

pub(super) async fn issue_code(
    State(state): State<ServerState>,
    Caller(actor): Caller,
) -> Reply<Code> {
    Privilege::SignIn.check(&actor)?;
    Ok(Json(Code { code: Key::issue_code(&state.pool.workspace)? }))
}

pub(super) async fn sign_in(State(state): State<ServerState>, body: Body) -> Reply<Token> {
    let Code { code } = read_json(body).await?;
    Ok(Json(Token {
        token: Key::redeem(&state.pool.workspace, &code)?.ok_or(RequestProblem::SpentCode)?,
    }))
}
