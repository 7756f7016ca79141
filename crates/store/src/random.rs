//! Unguessable numbers, from the operating system.

use std::io;

use crate::Result;

pub fn random() -> Result<u128> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(u128::from_be_bytes(bytes))
}

pub fn random_hex() -> Result<String> {
    Ok(format!("{:032x}", random()?))
}
