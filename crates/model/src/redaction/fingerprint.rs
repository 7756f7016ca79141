//! Recognising a text without holding it.
//!
//! A fingerprint is the text's length and two salted hashes. The short one rolls, so a search costs
//! two multiplications for each byte. The long one confirms the places that the short one picks.
//! Like any means of recognising a text, it lets its holder test a guess.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// In bytes.
    pub(super) length: usize,
    #[serde(with = "hex")]
    salt: [u8; 16],
    filter: u16,
    #[serde(with = "hex")]
    digest: [u8; 32],
}

/// Text in lower case, where each character has kept its length in bytes, and so its place.
pub(super) struct Folded(String);

impl Folded {
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self(text.to_ascii_lowercase());
        }
        let fold = |letter: char| {
            let mut lower = letter.to_lowercase();
            match (lower.next(), lower.next()) {
                (Some('ς'), None) => 'σ',
                (Some(lower), None) if lower.len_utf8() == letter.len_utf8() => lower,
                _ => letter,
            }
        };
        Self(text.chars().map(fold).collect())
    }
}

impl Fingerprint {
    pub(super) fn of(text: &Folded, salt: [u8; 16]) -> Self {
        let bytes = text.0.as_bytes();
        let base = base_of(salt);
        let rolled = bytes.iter().fold(0, |hash, byte| roll_in(hash, *byte, base));
        Self {
            length: bytes.len(),
            salt,
            filter: filter_of(rolled),
            digest: digest_of(salt, bytes),
        }
    }

    /// The places where `text` has the fingerprinted text. They do not overlap.
    pub(super) fn find_in(&self, text: &Folded) -> Vec<Range<usize>> {
        let bytes = text.0.as_bytes();
        let base = base_of(self.salt);
        let weight_of_oldest = base.wrapping_pow(self.length as u32);
        let mut places: Vec<Range<usize>> = Vec::new();
        let mut hash = 0;
        for (index, byte) in bytes.iter().enumerate() {
            hash = roll_in(hash, *byte, base);
            let Some(start) = (index + 1).checked_sub(self.length) else { continue };
            let place = start..index + 1;
            if filter_of(hash) == self.filter
                && places.last().is_none_or(|last| last.end <= start)
                && text.0.get(place.clone()).is_some_and(|part| self.is_of(part))
            {
                places.push(place);
            }
            hash = hash.wrapping_sub(u64::from(bytes[start]).wrapping_mul(weight_of_oldest));
        }
        places
    }

    pub(super) fn matches(&self, text: &Folded) -> bool {
        self.is_of(&text.0)
    }

    fn is_of(&self, folded: &str) -> bool {
        digest_of(self.salt, folded.as_bytes()) == self.digest
    }
}

fn base_of(salt: [u8; 16]) -> u64 {
    u128::from_be_bytes(salt) as u64 | 1
}

fn roll_in(hash: u64, byte: u8, base: u64) -> u64 {
    hash.wrapping_add(byte.into()).wrapping_mul(base)
}

fn filter_of(hash: u64) -> u16 {
    (hash >> 48) as u16
}

fn digest_of(salt: [u8; 16], bytes: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(salt).chain_update(bytes).finalize().into()
}
