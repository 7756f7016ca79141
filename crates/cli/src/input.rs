//! Long text: from an argument, standard input, a file or the user's editor.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use dostuff_model::limits;

use crate::error::{Error, Result};
use crate::output::{self, style};

/// The bytes of a file, or of standard input for `-`. Past `limit` it stops and refuses.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| Error::file("read", path, &error);
    let (name, source): (_, Box<dyn Read>) = if path == Path::new("-") {
        ("standard input".into(), Box::new(io::stdin()))
    } else {
        let file = File::open(path).map_err(failed)?;
        limits::check(
            &path.to_string_lossy(),
            file.metadata().map_err(failed)?.len(),
            limit,
            "bytes",
        )?;
        (path.to_string_lossy(), Box::new(file))
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    limits::check(&name, bytes.len() as u64, limit, "bytes")?;
    Ok(bytes)
}

/// Without the line break that ends a file.
pub fn text_file(path: &Path) -> Result<String> {
    let bytes = bytes(path, 2 * limits::TEXT_BYTES as u64 + 2)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.trim_end_matches(['\r', '\n']).into()),
        _ => Err(Error::new(
            "invalid",
            format!("{} is not UTF-8 text", path.display()),
            "save it as UTF-8",
        )),
    }
}

/// An argument is stored as it was given, unless it is `-`.
pub fn text(argument: Option<String>, file: Option<PathBuf>) -> Result<Option<String>> {
    match (argument, file) {
        (_, Some(path)) => text_file(&path).map(Some),
        (Some(text), _) if text == "-" => text_file(Path::new("-")).map(Some),
        (Some(text), _) if text.contains("\\n") && !text.contains('\n') => {
            let hint = "\\n is stored as typed. For several lines, pass - and use stdin, or name a file (see --help)";
            output::label(style::ACCENT, "hint", hint);
            Ok(Some(text))
        }
        (text, None) => Ok(text),
    }
}

/// Like `text`, for what takes the place of stored text. An empty pipe or file is refused, since it
/// is what a failed command leaves.
pub fn replacement(argument: Option<String>, file: Option<PathBuf>) -> Result<Option<String>> {
    let source = match &file {
        Some(path) if path != Path::new("-") => path.display().to_string(),
        None if argument.as_deref() != Some("-") => return text(argument, None),
        _ => "standard input".into(),
    };
    text(argument, file)?.map(|text| not_empty(text, &source)).transpose()
}

pub fn not_empty(text: String, source: &str) -> Result<String> {
    if text.trim().is_empty() {
        let hint = "nothing was changed. To clear the text, pass \"\" as its value";
        return Err(Error::new("invalid", format!("{source} is empty"), hint));
    }
    Ok(text)
}

pub fn can_edit() -> bool {
    io::stdin().is_terminal()
}

/// Lets the user edit `start`, then hands the result to `save`. If that fails, the text is kept.
pub fn edit(start: &str, save: impl FnOnce(String) -> Result) -> Result {
    let set = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
    let editor = set("VISUAL")
        .or_else(|| set("EDITOR"))
        .unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    let failed = |cause: String| {
        Error::new(
            "editor",
            format!("the editor {editor:?} {cause}"),
            "set $EDITOR, or pass the text itself",
        )
    };
    // On Windows a backslash is part of a path, and `code` is really `code.cmd`.
    let words =
        shlex::split(&if cfg!(windows) { editor.replace('\\', "/") } else { editor.clone() })
            .unwrap_or_default();
    let (program, args) = words.split_first().ok_or_else(|| failed("is not a command".into()))?;

    let draft =
        tempfile::Builder::new().prefix("dostuff-").suffix(".md").tempfile()?.into_temp_path();
    fs::write(&draft, start)?;
    let status = Command::new(which::which(program).unwrap_or_else(|_| program.into()))
        .args(args)
        .arg(&draft)
        .status()
        .map_err(|error| failed(format!("did not start: {error}")))?;
    let outcome = if status.success() {
        text_file(&draft).and_then(save)
    } else {
        Err(failed(format!("ended with {status}")))
    };
    if outcome.is_err()
        && fs::read(&draft).is_ok_and(|bytes| bytes != start.as_bytes())
        && let Ok(path) = draft.keep()
    {
        output::warn(&format!("your text is kept in {}", path.display()));
    }
    outcome
}
