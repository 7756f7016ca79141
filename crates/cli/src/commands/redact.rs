use dostuff_app::redact::{self, Redacted, ToErase};

use crate::app::App;
use crate::error::{Error, Result};
use crate::input;
use crate::output::{Out, one_line};

/// Erase a secret from the board and all its history
///
/// The text is replaced with a mark wherever it stands, in any letter case, and an attachment that
/// holds it goes whole. The next sync does the same on the remote and in the other clones. It is for
/// a person only, and cannot be undone.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dostuff redact -                        # reads the text from stdin, which keeps it out of your shell's history
  dostuff redact --attachment 42 ci.log")]
pub struct Args {
    /// At least eight characters; - reads stdin
    #[arg(required_unless_present = "attachment", allow_hyphen_values = true)]
    text: Option<String>,
    /// Caught here, since the usual complaint about an extra word would repeat it.
    #[arg(hide = true)]
    more_words: Vec<String>,
    /// Erase this ticket's attachment, by name or id, instead
    #[arg(long, num_args = 2, value_names = ["ID", "FILE"], conflicts_with = "text", action = clap::ArgAction::Set)]
    attachment: Vec<String>,
    /// Say what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    if !args.more_words.is_empty() {
        return Err(Error::usage(
            "the text has several words",
            "put it in quotes, or give it on stdin with `dostuff redact -`",
        ));
    }
    let what = match (<[String; 2]>::try_from(args.attachment), args.text) {
        (Ok([ticket, attachment]), _) => ToErase::Attachment { ticket, attachment },
        (_, Some(text)) if text != "-" => ToErase::Text(text),
        _ => ToErase::Text(input::text_file("-".as_ref())?),
    };
    let mut board = app.board()?;
    let plan = redact::plan(&mut board, &app.presumed_actor(), &what)
        .map_err(|error| app.explain(error))?;
    let redacted = if args.dry_run {
        plan.outcome
    } else {
        let actor = app.authorize(&plan.confirmations)?;
        redact::run(&mut board, &actor, &what, plan.id).map_err(|error| app.explain(error))?
    };

    let mut out = Out::new();
    if app.globals.json {
        return out.json(&redacted);
    }
    summary(&redacted, args.dry_run).iter().try_for_each(|line| out.line(one_line(line)))?;
    out.finish()
}

fn summary(redacted: &Redacted, is_dry_run: bool) -> Vec<String> {
    let Redacted { erased, was_erased_before, is_joined, .. } = redacted;
    let first = match (was_erased_before, is_dry_run) {
        (true, _) => "That has been erased already.".into(),
        (_, true) => format!("This would erase {redacted}."),
        _ => format!("Erased {redacted}."),
    };
    let pushed = if erased.was_pushed {
        "It had been pushed, so anyone who can read the remote may have a copy."
    } else {
        "As far as this clone knows, it had not been pushed."
    };
    let mut lines = vec![first, pushed.into()];
    if is_dry_run {
        return lines;
    }
    if *is_joined {
        lines.push("Run `dostuff sync` to rewrite the remote's history. Other clones erase it when they next sync.".into());
    }
    lines.push("This cannot reach DoStuff's ref, a git host's caches, or exports and backups kept elsewhere.".into());
    lines.push("If it is a key or a password, replace it now.".into());
    lines
}
