use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use dostuff_store::Board;

use crate::app::App;
use crate::error::{Error, Result};
use crate::output::{self, Out, counted};

/// Write every ticket as JSON that dostuff and DoStuff can import
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff export tickets.json\n  dostuff export | jq '.issues | length'"
)]
pub struct Args {
    /// The file to write; without it, stdout
    path: Option<PathBuf>,
    #[arg(long, short, hide = true, conflicts_with = "path")]
    output: Option<PathBuf>,
}

/// Keeps the controls that JSON allows in a string from a terminal.
struct Escaped<W>(W);

impl<W: Write> Write for Escaped<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        self.0
            .write_all(output::escape_json(&String::from_utf8_lossy(json)).as_bytes())
            .map(|()| json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn run(app: &App, args: Args) -> Result {
    let mut board = app.board()?;
    let Some(path) = args.path.or(args.output).filter(|path| path != Path::new("-")) else {
        return Ok(write(&mut board, io::stdout().lock())?.map(drop)?);
    };
    let failed = |error| Error::file("write", &path, &error);
    let target = path.canonicalize().or_else(|_| std::path::absolute(&path)).map_err(failed)?;
    if board
        .workspace()
        .storage
        .canonicalize()
        .is_ok_and(|storage| target.starts_with(storage) && target.exists())
    {
        return Err(Error::new(
            "invalid",
            format!("{} is one of the board's own files", path.display()),
            "export to another path",
        ));
    }
    let count = if path.exists() && !path.is_file() {
        write(&mut board, File::create(&path).map_err(failed)?)?.map_err(failed)?
    } else {
        // An earlier export stays whole until this one is.
        let mut scratch = tempfile::Builder::new()
            .make_in(target.with_file_name(""), |path| File::create_new(path))
            .map_err(failed)?;
        let count = write(&mut board, scratch.as_file_mut())?.map_err(failed)?;
        scratch
            .as_file()
            .sync_all()
            .and_then(|()| Ok(scratch.persist(&target)?))
            .map_err(failed)?;
        count
    };
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&serde_json::json!({ "count": count, "path": path.to_string_lossy() }));
    }
    out.line(format_args!("Exported {} to {}", counted(count, "ticket"), path.display()))?;
    out.finish()
}

/// Gives the number of tickets outside the trash, or else how `out` failed.
fn write(board: &mut Board, out: impl Write) -> Result<io::Result<usize>> {
    let mut out = Escaped(BufWriter::with_capacity(1 << 16, out));
    Ok(board.read(|board| dostuff_server::export(board, &mut out))?)
}
