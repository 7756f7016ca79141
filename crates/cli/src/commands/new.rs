use dostuff_model::{Command, LinkTo, Patch, Relation, Status};

use crate::app::App;
use crate::error::Result;
use crate::fields::{Fields, some};
use crate::input;

/// File a ticket
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dostuff new \"Fix login\" --type bug --tag auth --task \"Add a test\"
  dostuff new \"Plan the release\" --description - < plan.md")]
pub struct Args {
    /// A few words that say what it is
    title: String,
    #[command(flatten)]
    fields: Fields,
    /// Make it a sub-ticket of this one
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// Write the description in $EDITOR
    #[arg(long, short)]
    editor: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    let parent = args.parent.map(|target| LinkTo { relation: Relation::ChildOf, target });
    let patch = Patch {
        title: Some(args.title),
        add_links: some(parent.into_iter().collect()),
        ..args.fields.for_new_ticket()?
    };
    if !patch.status.is_some_and(Status::is_finished) {
        app.ask_about_storage()?;
    }
    let file = |patch| {
        app.apply(&Command::Create { patch }, |card| {
            format!("Filed {} in {}", card.id, card.status)
        })
    };
    if !args.editor {
        return file(patch);
    }
    input::edit(&patch.description.clone().unwrap_or_default(), |text| {
        file(Patch { description: Some(text), ..patch })
    })
}
