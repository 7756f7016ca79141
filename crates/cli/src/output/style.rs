//! The terminal's own sixteen colours, so that they suit its theme.

use anstyle::{AnsiColor, Style};
use dostuff_model::{Priority, Status};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_status(status: Status) -> Style {
    match status {
        Status::Thinking => PLAIN,
        Status::Planned => AnsiColor::Blue.on_default(),
        Status::Working => WARN,
        Status::Verification => AnsiColor::Magenta.on_default(),
        Status::Complete => GOOD,
        Status::Closed => DIM,
    }
}

pub fn of_priority(priority: Priority) -> Style {
    match priority {
        Priority::Critical => BAD.bold(),
        Priority::High => WARN,
        Priority::Regular => PLAIN,
        Priority::Low | Priority::None => DIM,
    }
}
