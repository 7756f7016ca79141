//! beads: `.beads/issues.jsonl`, or what `bd export` prints.

use dostuff_model::{Actor, Problem, Relation, Status};

use crate::fields::Fields;
use crate::foreign::{self, Record, prose};
use crate::text::json_records;
use crate::{Options, Place, Reading, words};

pub(crate) fn read(text: &str, options: Options) -> Result<Reading, Problem> {
    // Line by line, one bad record costs no other.
    let by_line =
        || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).collect();
    let entries: Vec<(usize, &str)> = json_records(text).unwrap_or_else(|_| by_line());
    let (mut reading, mut records) = (Reading::of("beads"), Vec::new());
    for (line, json) in entries {
        let mut fields = match serde_json::from_str(json) {
            Ok(object) => Fields(object),
            Err(error) => {
                reading.skip(
                    Place::line(line, None),
                    format!("it is not a JSON object, at column {}", error.column()),
                );
                continue;
            }
        };
        let id = Some(fields.text("id").trim().to_owned()).filter(|id| !id.is_empty());
        let (place, kind, status) =
            (Place::line(line, id), fields.text("_type"), fields.text("status"));
        if words::plain(&kind) == "memory" {
            reading.pass_over(place, "it is a memory, not an issue");
        } else if words::plain(&status) == "tombstone" {
            reading.pass_over(place, "it was deleted");
        } else if place.id.is_none() {
            reading.skip(place, "it has no id");
        } else {
            records.push(record(place, fields, &status, options).compact());
        }
    }
    foreign::gather(records, &mut reading);
    reading.finish("give .beads/issues.jsonl, or what `bd export` prints")
}

fn record(place: Place, mut fields: Fields, status: &str, options: Options) -> Record {
    let id = place.id.clone().unwrap_or_default();
    let mut record = Record::new(place, &fields.text("title"), options);
    record.identify("beads", &id);
    record.status(if status.trim().is_empty() { "open" } else { status });
    let reason = fields.text("close_reason");
    if record.ticket.status == Status::Complete
        && ["duplicate", "wont"].iter().any(|word| words::plain(&reason).starts_with(word))
    {
        record.ticket.status = Status::Closed;
    }
    let priority = fields.text("priority");
    record.priority(
        &priority.trim().parse::<u8>().map_or(priority.clone(), |level| format!("P{level}")),
    );
    record.kind(&fields.text("issue_type"));
    record.assign(&fields.text("assignee"));
    let [created, updated, closed] =
        ["created_at", "updated_at", "closed_at"].map(|key| record.time(key, &fields.text(key)));
    record.set_times(created, updated, closed);
    [record.ticket.start_date, record.ticket.due_date] =
        ["started_at", "due_at"].map(|key| record.date(key, &fields.text(key)));

    let t = &mut record.ticket;
    t.created_by = Record::author(&fields.text("created_by"));
    t.tags = fields.texts("labels");
    t.verify_criteria = prose(&fields.text("acceptance_criteria"));
    t.description =
        match [fields.text("description"), fields.text("design")].map(|text| prose(&text)) {
            [description, design] if design.is_empty() => description,
            [description, design] => prose(&format!("{description}\n\n## Design\n\n{design}")),
        };
    for mut comment in fields.list("comments").into_iter().map(Fields::of) {
        let [id, text, at, author] =
            ["id", "text", "created_at", "author"].map(|key| comment.text(key));
        record.comment(&id, &text, &at, &author);
    }
    record.note("notes", None, &fields.text("notes"), updated.or(created), Actor::default());
    record.note("close_reason", Some("Closed"), &reason, closed.or(updated), Actor::default());
    for mut dependency in fields.list("dependencies").into_iter().map(Fields::of) {
        let relation = match &*words::plain(&dependency.text("type")) {
            "blocks" | "blockedby" | "conditionalblocks" | "waitsfor" => Relation::BlockedBy,
            "parentchild" => Relation::ChildOf,
            _ => Relation::RelatesTo,
        };
        record.link(relation, &dependency.text("depends_on_id"));
    }
    record.keep_rest(fields);
    record
}
