use dostuff_store::Sort;

use crate::app::App;
use crate::error::Result;
use crate::filters::{self, Filters};

/// List unfinished tickets, nearest to done first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dostuff list --status planned,working --tag auth\n  dostuff list --all --limit 0 --json"
)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

pub fn run(app: &App, args: Args) -> Result {
    filters::print(app, &args.filters.query(Sort::Board))
}
