//! Answering asks at the terminal.
//!
//! Invariant: a person's yes is for the reviews that were printed above the question. If any part of
//! one has changed by the time of the write, nothing is decided.
//!
//! Checked by `tests/suite/asks/shown.rs`.

use std::cell::RefCell;

use dostuff_app::{Caller, FullReview, Plan, Transaction};
use dostuff_model::{Answer, Applied, Card, Command, Refusal, Review};
use dostuff_store::{Board, Reader};

use crate::app::App;
use crate::error::Result;
use crate::output;

pub fn give(app: &App, answer: Answer, done: impl Fn(&Card) -> String) -> Result {
    let mut board = app.board()?;
    let tickets = answer.tickets.clone();
    let command = Command::Decide(answer);
    let shown: RefCell<Vec<Review>> = RefCell::default();

    let work = |board: &mut Transaction, caller: &Caller| {
        for review in shown.borrow().iter() {
            check_unchanged(&board.review(&review.detail.ticket.guid)?, review)?;
        }
        // They are read before the answer, and in the same transaction as its plan.
        let reviews = reviews_of(board, &tickets)?;
        Ok((board.apply(caller, &command)?, reviews))
    };
    let show = |board: &mut Board, plan: &Plan<(Applied, Vec<Review>)>| {
        for review in &plan.outcome.1 {
            let full = FullReview::gather_if_needed(review.clone(), board.workspace());
            print(&full);
            shown.borrow_mut().push(full.review);
        }
        Ok(())
    };
    // Git cannot run inside the write, so the commits are compared just before it.
    let check_commits = |board: &mut Board| {
        shown.borrow().iter().try_for_each(|review| {
            let now = FullReview::of(board, review.detail.ticket.guid.as_str())?;
            Ok(check_unchanged(&now.review, review)?)
        })
    };

    let written = app.agree_to_plan(&mut board, show, work).and_then(|agreed| {
        let checked: Result = check_commits(&mut board);
        checked.and_then(|()| app.write_as_agreed(&mut board, agreed, work))
    });
    match written {
        Ok((applied, _)) => app.report(&mut board, &applied, done),
        Err(error) if error.problem.code == "stale" => {
            for review in shown.borrow().iter() {
                let now = FullReview::of(&mut board, review.detail.ticket.guid.as_str())?;
                if now.review.state != review.state && !app.globals.json {
                    output::tell("\nIt has changed, and now reads:\n");
                    print(&now);
                }
            }
            Err(error)
        }
        Err(error) => Err(error),
    }
}

fn reviews_of(board: &Reader, tickets: &[String]) -> dostuff_store::Result<Vec<Review>> {
    let mut reviews: Vec<Review> = Vec::new();
    for reference in dostuff_model::limits::list("the list of tickets", tickets)? {
        let guid = board.resolve(reference)?.guid;
        if reviews.iter().all(|review| review.detail.ticket.guid != guid) {
            reviews.push(board.review(&guid)?);
        }
    }
    Ok(reviews)
}

fn check_unchanged(now: &Review, shown: &Review) -> Result<(), Refusal> {
    now.state.check_is(&shown.state, &now.detail.ticket.id)
}

/// Beside the question, so that it is seen even if standard output goes elsewhere.
fn print(review: &FullReview) {
    output::review(review).iter().for_each(|line| output::tell(line));
    output::tell("");
}
