//! The sample board: a script of commands, played as if over the last weeks.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dostuff_app::{Agreement, Caller};
use dostuff_config::{BESIDE_CODE, Inputs, Workspace};
use dostuff_git::Git;
use dostuff_model::{Actor, Command};
use dostuff_store::{Board, NewFile, now};
use serde::Deserialize;

use crate::error::Result;
use crate::terminal;

const SCRIPT: &str = include_str!("../demo/script.json");
const SKETCH: &[u8] = include_bytes!("../demo/week-grid.png");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    hours_ago: f64,
    /// None for the person.
    agent: Option<String>,
    /// Made first, and recorded if `run` is an edit.
    commit: Option<Commit>,
    run: Option<Command>,
    /// The ticket that gets the sketch, after `run`.
    sketch: Option<String>,
}

#[derive(Deserialize)]
struct Commit {
    message: String,
    files: BTreeMap<String, String>,
}

/// Fills `root`, an empty folder. Without git, the board has no commits.
pub fn board(root: &Path) -> Result<Board> {
    let git = Git::init(root);
    let mut script = Vec::new();
    for Step { hours_ago, agent, commit, mut run, sketch } in
        serde_json::from_str::<Vec<Step>>(SCRIPT)?
    {
        let at = now().plus_millis((hours_ago * -3_600_000.0) as i64);
        let actor = agent.as_deref().map_or_else(terminal::person, |name| Actor::agent(Some(name)));
        if let Some((git, Commit { message, files })) = git.as_ref().zip(commit) {
            for (path, text) in files {
                fs::create_dir_all(root.join(&path).with_file_name(""))?;
                fs::write(root.join(path), text)?;
            }
            let sha = git.commit_all(&message, actor.name.as_deref().unwrap_or("demo"), at);
            if let Some(Command::Edit { patch, .. }) = &mut run {
                patch.commit = sha;
            }
        }
        script.extend(run.map(|command| (actor, command, sketch, at)));
    }

    let mut board =
        Board::open(Workspace::find(&Inputs::new(root).with_storage(&root.join(BESIDE_CODE)))?)?;
    dostuff_app::write(&mut board, &Agreement::WithinRules, |board| {
        for (actor, command, sketch, at) in &script {
            let caller = Caller { at: Some(*at), ..actor.clone().into() };
            board.apply(&caller, command)?;
            if let Some(ticket) = sketch {
                board.attach(&caller, ticket, &[NewFile::new("week-grid.png", SKETCH.into())])?;
            }
        }
        Ok(())
    })?;
    Ok(board)
}
