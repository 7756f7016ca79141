//! An answer of any size, in little memory.
//!
//! It is written whole before it is sent, so that a slow client holds no transaction open.

use std::io::{self, BufWriter, Read, Seek};

use axum::body::Body;
use futures_util::stream;
use tempfile::SpooledTempFile;

const PIECE: usize = 256 << 10;

pub(crate) type Spool = BufWriter<SpooledTempFile>;

pub(crate) fn open() -> Spool {
    BufWriter::with_capacity(PIECE, SpooledTempFile::new(4 * PIECE))
}

pub(crate) fn body(spool: Spool) -> io::Result<Body> {
    let mut whole = spool.into_inner()?;
    whole.rewind()?;
    // What was just written is in the system's cache, so reading it does not block.
    let pieces = std::iter::from_fn(move || {
        let mut piece = Vec::with_capacity(PIECE);
        let read = whole.by_ref().take(PIECE as u64).read_to_end(&mut piece);
        read.map(|size| (size > 0).then_some(piece)).transpose()
    });
    Ok(Body::from_stream(stream::iter(pieces)))
}
