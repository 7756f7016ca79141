//! The secrets that users spill, and the judge of "an erased text never comes back".

use dostuff_app::redact::{self, ToErase};
use dostuff_model::{Actor, Refusal};
use dostuff_store::{Board, Error};
use fastrand::Rng;

/// What a text may end with.
const SPILLS: [&str; 2] = [" Key-AAAAAAAA-tail", " Other-Secret"];
/// The first two overlap, so what is left of a text depends on which a clone erases first.
const SECRETS: [&str; 3] = ["key-aaaaaaaa", "aaaaaaaa-tail", "other-secret"];

pub fn maybe_spill(rng: &mut Rng) -> &'static str {
    if rng.u8(..3) == 0 { SPILLS[rng.usize(..SPILLS.len())] } else { "" }
}

/// The part of a value that no redaction touches.
pub fn without_spill(value: &str) -> &str {
    let end = value.match_indices(' ').nth(1).filter(|_| value.starts_with("text "));
    end.map_or(value, |(end, _)| &value[..end])
}

/// Gives the secret, if the board had it.
pub fn erase_any(board: &mut Board, rng: &mut Rng) -> Option<&'static str> {
    let secret = SECRETS[rng.usize(..SECRETS.len())];
    let (person, what) = (Actor::person(None), ToErase::Text(secret.into()));
    let plan = match redact::plan(board, &person, &what) {
        Err(dostuff_sync::Error::Store(Error::Refused(Refusal::NothingToErase))) => return None,
        plan => plan.unwrap(),
    };
    redact::run(board, &person, &what, plan.id).unwrap();
    Some(secret)
}

/// The secrets whose redactions have reached the board.
pub fn erased_on(board: &mut Board) -> Vec<&'static str> {
    let redactions = board.read(|board| board.redactions().cloned()).unwrap().0;
    SECRETS
        .into_iter()
        .filter(|secret| redactions.iter().any(|each| each.is_of_text(secret)))
        .collect()
}

pub fn found_in(text: &str, erased: &[&'static str]) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    erased.iter().copied().find(|secret| text.contains(secret))
}

/// A secret that the board's log still holds, although the board knows that it is erased.
pub fn left_on(board: &mut Board) -> Option<&'static str> {
    let erased = erased_on(board);
    if erased.is_empty() {
        return None;
    }
    let mut text = String::new();
    let replayed = board.read(|board| {
        board.replay([0, i64::MAX], |run| {
            run.changes()
                .iter()
                .for_each(|change| text += &format!("{} {}", change.field, change.value));
            Ok(())
        })
    });
    replayed.unwrap();
    found_in(&text, &erased)
}
