use std::io::Write;
use std::path::PathBuf;

use dostuff_model::limits;
use dostuff_store::NewFile;

use crate::app::App;
use crate::error::{Error, Result};
use crate::input;
use crate::output::{self, counted};

/// Attach files to a ticket, or read one back
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff attach 42 crash.png trace.log\n  dostuff attach 42 --get crash.png > crash.png"
)]
pub struct Args {
    /// The ticket
    #[arg(value_name = "ID")]
    ticket: String,
    /// Up to 25 MiB each
    #[arg(required_unless_present = "get", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Write the attachment with this name or id to stdout
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    get: Option<String>,
}

pub fn run(app: &App, args: Args) -> Result {
    let mut board = app.board()?;
    if let Some(wanted) = &args.get {
        if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            return Err(Error::usage(
                "a file's bytes could upset the terminal",
                "send them to a file with >, or to a pipe",
            ));
        }
        return Ok(std::io::stdout()
            .write_all(&board.read(|board| board.attachment(&args.ticket, wanted))?.1)?);
    }
    let read = |path: &PathBuf| {
        Ok(NewFile::new(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            input::bytes(path, limits::ATTACHMENT_BYTES)?,
        ))
    };
    let files = args.files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let applied =
        app.write(&mut board, |board, caller| board.attach(caller, &args.ticket, &files))?;
    if applied.command.is_none() && !app.globals.json {
        output::aside("The ticket had these files already. Any that were damaged are mended.");
    }
    app.report(&mut board, &applied, |card| {
        format!("Attached {} to {}", counted(files.len(), "file"), card.id)
    })
}
