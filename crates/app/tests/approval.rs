//! Seeded runs of random commands, against the two promises of a review: an answer has the effects that
//! were shown or none, and each field that differs from its baseline is listed.

use std::collections::BTreeMap;

use dostuff_app::{Agreement, Transaction};
use dostuff_config::{Inputs, Workspace};
use dostuff_model::{Actor, Applied, Command, Delta, FieldKind, Review, Status};
use dostuff_store::{Board, Error, Reader};
use fastrand::Rng;
use serde_json::{Value, json};

const WORDS: [&str; 4] = ["Do A", "Do B", "Do A\nDo B", "Nothing"];

/// A field, and which one of its kind it is.
type Key = (FieldKind, String);
type Values = BTreeMap<Key, String>;

/// `DOSTUFF_HISTORIES` asks for more.
fn runs() -> u64 {
    std::env::var("DOSTUFF_HISTORIES").map_or(150, |count| count.parse().unwrap())
}

fn person() -> Actor {
    Actor::person(Some("ada"))
}

fn agent() -> Actor {
    Actor::agent(Some("bot"))
}

/// DS-001 is the one under review, and DS-002 is a draft that can be linked with it.
fn new_board(folder: &std::path::Path) -> Board {
    let workspace = Workspace::find(&Inputs::new(folder).with_storage(folder)).unwrap();
    let mut board = Board::in_memory(workspace).unwrap();
    let tasks = json!([{ "text": "First" }, { "text": "Second" }]);
    let first = json!({ "title": "One", "description": WORDS[2], "tags": ["a"], "tasks": tasks });
    let second = json!({ "title": "Two", "links": [{ "relation": "child-of", "target": "1" }] });
    for patch in [first, second] {
        run(&mut board, person(), &json!({ "op": "create", "patch": patch })).unwrap();
    }
    board
}

fn apply(board: &mut Transaction, actor: &Actor, command: &Value) -> Result<Applied, Error> {
    board.apply(&actor.clone().into(), &serde_json::from_value::<Command>(command.clone()).unwrap())
}

/// None if the rules refuse it.
fn run(board: &mut Board, actor: Actor, command: &Value) -> Option<Applied> {
    match dostuff_app::write(board, &Agreement::WithinRules, |board| apply(board, &actor, command))
    {
        Ok(applied) => Some(applied),
        Err(Error::Refused(_)) => None,
        Err(error) => panic!("{command}: {error:?}"),
    }
}

fn review_in(board: &Reader) -> Result<Review, Error> {
    board.review(&board.resolve("1")?.guid)
}

fn edit(ticket: &str, patch: Value) -> Value {
    json!({ "op": "edit", "tickets": [ticket], "patch": patch })
}

fn random_patch(rng: &mut Rng) -> Value {
    let word = rng.choice(WORDS).unwrap();
    let (tag, task) = (rng.choice(["a", "b"]), rng.choice(["1", "2"]));
    let link = json!([{ "relation": rng.choice(["blocked-by", "parent-of", "relates-to"]), "target": "2" }]);
    let patches = [
        json!({ "title": word.replace('\n', " ") }),
        json!({ "description": word }),
        json!({ "description": word }),
        json!({ "verifyCriteria": word }),
        json!({ "priority": rng.choice(["High", "Low"]) }),
        json!({ "addTags": [tag] }),
        json!({ "removeTags": [tag] }),
        json!({ "addTasks": [{ "text": format!("Task {}", rng.u32(..)) }] }),
        json!({ "removeTasks": [task] }),
        json!({ "editTasks": [{ "id": task, "done": rng.bool() }] }),
        json!({ "editTasks": [{ "id": task, "text": format!("Task {}", rng.u32(..)) }] }),
        json!({ "addLinks": link }),
        json!({ "removeLinks": link }),
        json!({ "blocked": rng.bool() }),
        json!({ "status": rng.choice(["Thinking", "Thinking", "Planned", "Working", "Verification"]) }),
        json!({ "status": rng.choice(["Thinking", "Verification"]) }),
    ];
    rng.choice(patches).unwrap()
}

