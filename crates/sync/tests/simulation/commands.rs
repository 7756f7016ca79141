//! What a user might do next. Each text is new, so that the judge can tell it from all others.

use dostuff_model::{Command, Detail};
use fastrand::Rng;
use serde_json::{Value, json};

pub fn any(rng: &mut Rng, tickets: &[Detail], step: usize) -> Command {
    let text = format!("text {step}{}", crate::secrets::maybe_spill(rng));
    serde_json::from_value(choose(rng, tickets, &text)).unwrap()
}

fn choose(rng: &mut Rng, tickets: &[Detail], text: &str) -> Value {
    if tickets.is_empty() || rng.u8(..7) == 0 {
        return json!({ "op": "create", "patch": { "title": text, "addTasks": [{ "text": text }] } });
    }
    // The oldest is picked most, since every clone has it.
    let oldest = tickets.iter().find(|detail| detail.ticket.id.number == 1).filter(|_| rng.bool());
    let detail = oldest.unwrap_or(&tickets[rng.usize(..tickets.len())]);
    let (this, that) = (&detail.ticket.guid, &tickets[rng.usize(..tickets.len())].ticket.guid);
    let edit = |patch| json!({ "op": "edit", "tickets": [this], "patch": patch });
    let candidates: Vec<_> =
        detail.conflicts.iter().flat_map(|conflict| &conflict.values).collect();
    if let Some(candidate) = rng.choice(candidates).filter(|_| rng.u8(..3) == 0) {
        return json!({ "op": "settle", "ticket": this, "values": [candidate.id] });
    }
    let lane = rng.choice(["Thinking", "Planned", "Working", "Verification", "Complete"]);
    let proposal = detail.proposals.first().map(|proposal| &proposal.id);
    let project = rng.choice(["default", "Web", "Lab"]);
    let policy = rng.choice(["guarded", "strict", "open"]);
    let choices = [
        json!({ "op": "propose", "ticket": this, "patch": { "title": text }, "reason": text }),
        json!({ "op": "decide", "tickets": [this], "verdict": rng.choice(["approved", "denied"]), "proposal": proposal }),
        json!({ "op": "createProject", "name": project, "prefix": rng.choice([None, Some("W")]), "policy": policy }),
        json!({ "op": "editProject", "project": project, "policy": policy }),
        json!({ "op": "create", "patch": { "title": text, "project": project } }),
        edit(json!({ "project": project })),
        edit(json!({ "title": text })),
        edit(json!({ "title": text, "priority": rng.choice(["Low", "High"]) })),
        edit(json!({ "description": text })),
        edit(json!({ "description": text, "note": text })),
        edit(json!({ "status": lane })),
        edit(json!({ "status": lane, "place": { "before": that } })),
        edit(json!({ "addTags": [text] })),
        edit(json!({ "tags": [] })),
        edit(json!({ "addTasks": [{ "text": text }] })),
        edit(json!({ "editTasks": [{ "id": "1", "text": text }] })),
        edit(json!({ "editTasks": [{ "id": "1", "done": rng.bool(), "index": 1 }] })),
        edit(json!({ "removeTasks": ["1"] })),
        edit(
            json!({ "addLinks": [{ "relation": rng.choice(["blocks", "parent-of"]), "target": that }] }),
        ),
        edit(json!({ "note": text })),
        json!({ "op": "claim", "ticket": this }),
        json!({ "op": "request", "ticket": this, "target": "Closed" }),
        json!({ "op": "decide", "tickets": [this], "verdict": "approved" }),
        json!({ "op": "trash", "tickets": [this] }),
        json!({ "op": "restore", "tickets": [this] }),
        json!({ "op": "undo" }),
    ];
    rng.choice(choices).unwrap()
}
