//! The tools that read.

use dostuff_model::{Card, Outcome, Priority, Refusal};
use dostuff_store::{Query, Reader, Result, Sort};
use serde_json::{Value, json};

use super::args::Args;
use super::instructions::POINTER;
use super::shapes::{self, Window};

const PAGE_ROWS: usize = 100;
/// Unless a limit is given, a page of long titles ends early, well within 10,000 tokens.
const PAGE_BYTES: usize = 20_000;

pub(super) fn untrashed(card: Card) -> Result<Card, Refusal> {
    if card.trashed { Err(Refusal::Trashed { id: card.id }) } else { Ok(card) }
}

pub(super) fn get_ticket(board: &Reader, args: &Args) -> Result<Value> {
    let unknown = |name, given: &str, known| {
        Refusal::invalid(format!("{name} cannot be {given:?}"), format!("give {known}"))
    };
    let mut window = Window { records: args.get("recordLimit")?, ..Window::default() };
    for part in args.get::<Vec<String>>("include")?.unwrap_or_default() {
        match &*part.to_lowercase() {
            "commits" => window.commits = true,
            "verifycriteria" => window.criteria = true,
            _ => return Err(unknown("include", &part, "commits or verifyCriteria").into()),
        }
    }
    let card = untrashed(board.find(args.text("query"))?)?;
    match &*args.text("view").to_lowercase() {
        "" | "full" => Ok(
            json!({ "workflow": POINTER, "ticket": shapes::full(board, &board.detail(&card.guid)?, &window)? }),
        ),
        // DoStuff's pollers take this refusal for the approval.
        "status" if card.status.is_finished() => {
            let message = format!("{} is {}, and no longer active", card.id, card.status);
            Err(Refusal::invalid(message, "nothing more is needed; the full view still reads it")
                .into())
        }
        "status" => Ok(json!({ "ticket": shapes::brief(&board.ticket(&card.guid)?) })),
        other => Err(unknown("view", other, "full or status").into()),
    }
}

pub(super) fn list_issues(board: &Reader, args: &Args) -> Result<Value> {
    let (limit, priority) = (args.get("limit")?, args.get::<Priority>("priority")?);
    let ready = args.get("ready")? == Some(true);
    let query = Query {
        project: args.get("project")?,
        statuses: args.get("status")?.into_iter().collect(),
        kinds: args.get("type")?.into_iter().collect(),
        priorities: Priority::ALL
            .iter()
            .copied()
            .filter(|each| [Some(*each), Some(each.or_regular())].contains(&priority))
            .collect(),
        tags: args.get("tag")?.into_iter().collect(),
        text: args.text("query").into(),
        ready,
        sort: if ready { Sort::Urgency } else { Sort::Number },
        offset: args.get("offset")?.unwrap_or(0),
        limit: limit.or(Some(PAGE_ROWS)),
        ..Query::default()
    };
    let page = board.list(&query)?;
    let mut bytes = 0;
    let fits = |card: &&Card| {
        let room = limit.is_some() || bytes < PAGE_BYTES;
        bytes += card.title.len() + 100;
        room
    };
    let issues: Vec<_> = page.tickets.iter().take_while(fits).map(shapes::row).collect();
    let mut payload = json!({ "workflow": POINTER, "count": page.count, "returned": issues.len() });
    if query.offset + issues.len() < page.count {
        payload["nextOffset"] = json!(query.offset + issues.len());
    }
    payload["issues"] = issues.into();
    Ok(payload)
}

/// It answers at once. The transport asks again while the answer is "pending".
pub(super) fn wait_for_decision(board: &Reader, args: &Args) -> Result<Value> {
    let ticket = board.ticket(&board.resolve(args.text("id"))?.guid)?;
    let outcome = Outcome::of(&ticket, args.get::<String>("proposal")?.as_deref())?;
    let mut payload = json!(outcome);
    if outcome.is_pending() {
        payload["message"] =
            json!("The decision is still pending. Call again, or take other work meanwhile.");
    }
    Ok(payload)
}
