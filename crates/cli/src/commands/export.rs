use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use dostuff_app::{Exported, Format};
use dostuff_store::Board;

use crate::app::App;
use crate::error::{Error, Result};
use crate::output::{self, Out, counted};

/// Write the board as JSON, CSV, Markdown or a whole backup
///
/// dostuff and DoStuff can import the JSON. Only an archive has the log and attachments' bytes.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff export tickets.csv\n  dostuff export --format archive backup.zip\n  dostuff export | jq '.issues | length'"
)]
pub struct Args {
    /// The file to write; without it, stdout
    path: Option<PathBuf>,
    /// json, csv, markdown or archive [default: by the file's extension, or else json]
    #[arg(long)]
    format: Option<Format>,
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
    let Some(path) = args.path.filter(|path| path != Path::new("-")) else {
        return to_stdout(&mut board, args.format.unwrap_or_default());
    };
    let format =
        args.format.or_else(|| path.extension()?.to_str()?.parse().ok()).unwrap_or_default();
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
    let exported = if path.exists() && !path.is_file() {
        write(&mut board, format, File::create(&path).map_err(failed)?)?.map_err(failed)?
    } else {
        // An earlier export stays whole until this one is.
        let mut scratch = tempfile::Builder::new()
            .make_in(target.with_file_name(""), |path| File::create_new(path))
            .map_err(failed)?;
        let exported = write(&mut board, format, scratch.as_file_mut())?.map_err(failed)?;
        if target.exists() {
            exported.check_whole()?;
        }
        scratch
            .as_file()
            .sync_all()
            .and_then(|()| Ok(scratch.persist(&target)?))
            .map_err(failed)?;
        exported
    };
    exported.check_whole()?;
    let count = exported.count;
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&serde_json::json!({ "count": count, "path": path.to_string_lossy() }));
    }
    out.line(format_args!("Exported {} to {}", counted(count, "ticket"), path.display()))?;
    out.finish()
}

fn to_stdout(board: &mut Board, format: Format) -> Result {
    let mut out = io::stdout().lock();
    if format == Format::Json || !out.is_terminal() {
        return Ok(write(board, format, out)??.check_whole()?);
    }
    if format == Format::Archive {
        return Err(Error::usage(
            "an archive is not text",
            "name a file: `dostuff export backup.zip`",
        ));
    }
    let mut text = Vec::new();
    write(board, format, &mut text)??;
    Ok(output::lines(&String::from_utf8_lossy(&text))
        .try_for_each(|line| writeln!(out, "{line}"))?)
}

/// The inner error says how `out` failed.
fn write(board: &mut Board, format: Format, out: impl Write) -> Result<io::Result<Exported>> {
    let out = BufWriter::with_capacity(1 << 16, out);
    let out: &mut dyn Write = if format == Format::Json { &mut Escaped(out) } else { &mut { out } };
    Ok(board.read(|board| dostuff_app::export(board, format, out))?)
}
