//! The whole board as JSON, for the CLI and the web board alike.

use std::io::{self, Write};

use dostuff_store::{Error, Query, Reader, Result, Shelf, Sort, now};

/// Gives the number of tickets outside the trash, or why `out` would not take them.
pub fn export(board: &Reader, out: &mut dyn Write) -> Result<io::Result<usize>> {
    let shelf = |shelf| board.details(&Query { shelf, sort: Sort::Newest, ..Query::default() });
    let (live, archived, mut trash) =
        (shelf(Shelf::Board)?, shelf(Shelf::Archive)?, shelf(Shelf::Trash)?);
    let count = live.len() + archived.len();
    match dostuff_formats::dostuff::write(
        out,
        now(),
        &board.projects()?,
        &mut live.chain(archived),
        &mut trash,
    ) {
        Err(Error::Io(error)) => Ok(Err(error)),
        written => written.map(|()| out.flush().map(|()| count)),
    }
}
