use dostuff_store::{Setting, Settings, Source};
use serde_json::{Value, json};

use crate::app::App;
use crate::error::Result;
use crate::fields::named;
use crate::output::style::{DIM, PLAIN, STRONG};
use crate::output::{self, Cell, Out};
use crate::{input, terminal};

/// Show or change the board's settings
///
/// A DOSTUFF_* variable wins over .vscode/settings.json, which wins over what is set here.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dostuff config\n  dostuff config set activeLaneCap 10")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List every setting, and where its value is from
    #[command(after_help = "Example:\n  dostuff config list --json")]
    List,
    /// Print one setting's value
    #[command(after_help = "Example:\n  dostuff config get activeLaneCap")]
    Get {
        /// The setting
        #[arg(value_parser = named::<Setting>)]
        key: Setting,
    },
    /// Store a value in the board
    #[command(after_help = "Example:\n  dostuff config set mcp.instructions - < rules.md")]
    Set {
        /// The setting
        #[arg(value_parser = named::<Setting>)]
        key: Setting,
        /// Its value; - reads stdin
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Remove the board's value
    #[command(after_help = "Example:\n  dostuff config unset activeLaneCap")]
    Unset {
        /// The setting
        #[arg(value_parser = named::<Setting>)]
        key: Setting,
    },
}

pub fn run(app: &App, args: Args) -> Result {
    let mut board = app.board()?;
    let (setting, change) = match args.action {
        None | Some(Action::List) => return list(app, &board.settings()?),
        Some(Action::Get { key }) => (key, None),
        Some(Action::Set { key, value }) => {
            (key, Some(Some(key.parse(&input::text(Some(value), None)?.unwrap_or_default())?)))
        }
        Some(Action::Unset { key }) => (key, Some(None)),
    };
    if let Some(value) = &change {
        board
            .rehearse(|writer| writer.configure(&app.actor, setting, value.as_ref()))
            .map_err(|error| app.explain(error))?;
        terminal::confirm(&[format!("change the setting {}", setting.key())])?;
        board.write(|writer| writer.configure(&app.actor, setting, value.as_ref()))?;
    }
    let settings = board.settings()?;
    if change.is_some() && !matches!(settings.source(setting), Source::Board | Source::Default) {
        output::warn(&format!("{} overrides the board's value", settings.source(setting)));
    }
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&describe(&settings, setting));
    }
    output::lines(&plain(settings.value(setting))).try_for_each(|line| out.line(line))?;
    out.finish()
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn describe(settings: &Settings, setting: Setting) -> Value {
    json!({
        "key": setting.key(),
        "value": settings.value(setting),
        "source": settings.source(setting).to_string(),
        "variable": setting.variable(),
        "about": setting.about(),
    })
}

fn list(app: &App, settings: &Settings) -> Result {
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let mut out = Out::new();
    if app.globals.json {
        let all: Value = Setting::ALL.iter().map(|each| describe(settings, *each)).collect();
        return out.json(&json!({ "settings": all }));
    }
    let row = |setting: &Setting| {
        let (value, source) = (plain(settings.value(*setting)), settings.source(*setting));
        vec![
            Cell::new(STRONG, setting.key()),
            Cell::new(PLAIN, value),
            Cell::new(DIM, source),
            Cell::new(DIM, setting.about()),
        ]
    };
    output::table(
        &mut out,
        &["KEY", "VALUE", "FROM", "MEANING"],
        &Setting::ALL.iter().map(row).collect::<Vec<_>>(),
        1,
        &[3],
    )?;
    out.finish()
}
