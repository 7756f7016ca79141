//! A stand-in for DoStuff: its store, its merge and its sync cycle, over real git.
//!
//! It shares no code with the product, so that a misreading of the format shows as a difference.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::support::{Remote, Repo, Run};

pub const STATE: &str = "refs/dostuff/state";
const TRACKING: &str = "refs/dostuff/remote";
/// The lists that merge by id: each with its stamp and its deletion markers.
const BY_ID: [(&str, &str, &str); 2] =
    [("tasks", "updatedAt", "deletedTasks"), ("attachments", "addedAt", "deletedAttachments")];
/// The keys that DoStuff keeps, for each list of objects.
const LISTS: [(&str, &str); 8] = [
    ("attachments", "addedAt id mimeType name sizeBytes"),
    ("commits", "at sha"),
    ("deletedAttachments", "deletedAt id"),
    ("deletedTasks", "deletedAt id"),
    ("links", "kind targetGuid"),
    ("record", "at author source text"),
    ("statusHistory", "at by status"),
    ("tasks", "done id text updatedAt"),
];
const SCALARS: &str = "createdAt description guid id number pendingClose priority resolvedAt \
    status tags title type updatedAt verifyCriteria";

pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn canonical(value: &Value) -> Vec<u8> {
    let mut value = value.clone();
    value.sort_all_objects();
    format!("{value:#}\n").into_bytes()
}

