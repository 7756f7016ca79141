//! What the sources must be like for a build on another system to work.

use std::collections::HashMap;
use std::path::Path;

/// An import names a module without its extension, and macOS and Windows ignore letter case.
#[test]
fn no_two_modules_of_the_page_differ_only_in_letter_case() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/src");
    let mut seen = HashMap::new();
    for entry in walkdir::WalkDir::new(sources) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "ts" || extension == "tsx") {
            let name = path.with_extension("").to_string_lossy().to_lowercase();
            assert_eq!(seen.insert(name, path.clone()), None, "{}", path.display());
        }
    }
    assert!(seen.len() > 100);
}
