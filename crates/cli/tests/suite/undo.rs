//! Taking back all that one agent did, and what an undo must keep.

use serde_json::{Value, json};

use crate::support::{Repo, assert_contains, assert_includes, texts};

/// The tickets, less what records that time has passed.
fn state(repo: &Repo) -> Vec<Value> {
    let mut tickets = repo.agent("list --all --json").json()["tickets"].as_array().unwrap().clone();
    for ticket in &mut tickets {
        let (notes, tasks) =
            (texts(&ticket["record"], "text"), ticket["tasks"].as_array().unwrap().clone());
        ticket["record"] = json!(notes);
        ticket["tasks"] = tasks.iter().map(|task| json!([task["text"], task["done"]])).collect();
        ticket["claim"] = ticket["claim"]["agent"].clone();
        let timed = ["guid", "handle", "createdAt", "updatedAt", "statusHistory", "rank"];
        ticket.as_object_mut().unwrap().retain(|key, _| !timed.contains(&key.as_str()));
    }
    tickets
}

#[test]
fn one_undo_takes_back_50_bad_edits_and_keeps_the_persons() {
    let titles = ["One", "Two", "Three", "Four", "Five"];
    let (repo, unharmed) = (Repo::with(&titles), Repo::with(&titles));
    let person = |args: String| [&repo, &unharmed].map(|repo| repo.person(args.as_str()).success());
    person("edit 1 2 3 4 5 --description Good --task Check --tag keep".into());
    let mut rogue = 0;
    for n in 1..=5 {
        let next = n % 5 + 1;
        for (place, bad) in [
            format!("edit {n} --untag keep --tag junk"),
            format!("edit {n} --untask 1 --task Junk"),
            format!("edit {n} --description Bad"),
            format!("new Spam{n}"),
            format!("claim {n}"),
            format!("edit {n} --description Worse --commit abcdef{n}"),
            format!("note {next} Noise"),
            format!("propose {n} --title Junk -m Because"),
            format!("move {n} verification"),
            format!("request {n} complete"),
        ]
        .into_iter()
        .enumerate()
        {
            repo.agent(format!("{bad} --agent rogue")).success();
            rogue += 1;
            match (place, n) {
                (2, 1) => drop(person("edit 1 --description Better".into())),
                (7, 2) => drop(person("edit 2 --description Latest".into())),
                (4, _) => drop(person(format!("edit {n} --priority high --note Mine"))),
                _ => {}
            }
        }
    }
    assert_eq!(rogue, 50);
    let harmed = state(&repo);

    repo.agent("undo --by rogue --agent other").refused("only a person");
    let declined = repo.run("undo --by rogue --since 1h").terminal("n").output();
    assert_eq!(declined.code, Some(1));
    assert_contains(&declined.stdout, "status: Verification → Thinking");
    assert_eq!(state(&repo), harmed);

    let undone = repo.person("undo --by rogue --since 1h --json");
    assert_contains(&undone.stderr, "undo the work of rogue (agent) on 10 tickets");
    let undone = undone.json();
    assert_contains(&undone["warnings"].to_string(), "kept the description of DS-002");
    assert_eq!(state(&repo), state(&unharmed));
    repo.person("undo --by rogue").refused("left to undo");

    repo.person(["undo", "--command", undone["command"].as_str().unwrap()]).success();
    assert_eq!(state(&repo), harmed);
}

