//! The project's MCP configs, and the skill. No program that a config names is started.

use std::path::Path;

use super::Finding;
use crate::setup::client::{CLIENTS, Client, NAME, Route, can_run, serves};
use crate::setup::skill::{Skill, State};

pub fn examine(root: &Path) -> Vec<Finding> {
    let mut findings: Vec<_> = CLIENTS.iter().filter_map(|each| client(each, root)).collect();
    findings.extend(skill(root));
    if findings.is_empty() {
        let keys: Vec<_> = CLIENTS.iter().map(|client| client.key).collect();
        let hint = format!("run `dostuff setup` with one of {} or skill", keys.join(", "));
        findings.push(Finding::warning(
            "clients",
            "no client's config in this project names dostuff",
            hint,
        ));
    }
    findings
}

fn client(client: &'static Client, root: &Path) -> Option<Finding> {
    let Client { key, file, .. } = client;
    let route = match client.config(root).and_then(|config| config.route()) {
        Ok(route) => route?,
        Err(error) => return Some(Finding::failure(key, error)),
    };
    let (named, set_up) = (route.describe(), format!("run `dostuff setup {key}`"));
    Some(match &route {
        Route::Stdio { command, .. } if !can_run(command, root) => {
            let hint = if command == NAME {
                format!("put dostuff on your PATH, or run `dostuff setup {key} --command PATH`")
            } else {
                set_up
            };
            Finding::fault(key, format!("{file} starts {command}, which cannot be found"), hint)
        }
        Route::Stdio { args, .. } if serves(args) => {
            Finding::ok(key, format!("{file} starts {named}"))
        }
        Route::Stdio { command, .. } if command == NAME => Finding::fault(
            key,
            format!("{file} starts {named}, which is not the MCP server"),
            set_up,
        ),
        Route::Stdio { .. } => Finding::warning(
            key,
            format!("{file} starts {named} instead of `dostuff mcp`"),
            format!("unless you meant that, {set_up}"),
        ),
        Route::Http { .. } => Finding::warning(
            key,
            format!("{file} names {named}, which works only while a server is on that port"),
            format!("to need no server, {set_up}"),
        ),
        Route::Neither => Finding::fault(key, format!("{file} has {named}"), set_up),
    })
}

fn skill(root: &Path) -> Option<Finding> {
    let skill = match Skill::find() {
        Ok(skill) => skill,
        Err(error) => return Some(Finding::failure("skill", error)),
    };
    let folder = skill.folder.display();
    Some(match &skill.state {
        State::Absent => return None,
        State::Current | State::Outdated if !can_run(NAME, root) => Finding::fault(
            "skill",
            "it runs `dostuff`, which cannot be found",
            "put dostuff on your PATH",
        ),
        State::Current => Finding::ok("skill", format!("{folder} is up to date")),
        State::Outdated => Finding::warning(
            "skill",
            format!("{folder} is out of date"),
            "run `dostuff setup skill`",
        ),
        State::Edited(_) | State::Unmarked => {
            Finding::ok("skill", format!("{folder} is your own copy, and is never refreshed"))
        }
        State::Extension => Finding::warning(
            "skill",
            format!("{folder} is the DoStuff extension's, which needs a running server"),
            "move that folder away, then run `dostuff setup skill`",
        ),
    })
}
