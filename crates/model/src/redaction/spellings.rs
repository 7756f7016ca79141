//! The forms in which one secret gets pasted.

use crate::limits;
use crate::secrets::{is_base64, is_line_of_a_key};

/// Each spelling is searched for in every later write. This is enough for the largest keys in use.
const MOST_LINES: usize = 200;

/// Some writers of JSON escape these characters too.
const OPTIONAL_ESCAPES: [(char, &str); 3] = [('/', "\\/"), ('+', "\\u002b"), ('=', "\\u003d")];

/// The spellings besides `text` itself: with other line ends, and escaped as in JSON. Each line of a
/// key's base64 is one too, so that the key goes however it is indented or quoted. Other lines are not,
/// since they may be ordinary text elsewhere.
pub(super) fn others_of(text: &str) -> Vec<String> {
    let with_lf = text.replace("\r\n", "\n");
    let quoted = serde_json::Value::from(with_lf.as_str()).to_string();
    let escaped = quoted[1..quoted.len() - 1].to_owned();
    let mut in_json = vec![escaped];

    let lines: Vec<&str> = text.lines().flat_map(|line| line.split("\\n")).map(str::trim).collect();
    let is_full = |index: usize| is_line_of_a_key(lines[index].as_bytes());
    let is_last =
        |index: usize| index > 0 && is_full(index - 1) && lines[index].bytes().all(is_base64);
    let of_a_key = (0..lines.len()).filter(|index| is_full(*index) || is_last(*index));
    in_json.extend(of_a_key.take(MOST_LINES).map(|index| lines[index].to_owned()));

    let mut spellings = vec![with_lf.replace('\n', "\r\n"), with_lf];
    for (character, escape) in OPTIONAL_ESCAPES {
        spellings.extend(in_json.iter().map(|spelling| spelling.replace(character, escape)));
    }
    spellings.extend(in_json);

    let lengths = limits::ERASED_CHARS_AT_LEAST..=limits::ERASED_BYTES;
    spellings.retain(|spelling| spelling != text && lengths.contains(&spelling.len()));
    spellings.sort();
    spellings.dedup();
    spellings
}