#[test]
fn an_undo_since_a_time_leaves_earlier_work_and_adopted_tickets() {
    let repo = Repo::with(&["One"]);
    repo.agent("edit 1 --description Fine --agent a").success();
    let since = repo.agent("new Adopted --agent a --json").json()["ticket"]["createdAt"].clone();
    repo.agent("edit 1 --description Bad --agent a").success();
    repo.agent("edit 1 --description Worse --agent a").success();
    repo.person("undo 1").success();
    repo.agent("note 1 Theirs --agent b").success();
    repo.person("move 2 planned").success();

    let undo = json!({ "op": "undoAgent", "agent": "a", "since": since });
    let server = repo.serve();
    let key = format!("Bearer {}", repo.key());
    let preview = server.post("/v1/previews", &[("Authorization", &key)], &undo).json();
    assert_contains(&preview["warnings"].to_string(), "kept DS-002");
    assert_eq!(repo.ticket("1")["description"], "Bad");
    assert_eq!(server.command(Some(&repo.key()), &undo).status, 200);
    assert_eq!(repo.ticket("1")["description"], "Fine");
    assert_eq!(texts(&repo.ticket("1")["record"], "text"), ["Updated the description", "Theirs"]);
    assert_eq!(repo.ids("list --status planned"), ["DS-002"]);
    assert_eq!(texts(&server.get("/v1/activity?agent=b").json(), "subject"), ["DS-001"]);
    assert_eq!(texts(&server.get("/v1/agents").json(), "name"), ["b", "a"]);
}

#[test]
fn a_ticket_that_a_person_has_mended_is_not_counted() {
    let repo = Repo::with(&["One", "Two"]);
    repo.agent("edit 1 --description Bad --agent a").success();
    repo.agent("edit 2 --description Bad --agent a").success();
    repo.person("edit 2 --description Mended").success();

    let preview = repo.person("undo --by a --dry-run --json").json();
    assert_eq!(preview["count"], 1);
    assert_eq!(texts(&preview["events"], "subject"), ["DS-001"]);
    assert_contains(&preview["warnings"].to_string(), "kept the description of DS-002");
}

#[test]
fn a_request_that_an_undo_brings_back_is_still_the_agents() {
    let repo = Repo::with(&["One"]);
    let asked =
        repo.agent("request 1 close --agent a --json").json()["ticket"]["pendingClose"].clone();
    repo.person("approve 1").success();
    repo.person("undo").success();
    assert_includes(
        &repo.ticket("1"),
        json!({ "pendingClose": asked, "requestedBy": { "kind": "agent", "name": "a" } }),
    );
}

#[test]
fn tickets_moved_together_keep_their_order() {
    let repo = Repo::with(&["One", "Two", "Three", "Four"]);
    for (place, order) in [
        ("--top", [1, 2, 4, 3]),
        ("--after 4", [4, 1, 2, 3]),
        ("--bottom", [4, 3, 1, 2]),
        ("--before 3", [4, 1, 2, 3]),
    ] {
        repo.person(format!("move 1 2 thinking {place}")).success();
        assert_eq!(repo.ids("list"), order.map(|n| format!("DS-00{n}")), "{place}");
    }
}

#[test]
fn an_undo_leaves_accepted_work_and_what_a_person_has_built_on() {
    let repo = Repo::with(&["Accepted", "Ticked"]);
    for line in [
        "edit 1 --task Test --commit abcdef1",
        "edit 1 --tick 1 --status verification",
        "request 1 complete",
        "edit 2 --task Kept --task Junk --task Last",
        "new Linked",
        "new Spam",
    ] {
        repo.agent(format!("{line} --agent a")).success();
    }
    for line in ["approve 1", "edit 2 --tick 1", "link 2 blocks 3"] {
        repo.person(line).success();
    }
    let accepted = repo.ticket("1");

    let undone = repo.person("undo --by a").success();
    for kept in ["the work on DS-001", "the task \"Kept\" of DS-002", "DS-003, which others"] {
        assert_contains(&undone.stderr, &format!("kept {kept}"));
    }
    assert_eq!(repo.ticket("1"), accepted);
    assert_includes(&repo.ticket("2")["tasks"], json!([{ "text": "Kept", "done": true }]));
    assert_eq!(repo.ids("list --trash"), ["DS-004"]);

    // One command at a time, the same things stay.
    let events = repo.serve().get("/v1/activity?agent=a").json();
    for event in events.as_array().unwrap() {
        repo.person(["undo", "--command", event["command"].as_str().unwrap()]).refused("nothing");
    }
    repo.person("move 1 working").success();
    repo.person("undo --by a").refused("kept the work on DS-001");
}

