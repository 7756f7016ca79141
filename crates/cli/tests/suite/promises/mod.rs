//! What a release has promised: programs keep working, and what was stored still opens.
//!
//! A snapshot here may gain lines. Losing or changing one breaks somebody's program.

mod interfaces;
mod stored;
