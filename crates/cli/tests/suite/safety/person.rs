//! A terminal alone does not make a person.

use serde_json::{Value, json};

use crate::support::{Repo, WHO_IS_TYPING, assert_contains, assert_includes, skip, texts};

fn questions(shown: &str) -> usize {
    shown.matches("[y/N]").count()
}

/// The kind of author of the latest command.
fn last_author(repo: &Repo) -> Value {
    repo.agent("log -n 1 --json").json()["events"][0]["by"]["kind"].take()
}

#[test]
fn an_agents_marker_ends_the_matter_without_a_question() {
    let repo = Repo::with(&["Fix login"]);
    let markers = "AI_AGENT COPILOT_AGENT COPILOT_CLI CLINE_ACTIVE WINDSURF_CASCADE_TERMINAL OPENCODE \
        GOOSE_TERMINAL ANTIGRAVITY_AGENT AUGMENT_AGENT CLAUDE_CODE_CHILD_SESSION CODEX_CI CODEX_SANDBOX \
        CODEX_THREAD_ID GEMINI_CLI CURSOR_AGENT DSH_SESSION_ID DOSTUFF_AGENT AGENT";
    let markers = markers.split(' ').map(|name| (name, "1"));
    for (name, value) in markers.chain([("AGENT", "amp"), ("AGENT", "goose")]) {
        let refusal = repo.run("edit 1 --title X").terminal("y").env(name, value).output();
        assert_eq!(questions(&refusal.refused(&format!("because {name} is set")).stderr), 0);
    }
    for (name, value) in [("CLAUDECODE", "1"), ("AGENT", "build-7")] {
        repo.run(["edit", "1", "--title", name]).terminal("y").env(name, value).output().success();
    }
    repo.run("edit 1 --title X").env("CLAUDECODE", "1").output().refused("only a person");
}

#[test]
fn the_quick_start_asks_one_question_and_later_edits_none() {
    let readme = include_str!("../../../../../README.md");
    let section = readme.split_once("cd ~/your-project\n").unwrap().1.split_once("```").unwrap().0;
    let repo = Repo::new();
    let _server = repo.serve();
    let mut shell = repo.shell();
    shell.run("export BROWSER=true CLAUDECODE=1", "");
    assert_eq!(questions(&shell.run("dostuff list; dostuff inbox; dostuff config", "y")), 0);

    let shown: String = section.lines().map(|line| shell.run(line, "y")).collect();
    assert_contains(&shown, "Filed DS-001 in Planned");
    assert_contains(&shown, "#code=");
    assert_eq!((questions(&shown), shown.contains(WHO_IS_TYPING)), (1, true), "{shown}");

    let later =
        shell.run("dostuff edit 1 --title Later && sh -c 'dostuff note 1 Done' 2>/dev/tty", "n");
    assert_eq!((questions(&later), last_author(&repo)), (0, "person".into()), "{later}");
    assert_contains(
        &shell.run("dostuff trash 1", "n"),
        "This will move DS-001 to the trash. Go ahead? [y/N]",
    );
    assert_eq!(
        questions(&repo.shell().run("dostuff note 1 Elsewhere", "y")),
        1,
        "another terminal asks anew"
    );
}

#[test]
fn after_a_no_the_command_has_an_agents_rights() {
    let repo = Repo::new();
    repo.agent("new 'Fix login'").success();
    let _server = repo.serve();
    let mut shell = repo.shell();
    assert_contains(
        &shell.run("dostuff edit 1 --title X --criteria Y", "n"),
        "only a person can change the title",
    );
    assert_contains(&shell.run("dostuff note 1 Mine", "n"), "Added a note");
    assert_eq!(last_author(&repo), "agent");
    assert_contains(&shell.run("dostuff undo", "n"), "Undone");

    let shown = shell.run("dostuff open --no-browser", "n");
    assert_contains(&shown, "Board  http");
    assert!(!shown.contains("#code="), "{shown}");
    assert_eq!(repo.ticket("1")["title"], "Fix login");
}

#[test]
fn a_first_command_that_finishes_a_ticket_asks_one_question_for_both() {
    let repo = Repo::with(&["One", "Two"]);
    repo.person("project edit --policy open").success();
    let mut shell = repo.shell();
    assert_contains(&shell.run("dostuff move 1 complete", "n"), "nothing was changed");
    assert_eq!(repo.ticket("1")["status"], "Thinking");

    let shown = shell.run("dostuff move 1 complete 2>/dev/tty", "y");
    assert_contains(&shown, "This will set DS-001 to Complete.");
    assert_contains(&shown, "agents must answer no");
    assert_eq!((questions(&shown), repo.ticket("1")["status"].take()), (1, "Complete".into()));
    assert_eq!(questions(&shell.run("dostuff edit 2 --title Later", "n")), 0);
    assert_eq!(questions(&shell.run("dostuff move 2 complete", "y")), 1);
}

#[test]
fn a_job_that_nobody_can_answer_is_an_agents_and_is_not_stopped() {
    let repo = Repo::with(&["One"]);
    let mut shell = repo.shell();
    let mut jobs = vec!["dostuff edit 1 --title X & wait"];
    if cfg!(target_os = "linux") {
        jobs.push("setsid --wait dostuff edit 1 --title X");
    }
    for job in jobs {
        let shown = shell.run(job, "y");
        assert_contains(&shown, "because nobody can answer");
        assert_eq!(questions(&shown), 0);
    }
    shell.run("dostuff note 1 Mine", "y");
    assert_contains(&shell.run("dostuff trash 1 & wait", "y"), "because nobody can answer");
    assert_eq!(repo.titles(), ["One"]);
}

#[test]
fn in_a_container_whose_session_is_led_from_outside_each_terminal_is_asked() {
    const CONTAINER: &str = "unshare --map-root-user --pid --fork --mount-proc";
    let repo = Repo::with(&["One"]);
    if !repo.shell().run(&format!("{CONTAINER} echo started"), "").starts_with("started") {
        return skip("a container needs `unshare` and user namespaces, on Linux");
    }
    let two_notes = format!("{CONTAINER} sh -c 'dostuff note 1 First; dostuff note 1 Second'");
    for _ in 0..2 {
        let shown = repo.shell().run(&two_notes, "y");
        assert_eq!(questions(&shown), 1, "{shown}");
    }
    assert_eq!(texts(&repo.ticket("1")["record"], "author"), ["user"; 4]);
}

#[test]
fn a_yes_does_nothing_once_the_question_no_longer_describes_the_command() {
    for (ask, meanwhile) in [
        ("request 1 complete", vec!["request 1 close"]),
        ("propose 1 --title Good -m Why", vec!["undo", "propose 1 --title Other -m Why"]),
    ] {
        let repo = Repo::with(&["One"]);
        repo.agent("move 1 verification").success();
        repo.agent(ask).success();
        let shown = repo.shell().run_and_answer("dostuff approve 1", || {
            meanwhile.iter().for_each(|line| drop(repo.agent(*line).success()));
            "y"
        });
        assert_contains(&shown, "has changed since it was shown");
        assert_includes(&repo.ticket("1"), json!({ "title": "One", "status": "Verification" }));
    }
}
