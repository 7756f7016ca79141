//! GitHub's issues, as `gh issue list --json` prints them or the REST API gives them.

use dostuff_model::{Priority, Problem, Relation, Status};
use serde_json::Value;

use crate::SourceProblem;
use crate::fields::{Fields, text_of};
use crate::foreign::{self, Record, prose};
use crate::text::json_records;
use crate::{Options, Place, Reading, words};

const HINT: &str = "give what `gh issue list --state all --limit 10000 --json number,title,body,state,url,…` prints";

pub(crate) fn read(text: &str, options: Options) -> Result<Reading, Problem> {
    let entries = json_records(text)
        .map_err(|error| SourceProblem::BrokenJson { said: error.to_string(), advice: HINT })?;
    let (mut reading, mut records) = (Reading::of("GitHub"), Vec::new());
    for (line, json) in entries {
        let mut fields = Fields::of(serde_json::from_str(json).unwrap_or_default());
        let number = fields.whole("number");
        let place = Place::line(line, number.map(|number| format!("gh-{number}")));
        match number {
            None => reading.skip(place, "it has no number"),
            Some(_) if fields.take("pull_request").is_some() => {
                reading.pass_over(place, "it is a pull request")
            }
            Some(number) => records.push(record(place, number, fields, options).compact()),
        }
    }
    foreign::gather(records, &mut reading);
    reading.finish(HINT)
}

/// `owner/repo#12`, from the address of a page or of the API.
fn full_name(url: &str) -> Option<String> {
    let mut parts = url.trim().trim_end_matches('/').rsplit('/');
    let (number, _, repository, owner) =
        (parts.next()?, parts.next()?, parts.next()?, parts.next()?);
    number.parse::<u64>().ok().map(|number| format!("{owner}/{repository}#{number}"))
}

/// A user, label or type: an object with this key, or just its name.
fn name_of(value: Value, key: &str) -> String {
    if value.is_object() { Fields::of(value).text(key) } else { text_of(value) }
}

fn record(place: Place, number: u64, mut fields: Fields, options: Options) -> Record {
    let mut record = Record::new(place, &fields.text("title"), options);
    let mut either = |gh: &str, rest: &str| {
        [fields.take(gh), fields.take(rest)].into_iter().flatten().next().unwrap_or_default()
    };
    let url = text_of(either("html_url", "url"));
    let (reason, kind, author) = (
        text_of(either("stateReason", "state_reason")),
        either("issueType", "type"),
        either("author", "user"),
    );
    let [created, updated, closed] =
        [("createdAt", "created_at"), ("updatedAt", "updated_at"), ("closedAt", "closed_at")]
            .map(|(gh, rest)| record.time(gh, &text_of(either(gh, rest))));

    let name = full_name(&url);
    let born = created.map_or(record.ticket.title.clone(), |at| at.to_string());
    record.identify("github", &name.clone().unwrap_or(format!("{number} {born}")));
    record.names.extend(name.iter().map(|name| name.to_lowercase()));
    record.ticket.aliases.extend(name.clone());
    record.keep("url", url);

    let state = fields.text("state");
    record.status(if state.is_empty() { "open" } else { &state });
    if record.ticket.status == Status::Complete && words::status(&reason) == Some(Status::Closed) {
        record.ticket.status = Status::Closed;
    }
    record.set_times(created, updated, closed);
    record.ticket.created_by = Record::author(&name_of(author, "login"));
    record.ticket.description = prose(&fields.text("body"));
    label(&mut record, fields.list("labels"), &name_of(kind, "name"));

    let lone = fields.take("assignee");
    let mut assignees: Vec<_> = fields
        .list("assignees")
        .into_iter()
        .chain(lone)
        .map(|user| name_of(user, "login"))
        .collect();
    assignees.dedup();
    record.assign(assignees.first().map_or("", String::as_str));
    record.keep("assignees", Some(assignees).filter(|all| all.len() > 1));
    for comment in fields.list("comments") {
        if comment.is_number() {
            record.keep("comments on GitHub", Some(comment).filter(|count| *count != 0));
            continue;
        }
        let mut comment = Fields::of(comment);
        let author = name_of(comment.take("author").unwrap_or_default(), "login");
        record.comment(
            &comment.text("id"),
            &comment.text("body"),
            &comment.text("createdAt"),
            &author,
        );
    }
    link(&mut record, &mut fields, name.is_some());
    // The API's own addresses say nothing that `url` does not.
    fields.0.retain(|key, _| !key.ends_with("_url"));
    record.keep_rest(fields);
    record
}

/// Labels also give the priority, a missing type and the blocked flag.
fn label(record: &mut Record, labels: Vec<Value>, kind: &str) {
    record.kind(kind);
    let t = &mut record.ticket;
    t.tags = labels.into_iter().map(|label| name_of(label, "name")).collect();
    // As in "priority: high" or "type/bug".
    let said = || t.tags.iter().filter_map(|tag| tag.rsplit([':', '/']).next());
    t.priority = said().find_map(words::priority).unwrap_or(Priority::None);
    t.kind = words::kind(kind).or_else(|| said().find_map(words::kind)).unwrap_or(t.kind);
    t.blocked = (said().any(words::is_blocked) && !t.status.is_finished()).then(String::new);
}

/// A target may be in another repository, which only its address tells.
fn link(record: &mut Record, fields: &mut Fields, by_address: bool) {
    if let Some(parent) = full_name(&fields.text("parent_issue_url")) {
        record.link(Relation::ChildOf, &parent);
    }
    let relations = [
        ("parent", Relation::ChildOf),
        ("subIssues", Relation::ParentOf),
        ("blockedBy", Relation::BlockedBy),
        ("blocking", Relation::Blocks),
    ];
    for (key, relation) in relations {
        for mut value in fields.list(key).into_iter().map(Fields::of) {
            let nodes = value.list("nodes").into_iter().map(Fields::of).collect::<Vec<_>>();
            for mut other in nodes.into_iter().chain([value]) {
                let name = full_name(&other.text("url")).filter(|_| by_address);
                let name = name.or_else(|| Some(format!("gh-{}", other.whole("number")?)));
                record.link(relation, &name.unwrap_or_default());
            }
        }
    }
}
