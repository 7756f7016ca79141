//! How sync stands, as any process can tell from the board.

use dostuff_model::{Face, Guid, Time};
use dostuff_store::{NewNumber, Reader, Setting, Writer, now};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::log::Progress;
use crate::{Report, Result, SetAside};

const LISTED: u32 = 1_000;
const DAY_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// How the latest cycles went.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Last {
    pub tried_at: Option<Time>,
    pub synced_at: Option<Time>,
    /// In a row.
    pub failures: u32,
    pub error: Option<Trouble>,
    pub bridged: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Trouble {
    pub code: String,
    pub message: String,
    pub hint: Option<String>,
}

impl Last {
    const KEY: &str = "last";

    pub(crate) fn load(board: &Reader) -> dostuff_store::Result<Self> {
        board.memo(Self::KEY)
    }

    pub(crate) fn record(
        board: &mut Writer,
        outcome: &Result<Report>,
    ) -> dostuff_store::Result<()> {
        let last = Self::load(board)?.after(outcome);
        board.set_memo(Self::KEY, &last)
    }

    pub fn after(self, outcome: &Result<Report>) -> Self {
        let tried_at = Some(now());
        match outcome {
            Ok(report) => Self {
                tried_at,
                synced_at: tried_at,
                bridged: report.bridged.is_some(),
                warnings: report.warnings.clone(),
                ..Self::default()
            },
            Err(error) => {
                let problem = error.problem(Face::Web);
                let error = Trouble {
                    code: problem.code.into(),
                    message: problem.message,
                    hint: problem.hint,
                };
                Self {
                    tried_at,
                    failures: self.failures.saturating_add(1),
                    error: Some(error),
                    ..self
                }
            }
        }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// The setting: servers sync by themselves.
    pub enabled: bool,
    pub in_repository: bool,
    pub remote: String,
    #[serde(flatten)]
    pub last: Last,
    /// The first 1,000 tickets and projects with changes to push. Empty until sync is on or was run.
    pub unpushed: Vec<Guid>,
    pub set_aside: Vec<SetAside>,
    /// In the last 24 hours, latest first.
    pub renumbered: Vec<NewNumber>,
}

impl SyncStatus {
    pub fn of(board: &Reader) -> dostuff_store::Result<Self> {
        let (settings, last) = (board.settings()?, Last::load(board)?);
        let enabled = settings.flag(Setting::SyncEnabled);
        let in_use = enabled || last.tried_at.is_some();
        Ok(Self {
            enabled,
            in_repository: board.workspace.git_dir.is_some(),
            remote: settings.text(Setting::SyncRemote).into(),
            last,
            unpushed: if in_use { board.unsent(i64::MAX, Some(LISTED))? } else { Vec::new() },
            set_aside: Progress::load(board)?.set_aside,
            renumbered: board.renumbered(now().plus_millis(-DAY_MILLIS))?,
        })
    }
}

/// Sync is on, and has something to push.
pub fn has_unpushed(board: &Reader) -> dostuff_store::Result<bool> {
    Ok(board.settings()?.flag(Setting::SyncEnabled) && !board.unsent(i64::MAX, Some(1))?.is_empty())
}
