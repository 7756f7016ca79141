use dostuff_store::{Query, Sort};

use crate::app::App;
use crate::error::{Error, Result};
use crate::filters::{self, Filters};

/// Find tickets by any part of their id, title, description, tags or notes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff search login timeout --all")]
pub struct Args {
    /// A ticket must contain every one
    #[arg(required = true)]
    words: Vec<String>,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(app: &App, args: Args) -> Result {
    let text = args.words.join(" ");
    if text.trim().is_empty() {
        return Err(Error::usage(
            "there is nothing to search for",
            "give a word, or use `dostuff list`",
        ));
    }
    filters::print(app, &Query { text, ..args.filters.query(Sort::Relevance) })
}
