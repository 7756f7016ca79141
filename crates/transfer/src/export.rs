//! The whole board as one file.

use std::io::{self, Write};

use dostuff_formats::{archive, dostuff, markdown, table};
use dostuff_model::Refusal;
use dostuff_store::{Error, Query, Reader, Result, Shelf, Sort, now};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Json,
    Csv,
    Markdown,
    Archive,
}

/// Each with its name, a file's extension and its media type.
const FORMATS: [(Format, &str, &str, &str); 4] = [
    (Format::Json, "json", "json", "application/json"),
    (Format::Csv, "csv", "csv", "text/csv; charset=utf-8"),
    (Format::Markdown, "markdown", "md", "text/markdown; charset=utf-8"),
    (Format::Archive, "archive", "zip", "application/zip"),
];

impl Format {
    pub fn extension(self) -> &'static str {
        FORMATS[self as usize].2
    }

    pub fn media_type(self) -> &'static str {
        FORMATS[self as usize].3
    }
}

impl std::str::FromStr for Format {
    type Err = Refusal;

    /// By name or extension.
    fn from_str(word: &str) -> Result<Self, Refusal> {
        let found = FORMATS
            .iter()
            .find(|(_, name, end, _)| [name, end].iter().any(|is| is.eq_ignore_ascii_case(word)));
        found.map(|(format, ..)| *format).ok_or_else(|| {
            Refusal::invalid(
                format!("{word:?} is not a format"),
                "use json, csv, markdown or archive",
            )
        })
    }
}

/// Gives the number of tickets outside the trash, or why `out` would not take them.
pub fn export(board: &Reader, format: Format, out: &mut dyn Write) -> Result<io::Result<usize>> {
    let sort = match format {
        Format::Json | Format::Archive => Sort::Newest,
        Format::Csv => Sort::Number,
        Format::Markdown => Sort::default(),
    };
    let shelf = |shelf| board.details(&Query { shelf, sort, ..Query::default() });
    let (live, archived) = (shelf(Shelf::Board)?, shelf(Shelf::Archive)?);
    let count = live.len() + archived.len();
    let tickets = &mut live.chain(archived);
    let written = match format {
        Format::Json => {
            dostuff::write(out, now(), &board.projects()?, tickets, &mut shelf(Shelf::Trash)?)
        }
        Format::Csv => table::write(out, tickets),
        Format::Markdown => markdown::write(out, &board.workspace.name(), tickets),
        Format::Archive => back_up(board, out),
    };
    match written {
        Err(Error::Io(error)) => Ok(Err(error)),
        written => written.map(|()| out.flush().map(|()| count)),
    }
}

fn back_up(board: &Reader, out: &mut dyn Write) -> Result<()> {
    let mut archive = archive::Writer::new(out)?;
    let all = [0, board.mark()?];
    board.replay(all, |run| Ok(archive.add_log(&run)?))?;
    for hash in board.files(all)? {
        if let Some(bytes) = board.workspace.blob(&hash)? {
            archive.add_file(&bytes)?;
        }
    }
    Ok(archive.finish()?)
}
