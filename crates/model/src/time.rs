//! A moment, to the millisecond.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use ts_rs::TS;

use crate::Refusal;
use crate::ids::serde_as_text;

/// Always written as `2026-03-02T09:00:00.000Z`, so that times can be compared as strings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct Time(i64);

impl Time {
    /// Clamps to the years 0 to 9999, which is all that the written form holds.
    pub fn from_millis(millis: i64) -> Self {
        Self(millis.clamp(-62_167_219_200_000, Timestamp::MAX.as_millisecond()))
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    pub fn plus_millis(self, millis: i64) -> Self {
        Self::from_millis(self.0.saturating_add(millis))
    }

    /// This time if it is later than `earlier`, or else the first that is.
    pub fn after(self, earlier: Self) -> Self {
        self.max(earlier.plus_millis(1))
    }

    /// When it is this time now, any later time than the one returned comes from a wrong clock.
    pub fn latest_credible(self) -> Self {
        const CLOCK_TOLERANCE_MILLIS: i64 = 60_000;
        self.plus_millis(CLOCK_TOLERANCE_MILLIS)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

impl From<Timestamp> for Time {
    fn from(stamp: Timestamp) -> Self {
        Self::from_millis(stamp.as_millisecond())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.timestamp())
    }
}

impl FromStr for Time {
    type Err = Refusal;

    /// Reads ISO 8601. A date or time without an offset is UTC.
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        text.parse::<Timestamp>()
            .or_else(|_| jiff::tz::Offset::UTC.to_timestamp(text.parse::<jiff::civil::DateTime>()?))
            .map(Self::from)
            .map_err(|_| Refusal::NotATime { text: text.into() })
    }
}

serde_as_text!(Time);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_written_one_way() {
        for text in [
            "2026-03-02T00:00:00Z",
            "2026-03-02",
            "2026-03-02 08:00:00+08:00",
            " 2026-03-02t00:00 ",
        ] {
            assert_eq!(text.parse::<Time>().unwrap().to_string(), "2026-03-02T00:00:00.000Z");
        }
        assert!("03/02/2026".parse::<Time>().is_err());
    }
}
