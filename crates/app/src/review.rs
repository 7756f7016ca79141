//! A review together with the commits behind it, which come from git.

use dostuff_config::Workspace;
use dostuff_git::Evidence;
use dostuff_model::{Command, Problem, Review, ReviewState, limits};
use dostuff_store::{Board, Result};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FullReview {
    #[serde(flatten)]
    pub review: Review,
    pub commits: Vec<Evidence>,
    /// Why the commits are missing, if git failed. A person can still decide.
    pub commits_problem: Option<Problem>,
}

impl FullReview {
    /// This runs git, so call it with no transaction open.
    pub fn gather(mut review: Review, workspace: &Workspace) -> Self {
        let git = workspace.git().map_err(|error| error.problem());
        let gathered = git.and_then(|git| Evidence::gather(git.as_ref(), &review.detail.ticket));
        let commits_problem = gathered.as_ref().err().cloned();
        let commits = gathered.unwrap_or_default();
        review.state.repository = review.is_of_work().then(|| ReviewState::hash(&json!(commits)));
        Self { review, commits, commits_problem }
    }

    /// Like `gather`, but it runs no git for a review that does not show commits.
    pub fn gather_if_needed(review: Review, workspace: &Workspace) -> Self {
        if review.is_of_work() {
            return Self::gather(review, workspace);
        }
        Self { review, commits: Vec::new(), commits_problem: None }
    }

    pub fn of(board: &mut Board, ticket: &str) -> Result<Self> {
        let review = board.read(|board| board.review(&board.resolve(ticket)?.guid))?;
        Ok(Self::gather_if_needed(review, board.workspace()))
    }
}

/// Refuses a command whose review showed other commits than git has now. Call it just before the write,
/// which checks the board's own part of the review again, since git cannot run inside it.
pub fn check_commits_shown(board: &mut Board, command: &Command) -> Result<()> {
    let Some((shown, tickets)) = command.shown().filter(|(shown, _)| shown.repository.is_some())
    else {
        return Ok(());
    };
    for ticket in limits::list("the list of tickets", tickets)? {
        let Review { state, detail, .. } = FullReview::of(board, ticket)?.review;
        state.check_is(shown, &detail.ticket.id)?;
    }
    Ok(())
}
