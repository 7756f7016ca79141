//! The console, on Windows.

use std::fs::File;
use std::io;

/// The console itself, so that a pipe cannot answer.
pub fn keyboard() -> io::Result<File> {
    File::open("CONIN$")
}

pub fn can_answer() -> bool {
    keyboard().is_ok()
}

/// Each console has a window of its own, shown or not. Its handle may be used again after a
/// restart, so a yes lasts only for the day.
#[expect(unsafe_code)]
pub fn session_id() -> Option<String> {
    // SAFETY: this is the signature in kernel32, and the function has no preconditions.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetConsoleWindow() -> isize;
    }
    let window = GetConsoleWindow();
    (window != 0).then(|| format!("{window} {}", jiff::Zoned::now().date()))
}
