//! What a page needs to know first, and how it signs in.

use axum::body::Body;
use axum::extract::State;
use dostuff_config::Setting;
use dostuff_model::{Guid, Project, check_person};
use dostuff_store::{Board, Key};
use dostuff_transfer::takeover;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::caller::Caller;
use super::reply::{Failure, Json, Reply, read_json};
use crate::app::App;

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
    /// News of tickets that DoStuff left here. Only one answer has it.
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

pub(super) async fn describe(State(app): State<App>, Caller(actor): Caller) -> Reply<Session> {
    // A page asks without its token first, and does not show that answer.
    let is_shown = actor.is_person();
    let read = move |board: &mut Board| {
        let facts = board.read(|r| Ok((r.settings()?, r.projects()?, r.home()?)))?;
        Ok((facts, is_shown.then(|| takeover::notice(board)).flatten()))
    };
    let ((settings, projects, home), notice) = app.pool.read(read).await?;
    Ok(Json(Session {
        notice,
        workspace: app.pool.workspace.name(),
        root: app.pool.workspace.root.to_string_lossy().into_owned(),
        version: env!("CARGO_PKG_VERSION"),
        person: actor.is_person(),
        lane_cap: settings.number(Setting::ActiveLaneCap),
        auto_save: settings.flag(Setting::AutoSave),
        projects,
        home,
    }))
}

pub(super) async fn issue_code(State(app): State<App>, Caller(actor): Caller) -> Reply<Code> {
    check_person(&actor, "make a sign-in link")?;
    Ok(Json(Code { code: Key::issue_code(&app.pool.workspace)? }))
}

pub(super) async fn sign_in(State(app): State<App>, body: Body) -> Reply<Token> {
    let Code { code } = read_json(body).await?;
    let spent = || {
        Failure::new(
            "bad-code",
            "this sign-in link was used already, or is too old",
            "run `dostuff open` for a new one",
        )
    };
    Ok(Json(Token { token: Key::redeem(&app.pool.workspace, &code)?.ok_or_else(spent)? }))
}