/// Anyone may try any of these.
fn random_command(rng: &mut Rng) -> Value {
    let word = rng.choice(WORDS).unwrap();
    let link = json!([{ "relation": rng.choice(["blocks", "child-of"]), "target": "1" }]);
    match rng.u8(..14) {
        0 => edit("1", json!({ "note": word })),
        1 => edit("1", json!({ "commit": format!("{:07x}", rng.u32(..) >> 4) })),
        2 => {
            edit("2", if rng.bool() { json!({ "addLinks": link }) } else { json!({ "links": [] }) })
        }
        3 | 4 => {
            let target = rng.choice(["Complete", "Complete", "Closed"]);
            json!({ "op": "request", "ticket": "1", "target": target, "note": word })
        }
        5 => json!({ "op": "propose", "ticket": "1", "patch": random_patch(rng), "reason": word }),
        _ => edit("1", random_patch(rng)),
    }
}

fn random_agents_command(rng: &mut Rng) -> Value {
    match rng.u8(..12) {
        0 | 1 => json!({ "op": "undo" }),
        2 => json!({ "op": "claim", "ticket": "1" }),
        3 => json!({ "op": "release", "tickets": ["1"] }),
        _ => random_command(rng),
    }
}

/// None if no ask is open.
fn random_answer(rng: &mut Rng, review: &Review) -> Option<Value> {
    let ask = rng.choice(&review.asks)?.id();
    let verdict = rng.choice(["approved", "denied"]);
    Some(
        json!({ "op": "decide", "tickets": ["1"], "ask": ask, "shown": review.state, "verdict": verdict }),
    )
}

/// The guarded fields that have a value, read from the ticket and not from its log.
fn values(review: &Review) -> Values {
    let ticket = &review.detail.ticket;
    let mut values = Values::new();
    let mut add = |kind, key: &str, value: &str| values.insert((kind, key.into()), value.into());
    add(FieldKind::Title, "", &ticket.title);
    add(FieldKind::Description, "", &ticket.description);
    add(FieldKind::Priority, "", ticket.priority.as_str());
    add(FieldKind::Status, "", ticket.status.as_str());
    if !ticket.verify_criteria.is_empty() {
        add(FieldKind::VerifyCriteria, "", &ticket.verify_criteria);
    }
    if let Some(reason) = &ticket.blocked {
        add(FieldKind::Blocked, "", reason);
    }
    for tag in &ticket.tags {
        add(FieldKind::Tag, tag, tag);
    }
    for task in &ticket.tasks {
        add(FieldKind::TaskText, &task.id, &task.text);
    }
    for link in &review.detail.links {
        add(FieldKind::Link, &format!("{} {}", link.relation, link.inbound), "DS-002");
    }
    values
}

/// What a person reads before an answer. For a proposal alone, that leaves out the progress of the work.
fn reading(review: &Review) -> Value {
    let ticket = &review.detail.ticket;
    let mut values = values(review);
    let progress = review.is_of_work().then(|| {
        let ticks: Vec<_> = ticket.tasks.iter().map(|task| task.done).collect();
        let commits: Vec<_> = ticket.commits.iter().map(|commit| &commit.sha).collect();
        json!([ticks, commits, review.notes, review.last_denial])
    });
    if progress.is_none() {
        values.retain(|(kind, _), _| !matches!(kind, FieldKind::Status | FieldKind::Blocked));
    }
    json!([Vec::from_iter(values), review.asks, progress])
}

/// Who holds the ticket is no part of a review, so the end of a claim is left out.
fn effects(board: &mut Transaction, answer: &Value) -> Result<Vec<Delta>, Error> {
    let command = apply(board, &person(), answer)?.command;
    let changes = board.effects(command, 10)?.into_iter().flat_map(|event| event.changes);
    Ok(changes.filter(|change| change.field != FieldKind::Claim).collect())
}

#[test]
fn an_answer_has_exactly_the_effects_that_were_shown_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let (mut decided, mut refused) = (0, 0);
    for seed in 0..runs() {
        let (mut rng, mut board) = (Rng::with_seed(seed), new_board(folder.path()));
        run(&mut board, agent(), &edit("1", json!({ "status": "Verification" })));
        for _ in 0..25 {
            run(&mut board, agent(), &random_agents_command(&mut rng));
            let shown = board.read(review_in).unwrap();
            let Some(answer) = random_answer(&mut rng, &shown) else { continue };
            let Ok(plan) = dostuff_app::plan(&mut board, |board| effects(board, &answer)) else {
                continue;
            };
            for _ in 0..rng.u8(1..=3) {
                run(&mut board, agent(), &random_agents_command(&mut rng));
            }

            let before = board.read(review_in).unwrap();
            match dostuff_app::write(&mut board, &Agreement::WithinRules, |it| effects(it, &answer))
            {
                Ok(effects) => {
                    assert_eq!(effects, plan.outcome, "seed {seed}");
                    assert_eq!(reading(&before), reading(&shown), "seed {seed}");
                    decided += 1;
                }
                Err(_) => {
                    let after = board.read(review_in).unwrap();
                    assert_eq!(after.detail.ticket.updated_at, before.detail.ticket.updated_at);
                    assert_eq!(after.state, before.state, "seed {seed}");
                    refused += 1;
                }
            }
        }
    }
    assert!(decided > runs() && refused > runs(), "{decided} were decided, and {refused} refused");
}

