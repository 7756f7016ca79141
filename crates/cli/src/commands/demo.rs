use crate::app::App;
use crate::error::Result;
use crate::output::{self, Out};
use crate::{sample, serving};

/// Try a sample board, which is thrown away when you stop
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff demo")]
pub struct Args {
    /// The port to serve on; a busy one gives way to a free one
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the sign-in link
    #[arg(long)]
    no_browser: bool,
}

pub fn run(app: &App, args: Args) -> Result {
    let scratch = tempfile::Builder::new().prefix("dostuff-demo-").tempdir()?;
    let root = scratch.path().join("pantry");
    std::fs::create_dir(&root)?;
    let board = sample::board(&root)?;
    let workspace = board.workspace().clone();
    let server = serving::server(board, crate::listener::near(args.port)?, &Default::default())?;
    let port = server.port()?;
    server.run(|| {
        let (url, mut out) = (serving::sign_in_link(&workspace, port)?, Out::new());
        if app.globals.json {
            let root = root.to_string_lossy();
            out.json(&serde_json::json!({ "url": url, "port": port, "workspace": root }))?;
        } else {
            out.line(url)?;
            out.finish()?;
        }
        output::aside(&format!(
            "A sample board. Try `dostuff -C {} list`. Ctrl+C throws it away.",
            root.display()
        ));
        if args.no_browser { Ok(()) } else { serving::open_browser(&workspace, port) }
    })
}
