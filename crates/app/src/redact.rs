//! Erasing a text or an attachment from a board and its history.

use dostuff_model::{Actor, Field, Privilege, REDACTED, Redaction, Refusal};
use dostuff_store::{Board, Erased, Reader, Result, now, random};
use dostuff_sync::redaction::{clean_up_refs, hold_back_cycles};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Agreement, Plan, PlanId, Transaction};

#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum ToErase {
    Text(String),
    /// Each attachment with this id or name that the ticket has, or ever had.
    Attachment {
        ticket: String,
        attachment: String,
    },
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Redacted {
    #[serde(flatten)]
    pub erased: Erased,
    /// An earlier redaction has erased it. This one only ends what that one may have left undone.
    pub was_erased_before: bool,
    /// The next sync will take it to a remote.
    pub is_joined: bool,
}

pub fn plan(board: &mut Board, actor: &Actor, what: &ToErase) -> Result<Plan<Redacted>> {
    crate::plan(board, |transaction| erase(transaction, actor, what))
}

/// It cannot be undone, so it always takes a plan that the person has seen.
pub fn run(
    board: &mut Board,
    actor: &Actor,
    what: &ToErase,
    shown: PlanId,
) -> dostuff_sync::Result<Redacted> {
    Privilege::Redact.check(actor).map_err(dostuff_store::Error::from)?;
    let _no_cycles = hold_back_cycles(board)?;
    let redacted = crate::write(board, &Agreement::Plan(shown), |transaction| {
        erase(transaction, actor, what)
    })?;
    board.clean_up_after_redactions()?;
    clean_up_refs(board)?;
    Ok(redacted)
}

fn erase(transaction: &mut Transaction, actor: &Actor, what: &ToErase) -> Result<Redacted> {
    Privilege::Redact.check(actor)?;
    let is_joined = transaction.is_joined()?;
    let mut earlier = transaction.stored_redactions()?;
    let redactions = match what {
        ToErase::Text(text) => {
            let redaction = Redaction::of_text(text, random()?, now())?;
            earlier.retain(|stored| stored.redaction.is_of_text(text));
            if earlier.is_empty() { vec![redaction] } else { Vec::new() }
        }
        ToErase::Attachment { ticket, attachment } => {
            let hashes = hashes_of(transaction, ticket, attachment)?;
            let left = hashes.iter().filter(|hash| *hash != REDACTED);
            left.map(|hash| Redaction::of_file(hash, now())).collect()
        }
    };
    if redactions.is_empty() {
        let was_pushed = earlier.iter().any(|stored| stored.was_pushed);
        let erased = Erased { was_pushed, ..Erased::default() };
        return Ok(Redacted { erased, was_erased_before: true, is_joined });
    }

    let as_json: Vec<String> =
        redactions.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
    let erased = transaction.writer.redact(&as_json)?;
    if erased.is_empty() {
        return Err(Refusal::NothingToErase.into());
    }
    transaction.confirmations.push(format!("erase {erased}, with no way to undo it"));
    Ok(Redacted { erased, was_erased_before: false, is_joined })
}

/// This reads the log, since the bytes of an attachment that has been removed are still kept.
fn hashes_of(board: &Reader, ticket: &str, wanted: &str) -> Result<Vec<String>> {
    let card = board.resolve(ticket)?;
    let log = board.log(&card.guid)?;
    let mut files = log
        .changes()
        .iter()
        .filter(|change| match &change.field {
            Field::Attachment(id) => id == wanted || change.value["name"] == wanted,
            _ => false,
        })
        .peekable();
    if files.peek().is_none() {
        return Err(Refusal::NoAttachment { id: card.id, attachment: wanted.into() }.into());
    }
    let hashes: Vec<String> =
        files.filter_map(|change| change.value["hash"].as_str().map(String::from)).collect();
    if hashes.is_empty() {
        return Err(Refusal::NoBytes { name: wanted.into() }.into());
    }
    Ok(hashes)
}
