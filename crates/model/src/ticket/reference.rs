//! The ways to write which ticket is meant.

use crate::{Card, Refusal, TicketId};

#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    /// `42` or `#42`.
    Number(u32),
    /// `DS-042` or `ds-42`. It may also be an alias.
    Id(TicketId),
    /// A guid, a handle or an alias, in lower case. For a read, it may be part of a title.
    Name(String),
}

impl Reference {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        if text.is_empty() {
            return Err(Refusal::EmptyReference);
        }
        // A handle can be twelve decimal digits; a number never has as many.
        let number = TicketId::parse_number(text.strip_prefix('#').unwrap_or(text))
            .filter(|_| text.len() < 12);
        let id = || text.parse().ok().map(Self::Id);
        Ok(number.map(Self::Number).or_else(id).unwrap_or_else(|| Self::Name(text.to_lowercase())))
    }

    /// The one ticket among `hits`, of `total` in all.
    pub fn only(text: &str, mut hits: Vec<Card>, total: usize) -> Result<Card, Refusal> {
        match hits.pop() {
            None => Err(Refusal::NoTicket { reference: text.trim().into() }),
            Some(hit) if hits.is_empty() => Ok(hit),
            Some(hit) => {
                hits.push(hit);
                Err(Refusal::Ambiguous { reference: text.trim().into(), candidates: hits, total })
            }
        }
    }
}