pub fn hash(value: &Value) -> String {
    hex::encode(Sha1::digest(canonical(value)))
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub fn items(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

pub fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

fn only(object: &Value, keys: &str) -> Value {
    keys.split(' ').filter_map(|key| Some((key, object.get(key)?.clone()))).collect()
}

/// Without the keys that DoStuff does not know; none for a blob that it skips.
fn read_ticket(bytes: &[u8]) -> Option<Value> {
    let raw: Value = serde_json::from_slice(bytes).ok()?;
    let is_safe =
        |guid: &&str| guid.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    raw["guid"].as_str().filter(is_safe).and(raw["title"].as_str())?;
    raw["id"].as_str()?.strip_prefix("DS-")?.parse::<u32>().ok()?;
    raw["createdAt"].as_str()?.parse::<Timestamp>().ok()?;
    let mut ticket = only(&raw, SCALARS);
    for (list, keys) in LISTS {
        ticket[list] = items(&raw[list]).iter().map(|item| only(item, keys)).collect();
    }
    let request = &raw["pendingClose"];
    ticket["pendingClose"] =
        if request["by"] == "agent" { only(request, "at by note target") } else { Value::Null };
    Some(ticket)
}

fn merge_tickets(a: &Value, b: &Value) -> Value {
    let rank = |item: &Value, stamp: &str| (text(&item[stamp]), hash(item));
    let (winner, loser) = if rank(a, "updatedAt") > rank(b, "updatedAt") { (a, b) } else { (b, a) };
    let both = |list: &str| [items(&winner[list]), items(&loser[list])].concat();
    let mut merged = winner.clone();
    merged["createdAt"] = text(&a["createdAt"]).min(text(&b["createdAt"])).into();

    for (list, stamp, markers) in BY_ID {
        let mut kept: Vec<Value> = Vec::new();
        for item in both(list) {
            match kept.iter_mut().find(|other| other["id"] == item["id"]) {
                Some(other) if rank(&item, stamp) > rank(other, stamp) => *other = item,
                Some(_) => {}
                None => kept.push(item),
            }
        }
        let mut marks = both(markers);
        marks.sort_by_key(|mark| text(&mark["deletedAt"]));
        let mut marks: BTreeMap<_, _> = marks.into_iter().map(|m| (text(&m["id"]), m)).collect();
        kept.retain(|item| {
            let id = text(&item["id"]);
            let is_gone =
                marks.get(&id).is_some_and(|m| text(&m["deletedAt"]) > text(&item[stamp]));
            if !is_gone {
                marks.remove(&id);
            }
            !is_gone
        });
        (merged[list], merged[markers]) = (kept.into(), marks.into_values().collect());
    }

    let union = |entries: Vec<Value>, keys: &[&str]| {
        let mut all = BTreeMap::new();
        for entry in entries {
            let units = |key: &&str| text(&entry[key]).encode_utf16().collect::<Vec<_>>();
            all.entry(keys.iter().map(units).collect::<Vec<_>>()).or_insert(entry);
        }
        all.into_values().collect::<Vec<_>>()
    };
    merged["statusHistory"] = union(both("statusHistory"), &["at", "status", "by"]).into();
    merged["record"] = union(both("record"), &["at", "author", "text"]).into();
    let earliest = union(union(both("commits"), &["at", "sha"]), &["sha"]);
    merged["commits"] = union(earliest, &["at", "sha"]).into();
    merged
}

#[derive(Clone, Default)]
struct State {
    tickets: BTreeMap<String, Value>,
    tombstones: BTreeMap<String, Value>,
    /// By path.
    files: Tree,
}

impl State {
    fn of(tree: Tree) -> Self {
        let mut state = Self::default();
        for (path, bytes) in tree {
            let (kept, read) = match path.split('/').next() {
                Some("tickets") => (&mut state.tickets, read_ticket(&bytes)),
                Some("tombstones") => {
                    let raw = serde_json::from_slice(&bytes).ok();
                    (&mut state.tombstones, raw.map(|raw| only(&raw, "deletedAt guid lastId")))
                }
                _ => {
                    state.files.insert(path, bytes);
                    continue;
                }
            };
            kept.extend(read.map(|value| (text(&value["guid"]), value)));
        }
        state
    }

    fn tree(&self, with_files: bool) -> Tree {
        let mut tree =
            Tree::from([("meta.json".into(), canonical(&json!({ "formatVersion": 1 })))]);
        for (folder, values) in [("tickets", &self.tickets), ("tombstones", &self.tombstones)] {
            tree.extend(values.iter().map(|(id, v)| (format!("{folder}/{id}.json"), canonical(v))));
        }
        for (guid, ticket) in self.tickets.iter().filter(|_| with_files) {
            for file in items(&ticket["attachments"]) {
                let path = format!("attachments/{guid}/{}", text(&file["id"]));
                tree.extend(self.files.get(&path).map(|bytes| (path, bytes.clone())));
            }
        }
        tree
    }

    fn merge(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        for (guid, ticket) in other.tickets {
            let merged = self.tickets.get(&guid).map(|own| merge_tickets(own, &ticket));
            self.tickets.insert(guid, merged.unwrap_or(ticket));
        }
        for (guid, tombstone) in other.tombstones {
            let own = self.tombstones.entry(guid).or_default();
            if text(&tombstone["deletedAt"]) > text(&own["deletedAt"]) {
                *own = tombstone;
            }
        }
        self.tombstones.retain(|guid, tombstone| {
            let edited = self.tickets.get(guid).map(|ticket| text(&ticket["updatedAt"]));
            let wins = Some(text(&tombstone["deletedAt"])) > edited;
            if wins {
                self.tickets.remove(guid);
            }
            wins
        });
        self.expire();
        self.renumber();
        self
    }

    fn expire(&mut self) {
        let edits = self.tickets.values().map(|ticket| text(&ticket["updatedAt"]));
        let deletions = self.tombstones.values().map(|tombstone| text(&tombstone["deletedAt"]));
        let Some(newest) = edits.chain(deletions).max() else { return };
        let limit = newest.parse::<Timestamp>().unwrap() - SignedDuration::from_hours(90 * 24);
        let is_recent = |mark: &Value| text(&mark["deletedAt"]) >= format!("{limit:.3}");
        self.tombstones.retain(|_, tombstone| is_recent(tombstone));
        for ticket in self.tickets.values_mut() {
            for (.., markers) in BY_ID {
                ticket[markers].as_array_mut().unwrap().retain(is_recent);
            }
        }
    }

    fn highest(&self) -> u64 {
        self.tickets.values().filter_map(|ticket| ticket["number"].as_u64()).max().unwrap_or(0)
    }

    fn renumber(&mut self) {
        let (mut highest, mut taken) = (self.highest(), BTreeSet::new());
        let mut tickets: Vec<_> = self.tickets.values_mut().collect();
        tickets.sort_by_key(|ticket| (text(&ticket["createdAt"]), text(&ticket["guid"])));
        for ticket in tickets.into_iter().filter(|ticket| !taken.insert(ticket["number"].as_u64()))
        {
            highest += 1;
            (ticket["number"], ticket["id"]) = (highest.into(), format!("DS-{highest:03}").into());
        }
    }
}

pub struct Peer {
    pub repo: Repo,
    /// The setting `sync.syncAttachments`.
    pub sends_files: bool,
    name: &'static str,
    store: State,
    tip: Option<String>,
    clock: Timestamp,
    ids: u32,
}

/// What its user and their agents do.
impl Peer {
    pub fn new(remote: &Remote, name: &'static str) -> Self {
        let (repo, store, clock) = (remote.join(), State::default(), Timestamp::UNIX_EPOCH);
        Self { repo, sends_files: true, name, store, tip: None, clock, ids: 0 }
    }

    /// Later than all that was stamped before, here or by a process that has ended.
    fn now(&mut self) -> String {
        let tick = SignedDuration::from_millis(1);
        self.clock = self.clock.max(Timestamp::now()) + tick;
        std::thread::sleep(Timestamp::now().duration_until(self.clock + tick).unsigned_abs());
        format!("{:.3}", self.clock)
    }

    /// 32 hex digits.
    fn new_id(&mut self) -> String {
        self.ids += 1;
        hash(&json!([self.name, self.ids]))[..32].into()
    }

    /// By number.
    pub fn tickets(&self) -> Vec<&Value> {
        let mut tickets: Vec<_> = self.store.tickets.values().collect();
        tickets.sort_by_key(|ticket| ticket["number"].as_u64());
        tickets
    }

    #[track_caller]
    pub fn ticket(&self, number: u64) -> &Value {
        let found = self.store.tickets.values().find(|ticket| ticket["number"] == number);
        found.expect("the peer has a ticket of that number")
    }

    pub fn file(&self, number: u64, name: &str) -> Option<&[u8]> {
        let ticket = self.ticket(number);
        let file = items(&ticket["attachments"]).into_iter().find(|file| file["name"] == name)?;
        let path = format!("attachments/{}/{}", text(&ticket["guid"]), text(&file["id"]));
        self.store.files.get(&path).map(Vec::as_slice)
    }

    pub fn add(&mut self, ticket: Value) {
        self.store.tickets.insert(text(&ticket["guid"]), ticket);
    }

    /// Gives its number.
    pub fn create(&mut self, title: &str) -> u64 {
        let (id, now, number) = (self.new_id(), self.now(), self.store.highest() + 1);
        let guid = [&id[..8], &id[8..12], &id[12..16], &id[16..20], &id[20..]].join("-");
        let ticket = json!({
            "guid": guid, "id": format!("DS-{number:03}"), "number": number, "title": title,
            "description": "", "verifyCriteria": "", "type": "Bug", "priority": "Regular",
            "status": "Thinking", "createdAt": now, "updatedAt": now, "resolvedAt": null,
            "tags": [], "statusHistory": [{ "at": now, "by": "user", "status": "Thinking" }],
        });
        self.add(read_ticket(&canonical(&ticket)).unwrap());
        number
    }

    /// `change` is given the ticket and the time.
    pub fn edit(&mut self, number: u64, change: impl FnOnce(&mut Value, &str)) {
        let (mut ticket, now) = (self.ticket(number).clone(), self.now());
        change(&mut ticket, &now);
        ticket["updatedAt"] = now.into();
        self.add(ticket);
    }

    pub fn set(&mut self, number: u64, key: &str, value: impl Into<Value>) {
        self.edit(number, |ticket, _| ticket[key] = value.into());
    }

    /// A user's move into the status that was asked for approves the request.
    pub fn move_to(&mut self, number: u64, status: &str, by: &str) {
        self.edit(number, |ticket, now| {
            ticket["status"] = status.into();
            ticket["resolvedAt"] = json!((status == "Complete").then_some(now));
            push(&mut ticket["statusHistory"], json!({ "at": now, "by": by, "status": status }));
            if by == "user" && ticket["pendingClose"]["target"] == status {
                ticket["pendingClose"] = Value::Null;
            }
        });
    }

    pub fn record(&mut self, number: u64, text: &str) {
        self.edit(number, |ticket, now| {
            push(&mut ticket["record"], json!({ "at": now, "author": "agent", "text": text }));
        });
    }

    pub fn request(&mut self, number: u64, target: &str, note: &str) {
        self.edit(number, |ticket, now| {
            ticket["pendingClose"] =
                json!({ "at": now, "by": "agent", "note": note, "target": target });
        });
    }

    pub fn add_task(&mut self, number: u64, text: &str) {
        let id = format!("t{}", &self.new_id()[..14]);
        self.edit(number, |ticket, now| {
            let task = json!({ "done": false, "id": id, "text": text, "updatedAt": now });
            push(&mut ticket["tasks"], task);
        });
    }

    pub fn tick(&mut self, number: u64, index: usize) {
        self.edit(number, |ticket, now| {
            let task = &mut ticket["tasks"][index];
            (task["done"], task["updatedAt"]) = (true.into(), now.into());
        });
    }

    pub fn attach(&mut self, number: u64, name: &str, bytes: &[u8]) {
        let id = self.new_id();
        let path = format!("attachments/{}/{id}", text(&self.ticket(number)["guid"]));
        self.store.files.insert(path, bytes.into());
        self.edit(number, |ticket, now| {
            let file = json!({
                "addedAt": now, "id": id, "mimeType": "text/plain", "name": name, "sizeBytes": bytes.len(),
            });
            push(&mut ticket["attachments"], file);
        });
    }

    /// From `tasks` or `attachments`.
    pub fn remove(&mut self, number: u64, list: &str, index: usize) {
        let (.., markers) = BY_ID.into_iter().find(|(name, ..)| *name == list).unwrap();
        self.edit(number, |ticket, now| {
            let gone = ticket[list].as_array_mut().unwrap().remove(index);
            push(&mut ticket[markers], json!({ "deletedAt": now, "id": gone["id"] }));
        });
    }

    pub fn delete(&mut self, number: u64) {
        let (guid, now) = (text(&self.ticket(number)["guid"]), self.now());
        let last = self.store.tickets.remove(&guid).unwrap();
        let tombstone = json!({ "deletedAt": now, "guid": guid, "lastId": last["id"] });
        self.store.tombstones.insert(guid, tombstone);
    }
}

/// Its sync.
impl Peer {
    pub fn sync(&mut self) {
        self.commit();
        let mut theirs = None;
        if self.git(&["fetch", "--quiet", "origin", &format!("+{STATE}:{TRACKING}")], b"").is_some()
        {
            theirs = Some(self.repo.git(["rev-parse", TRACKING]));
        }
        if theirs == self.tip {
            return;
        }
        if let (Some(ours), Some(theirs)) = (self.tip.clone(), &theirs) {
            let contains = |a, b| self.git(&["merge-base", "--is-ancestor", b, a], b"").is_some();
            if contains(theirs, &ours) {
                self.tip = Some(theirs.clone());
                return self.apply(State::of(self.tree(theirs)));
            } else if !contains(&ours, theirs) {
                let merged = State::of(self.tree(&ours)).merge(State::of(self.tree(theirs)));
                self.write(&merged.tree(self.sends_files), Some(theirs));
                self.apply(merged);
            }
        }
        self.push();
    }

    /// Commits the store to the local ref, if that says anything new.
    pub fn commit(&mut self) {
        let tree = self.tip.as_ref().map(|tip| self.tree(tip)).unwrap_or_default();
        let merged = self.store.clone().merge(State::of(tree.clone()));
        if merged.tree(self.sends_files) != tree {
            self.write(&merged.tree(self.sends_files), None);
        }
        self.apply(merged);
    }

    /// Pushes what DoStuff itself would not write.
    pub fn tamper(&mut self, change: impl FnOnce(&mut Tree)) {
        let mut tree = self.tree(self.tip.as_ref().unwrap());
        change(&mut tree);
        self.write(&tree, None);
        self.push();
    }

    /// As when its repository is cloned anew, and its store is kept.
    pub fn forget_history(&mut self) {
        self.tip = None;
    }

    fn push(&self) {
        self.repo.git([
            "push",
            "--quiet",
            "origin",
            &format!("{}:{STATE}", self.tip.as_ref().unwrap()),
        ]);
    }

    fn apply(&mut self, mut state: State) {
        let known: BTreeSet<_> = state.tickets.keys().cloned().collect();
        for ticket in state.tickets.values_mut() {
            let links = ticket["links"].as_array_mut().unwrap();
            links.retain(|link| known.contains(&text(&link["targetGuid"])));
        }
        state.files.append(&mut self.store.files);
        self.store = state;
    }

    /// None if git fails.
    fn git(&self, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        let mut git = self.repo.command("git");
        git.args(args);
        let done = Run::new(git, &self.repo.home).stdin(input).command.output().unwrap();
        done.status.success().then_some(done.stdout)
    }

    fn tree(&self, commit: &str) -> Tree {
        let listing = self.repo.git(["ls-tree", "-r", "--format=%(objectname) %(path)", commit]);
        let format = "--batch=%(objectsize) %(rest)";
        let output = self.git(&["cat-file", format], listing.as_bytes()).unwrap();
        let (mut tree, mut rest) = (Tree::new(), output.as_slice());
        while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
            let (size, path) = str::from_utf8(&rest[..end]).unwrap().split_once(' ').unwrap();
            let (content, tail) = rest[end + 1..].split_at(size.parse().unwrap());
            tree.insert(path.into(), content.into());
            rest = &tail[1..];
        }
        tree
    }

    fn write(&mut self, tree: &Tree, merged: Option<&str>) {
        let mut script = Vec::new();
        let author = "DoStuff Sync <dostuff@localhost> 1772442000 +0000";
        writeln!(script, "reset {STATE}\ncommit {STATE}\nmark :1\ncommitter {author}").unwrap();
        writeln!(script, "data {}\n{}", self.name.len(), self.name).unwrap();
        for (verb, parent) in [("from", self.tip.as_deref()), ("merge", merged)] {
            parent.inspect(|parent| writeln!(script, "{verb} {parent}").unwrap());
        }
        writeln!(script, "deleteall").unwrap();
        for (path, bytes) in tree {
            writeln!(script, "M 100644 inline {path}\ndata {}", bytes.len()).unwrap();
            script.extend(bytes);
        }
        writeln!(script, "\nget-mark :1").unwrap();
        let id = self.git(&["fast-import", "--quiet", "--force"], &script).unwrap();
        self.tip = Some(String::from_utf8(id).unwrap().trim().into());
    }
}