#[test]
fn an_agents_work_can_be_undone_and_redone_any_number_of_times() {
    let repo = Repo::with(&["One"]);
    let clean = state(&repo);
    for line in ["edit 1 -d Bad", "edit 1 -d Worse --tag junk", "claim 1", "new Spam"] {
        repo.agent(format!("{line} --agent a")).success();
    }
    let (harmed, server) = (state(&repo), repo.serve());
    let undone_marks = || {
        let events = server.get("/v1/activity?agent=a").json();
        events.as_array().unwrap().iter().map(|event| event["isUndone"] == true).collect::<Vec<_>>()
    };
    for _ in 0..3 {
        let undo = repo.person("undo --by a --json").json()["command"].take();
        assert_eq!((state(&repo), undone_marks()), (clean.clone(), vec![true; 4]));
        let redone = repo.person(["undo", "--command", undo.as_str().unwrap()]).success();
        assert_contains(&redone.stdout, "Redone.");
        assert_eq!((state(&repo), undone_marks()), (harmed.clone(), vec![false; 4]));
        let undo = server.get(&format!("/v1/activity?command={}", undo.as_str().unwrap())).json();
        assert_includes(&undo[0], json!({ "isUndone": true, "isRedo": false }));
    }
    repo.agent("undo --agent a").refused("to the trash");
}

#[test]
fn a_command_that_has_been_redone_is_the_next_to_be_undone() {
    let repo = Repo::with(&["One"]);
    for line in ["move 1 planned", "move 1 working", "move 1 planned"] {
        repo.person(line).success();
    }
    let undo = repo.person("undo --json").json()["command"].take();
    let redo = ["undo", "--command", undo.as_str().unwrap()];
    repo.person(redo).success();
    repo.person(redo).refused("taken back already");
    for lane in ["Working", "Planned", "Thinking"] {
        repo.person("undo").success();
        assert_eq!(repo.ticket("1")["status"], lane);
    }
    assert_eq!(repo.agent("log 1").stdout.matches("undone since").count(), 4);
}

#[test]
fn a_preview_warns_only_of_a_lane_that_ends_up_over_its_cap() {
    let repo = Repo::with(&["One", "Two", "Three"]);
    repo.person("config set activeLaneCap 1").success();
    repo.person("move 1 planned").success();
    repo.agent("move 1 working --agent a").success();
    repo.agent("move 2 planned --agent a").success();
    let warnings = || repo.person("undo --by a --dry-run --json").json()["warnings"].to_string();
    assert_eq!(warnings(), "[]");

    repo.agent("move 2 thinking --agent a").success();
    repo.person("move 3 planned").success();
    assert_contains(&warnings(), "Planned holds 2 tickets, over its cap of 1");
}

#[test]
fn a_move_that_has_been_overtaken_is_not_undone_by_its_place_alone() {
    let repo = Repo::with(&["One"]);
    let moved = repo.person("move 1 planned --top --json").json()["command"].take();
    repo.agent("move 1 working").success();
    repo.person(["undo", "--command", moved.as_str().unwrap()])
        .refused("kept the status of DS-001");

    let undo = repo.person("undo 1 --json").json()["command"].take();
    repo.agent("move 1 verification").success();
    repo.person(["undo", "--command", undo.as_str().unwrap()]).refused("kept the status of DS-001");
}

#[test]
fn the_removal_of_a_ticked_task_can_be_redone() {
    let repo = Repo::with(&["One"]);
    for line in ["edit 1 --task Test", "edit 1 --tick 1", "edit 1 --untask 1"] {
        repo.person(line).success();
    }
    let undo = repo.person("undo --json").json()["command"].take();
    repo.person(format!("undo --command {undo}")).success();
    assert_eq!(repo.ticket("1")["tasks"], json!([]));
}