/// What the person has agreed to, kept by watching the ticket from outside.
#[derive(Clone)]
struct Baselines {
    /// None stands for a field that they agreed should be absent.
    agreed: BTreeMap<Key, Option<String>>,
    /// They have agreed to every field at once, so one that is not in `agreed` was absent then.
    is_complete: bool,
}

impl Baselines {
    fn note_persons_command(&mut self, before: &Review, after: &Review) {
        let (old, new) = (values(before), values(after));
        let (from, to) = (before.detail.ticket.status, after.detail.ticket.status);
        let is_accepted = from != Status::Complete && to == Status::Complete;
        let is_first_planning = from == Status::Thinking && to.is_active() && !self.is_complete;
        if is_accepted {
            self.agreed.clear();
        }
        for key in old.keys().chain(new.keys()) {
            let is_unwritten = is_first_planning && !self.agreed.contains_key(key);
            if old.get(key) != new.get(key) || is_accepted || is_unwritten {
                self.agreed.insert(key.clone(), new.get(key).cloned());
            }
        }
        self.is_complete |= is_accepted || is_first_planning;
    }

    /// Returns how many fields differ.
    #[track_caller]
    fn assert_listed(&self, review: &Review, context: &str) -> usize {
        let now = values(review);
        let keys: std::collections::BTreeSet<_> = now.keys().chain(self.agreed.keys()).collect();
        let baseline = |key: &Key| self.agreed.get(key).and_then(Option::as_ref);
        let differing: Vec<_> =
            keys.into_iter().filter(|key| now.get(key) != baseline(key)).collect();
        for key in &differing {
            let is_listed = review.changes.iter().map(|listed| &listed.change).any(|change| {
                let is_same_link = change.item.as_ref().is_none_or(|it| key.1.starts_with(it));
                change.field == key.0 && change.to.as_ref() == now.get(key) && is_same_link
            });
            assert!(is_listed, "{context}: {key:?} is not in {:#?}", review.changes);
        }
        differing.len()
    }
}

#[test]
fn each_field_that_differs_from_its_baseline_is_in_the_review() {
    let folder = tempfile::tempdir().unwrap();
    let mut differences = 0;
    for seed in 0..runs() {
        let (mut rng, mut board) = (Rng::with_seed(seed), new_board(folder.path()));
        let mut review = board.read(review_in).unwrap();
        let agreed = values(&review).into_iter().map(|(key, value)| (key, Some(value))).collect();
        let mut baselines = Baselines { agreed, is_complete: false };
        // The last command, with the baselines before it.
        let mut last = None;
        let mut agents_commands = Vec::new();
        for step in 0..40 {
            let (actor, command) = match (rng.u8(..20), &last) {
                (0, Some((command, _))) => (person(), json!({ "op": "undo", "command": command })),
                (1, _) => (person(), json!({ "op": "undoAgent", "agent": "bot" })),
                (2..=4, _) => match random_answer(&mut rng, &review) {
                    Some(answer) => (person(), answer),
                    None => continue,
                },
                (9, _) if !agents_commands.is_empty() => {
                    (agent(), json!({ "op": "undo", "command": rng.choice(&agents_commands) }))
                }
                (5..=8, _) => (person(), random_command(&mut rng)),
                _ => (agent(), random_agents_command(&mut rng)),
            };
            let applied = run(&mut board, actor.clone(), &command);
            let Some(command_id) = applied.and_then(|applied| applied.command) else { continue };

            if !actor.is_person() {
                agents_commands.push(command_id);
            }
            let before = std::mem::replace(&mut review, board.read(review_in).unwrap());
            let earlier = last.replace((command_id, baselines.clone()));
            match (actor.is_person(), command["op"].as_str()) {
                (true, Some("undo")) => baselines = earlier.unwrap().1,
                (true, Some("undoAgent")) | (false, _) => {}
                (true, _) => baselines.note_persons_command(&before, &review),
            }
            differences += baselines.assert_listed(&review, &format!("seed {seed}, step {step}"));
        }
    }
    assert!(differences as u64 > 10 * runs(), "only {differences} differences were tried");
}
