//! Two DoStuff peers and two of our clones edit and sync in a seeded order, and lose no edit.
//!
//! `DOSTUFF_BRIDGE_HISTORIES=50` runs that many histories.

use std::collections::HashSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::bridge::settle;
use super::peer::{Peer, items, push, text};
use crate::support::{Remote, Repo};

const STEPS: usize = 70;

/// Every edit writes a word of its own, so that it can be followed.
#[derive(Default)]
struct Words {
    /// Each with the guid of its ticket.
    written: Vec<(String, String)>,
    /// Replaced or removed by someone who saw them.
    replaced: HashSet<String>,
    deleted: HashSet<String>,
}

#[derive(Clone, Copy)]
enum Edit {
    Title,
    Description,
    Tag,
    Untag,
    Task,
    Untask,
    Note,
    Move,
    Delete,
}

impl Edit {
    /// None when the ticket has nothing to remove, and for most deletions.
    fn pick(rng: &mut Rng, ticket: &Value) -> Option<Self> {
        use Edit::*;
        let all = [Title, Title, Description, Tag, Untag, Task, Untask, Note, Move, Delete];
        rng.choice(all).filter(|edit| match edit {
            Untag => !items(&ticket["tags"]).is_empty(),
            Untask => !items(&ticket["tasks"]).is_empty(),
            Delete => rng.bool(),
            _ => true,
        })
    }

    fn note(self, words: &mut Words, ticket: &Value, word: &str) {
        let guid = text(&ticket["guid"]);
        let seen = match self {
            Self::Title => &ticket["title"],
            Self::Description => &ticket["description"],
            Self::Untag => &ticket["tags"][0],
            Self::Untask => &ticket["tasks"][0]["text"],
            _ => &Value::Null,
        };
        words.replaced.insert(text(seen));
        match self {
            Self::Untag | Self::Untask | Self::Move => {}
            Self::Delete => drop(words.deleted.insert(guid)),
            _ => words.written.push((guid, word.into())),
        }
    }

    fn by_peer(self, peer: &mut Peer, ticket: &Value, word: &str, status: &str) {
        let number = ticket["number"].as_u64().unwrap();
        match self {
            Self::Title => peer.set(number, "title", word),
            Self::Description => peer.set(number, "description", word),
            Self::Tag => peer.edit(number, |ticket, _| push(&mut ticket["tags"], word.into())),
            Self::Untag => peer.set(number, "tags", &items(&ticket["tags"])[1..]),
            Self::Task => peer.add_task(number, word),
            Self::Untask => peer.remove(number, "tasks", 0),
            Self::Note => peer.record(number, word),
            Self::Move => peer.move_to(number, status, "user"),
            Self::Delete => peer.delete(number),
        }
        // DoStuff commits moments after an edit.
        peer.commit();
    }

    fn by_clone(self, clone: &Repo, ticket: &Value, word: &str, status: &str, words: &mut Words) {
        let (id, tag) = (text(&ticket["id"]), text(&ticket["tags"][0]));
        let (flag, value) = match self {
            Self::Title => ("title", word),
            Self::Description => ("description", word),
            Self::Tag => ("tag", word),
            Self::Untag => ("untag", tag.as_str()),
            Self::Task => ("task", word),
            Self::Untask => ("untask", "1"),
            Self::Note => ("note", word),
            Self::Move => ("status", status),
            Self::Delete => return drop(clone.person(["trash", &id]).success()),
        };
        // Our person sees every value of a conflict, and ends it by the edit.
        for conflict in items(&ticket["conflicts"]).iter().filter(|c| c["field"] == flag) {
            words.replaced.extend(items(&conflict["values"]).iter().map(|v| text(&v["value"])));
        }
        clone.person(["edit", &id, &format!("--{flag}"), value]).success();
    }
}

fn history(seed: u64) {
    let (mut rng, mut words, remote) = (Rng::with_seed(seed), Words::default(), Remote::new());
    let mut peers = ["dot", "eve"].map(|name| Peer::new(&remote, name));
    let clones = [remote.join(), remote.join()];
    peers[0].create("First");
    peers.iter_mut().for_each(Peer::sync);
    clones.iter().for_each(|clone| drop(clone.sync()));

    for step in 0..STEPS {
        let (is_peer, who, roll, word) =
            (rng.bool(), rng.usize(..2), rng.u8(..20), format!("w{step}."));
        let (peer, clone) = (&mut peers[who], &clones[who]);
        let mut tickets = match (roll, is_peer) {
            (..7, true) => {
                peer.sync();
                continue;
            }
            (..7, false) => {
                clone.sync();
                continue;
            }
            (7, true) => {
                let number = peer.create(&word);
                words.written.push((text(&peer.ticket(number)["guid"]), word));
                continue;
            }
            (7, false) => {
                let filed = clone.person(["new", &word, "--json"]).json();
                words.written.push((text(&filed["ticket"]["guid"]), word));
                continue;
            }
            (_, true) => peer.tickets().into_iter().cloned().collect(),
            (_, false) => items(&clone.export()["issues"]),
        };
        tickets.sort_by_key(|ticket| text(&ticket["createdAt"]));
        let Some(ticket) = rng.choice(&tickets) else { continue };
        let Some(edit) = Edit::pick(&mut rng, ticket) else { continue };
        let status = if ticket["status"] == "Planned" { "Working" } else { "Planned" };
        edit.note(&mut words, ticket, &word);
        match is_peer {
            true => edit.by_peer(peer, ticket, &word, status),
            false => edit.by_clone(clone, ticket, &word, status, &mut words),
        }
    }
    settle(&remote, &mut peers.each_mut(), &clones.each_ref());

    let export = clones[0].export();
    for ticket in items(&export["trash"]) {
        assert!(words.deleted.contains(&text(&ticket["guid"])), "nobody deleted {ticket}");
    }
    let all = [items(&export["issues"]), items(&export["trash"])].concat();
    for (guid, word) in &words.written {
        let ticket = all.iter().find(|ticket| ticket["guid"] == *guid).unwrap();
        let count = ticket.to_string().matches(&json!(word).to_string()).count();
        assert_eq!(count > 0, !words.replaced.contains(word), "{word} in {ticket:#}");
    }
    let late = remote.join().sync();
    assert_eq!([&late["bridged"]["changes"], &late["published"]], [0, 0]);
}

#[test]
fn everyone_agrees_in_the_end_and_no_edit_is_lost() {
    let seeds = std::env::var("DOSTUFF_BRIDGE_HISTORIES").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        history(seed);
    }
}
