use dostuff_server::registry;

use crate::app::App;
use crate::error::Result;
use crate::output::{self, Out};
use crate::serving::{self, Plan, SyncFlag};

/// Open the board in your browser, signed in
///
/// It joins the server that this workspace has, or else serves until you press Ctrl+C.
#[derive(clap::Args, Default)]
#[command(after_help = "Example:\n  dostuff open --port 4711")]
pub struct Args {
    /// The port to serve on; a busy one gives way to a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    sync: SyncFlag,
}

pub fn run(app: &App, args: Args) -> Result {
    app.ask_about_storage()?;
    // Any other failure to find the board comes before the question.
    app.workspace()?;
    let is_person = app.authorize(&[])?.is_person();
    let mut board = app.open(app.workspace()?)?;
    let workspace = board.workspace().clone();
    let path = workspace.as_reported(&board.settings()?).root;
    let show = |port| -> Result {
        // An agent may open the board for its user, but must not see the link that signs in.
        let url = if is_person {
            serving::sign_in_link(&workspace, port)?
        } else {
            serving::address(port)
        };
        let mut out = Out::new();
        if app.globals.json {
            let path = path.to_string_lossy();
            out.json(&serde_json::json!({ "url": url, "port": port, "workspace": path }))?;
        } else {
            out.line(format_args!("Board  {url}\nMCP    {}mcp", serving::address(port)))?;
            out.finish()?;
        }
        if args.no_browser { Ok(()) } else { serving::open_browser(&workspace, port) }
    };
    let plan =
        Plan { port: args.port, takeover: true, no_sync: args.sync.no_sync, ..Plan::default() };
    match registry::entries().iter().rfind(|entry| entry.serves(&path) && entry.answers()) {
        Some(running) => show(running.port),
        None => serving::serve(board, plan, |port, _| {
            show(port).map(|()| output::aside("Press Ctrl+C to stop."))
        }),
    }
}
