//! The values of a field in conflict.

use dostuff_model::{Conflict, DeltaField};

use super::events::{difference, field_name};
use super::style::{ACCENT, DIM, paint};
use super::{ago, lines, one_line};

/// Prose is given whole once, and then as the lines that differ.
pub fn conflict(Conflict { field, item, values }: &Conflict) -> Vec<String> {
    let about = item.as_ref().map(|item| format!(" ({item})")).unwrap_or_default();
    let head = format!("Conflict over the {}{about}", field_name(*field));
    let mut said = vec![paint(ACCENT, one_line(&head))];
    let shown = values.first().and_then(|rival| rival.value.as_deref()).unwrap_or_default();
    for (place, rival) in values.iter().enumerate() {
        let mark = if place == 0 { ", shown now" } else { "" };
        let by = one_line(&format!("{}, {}{mark}", rival.by, ago(rival.at)));
        said.push(format!("  {} {}", rival.id, paint(DIM, by)));
        let body = match (field, &rival.value) {
            (DeltaField::Description | DeltaField::VerifyCriteria, Some(text)) if place > 0 => {
                difference(shown, text)
            }
            (_, Some(text)) => lines(text).map(|line| format!("  {line}")).collect(),
            (_, None) => vec![paint(DIM, "  (none)")],
        };
        said.extend(body.iter().map(|line| format!("  {line}")));
    }
    said
}
