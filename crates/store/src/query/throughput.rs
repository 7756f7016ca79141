//! How many tickets came and went, week by week.

use dostuff_model::{Project, Time};
use serde::Serialize;
use ts_rs::TS;

use crate::{Reader, Result};

const WEEKS: i64 = 12;
const WEEK_MILLIS: i64 = 7 * 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Week {
    pub from: Time,
    pub created: u32,
    pub completed: u32,
}

impl Reader<'_> {
    /// The twelve spans of seven days that end at `now`, oldest first. The trash does not count.
    pub fn throughput(&self, project: Option<&str>, now: Time) -> Result<Vec<Week>> {
        let projects = self.projects()?;
        let key = project
            .map(|name| self.project_key(&Project::find(&projects, name)?.guid))
            .transpose()?;
        let count = |index: &str, column: &str, from: Time| -> Result<u32> {
            let sql = format!(
                "SELECT count(*) FROM tickets INDEXED BY tickets_{index}
                 WHERE shelf IN (0, 1) AND {column} > ?1 AND {column} <= ?1 + {WEEK_MILLIS} AND project = coalesce(?2, project)"
            );
            Ok(self.first(&sql, (from.millis(), key))?.unwrap_or_default())
        };
        let week = |back: i64| {
            let from = now.plus_millis(-back * WEEK_MILLIS);
            Ok(Week {
                from,
                created: count("by_creation", "created", from)?,
                completed: count("resolved", "resolved", from)?,
            })
        };
        (1..=WEEKS).rev().map(week).collect()
    }
}
