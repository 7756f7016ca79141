//! The board as one document, to read or to paste.

use std::io::{self, Write};

use dostuff_model::{Detail, Priority};

/// A line of plain text, which must not turn into markup.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        escaped.extend("\\`*_[]<>#|~&!".contains(c).then_some('\\'));
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// Markdown that a user wrote. In a quote, its headings and open fences end with it; its HTML is text.
fn quoted(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{heading}\n")?;
    let mut safe = String::new();
    let mut written = 0;
    for (event, range) in pulldown_cmark::Parser::new(text).into_offset_iter() {
        if matches!(event, pulldown_cmark::Event::Html(_) | pulldown_cmark::Event::InlineHtml(_))
            && range.start >= written
        {
            safe += &text[written..range.start];
            safe += &text[range.clone()].replace('<', "&lt;");
            written = range.end;
        }
    }
    safe += &text[written..];
    crate::text::with_lf(&safe)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", format!("> {line}").trim_end()))
}

/// `details` come lane by lane.
pub fn write<E: From<io::Error>>(
    out: &mut dyn Write,
    name: &str,
    details: &mut dyn Iterator<Item = Result<Detail, E>>,
) -> Result<(), E> {
    writeln!(out, "# {}", plain(name))?;
    let mut lane = None;
    for detail in details {
        let detail = detail?;
        if lane.replace(detail.ticket.status) != lane {
            writeln!(out, "\n## {}", detail.ticket.status)?;
        }
        ticket(out, &detail)?;
    }
    Ok(())
}

fn ticket(out: &mut dyn Write, Detail { ticket: t, links, .. }: &Detail) -> io::Result<()> {
    writeln!(out, "\n### {} {}\n", t.id, plain(&t.title))?;
    let links: Vec<_> =
        links.iter().map(|link| format!("{} {}", link.relation, link.card.id)).collect();
    let files: Vec<_> = t.attachments.iter().map(|file| file.name.as_str()).collect();
    let commits: Vec<_> = t.commits.iter().map(|commit| format!("{:.7}", commit.sha)).collect();
    for (name, value) in [
        ("Type", Some(t.kind.to_string())),
        ("Priority", (t.priority != Priority::None).then(|| t.priority.to_string())),
        (
            "Blocked",
            t.blocked
                .as_deref()
                .map(|reason| if reason.is_empty() { "yes" } else { reason }.into()),
        ),
        ("Archived", t.archived.then(|| "yes".into())),
        ("Tags", Some(t.tags.join(", "))),
        ("Links", Some(links.join(", "))),
        ("Attachments", Some(files.join(", "))),
        ("Commits", Some(commits.join(", "))),
    ] {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            writeln!(out, "- {name}: {}", plain(&value))?;
        }
    }
    for (name, value) in t.short_scalars() {
        writeln!(out, "- {name}: {}", plain(&value))?;
    }
    quoted(out, "**Description**", &t.description)?;
    quoted(out, "**Verify criteria**", &t.verify_criteria)?;
    if !t.tasks.is_empty() {
        writeln!(out, "\n**Tasks**\n")?;
    }
    for task in &t.tasks {
        writeln!(out, "- [{}] {}", if task.done { 'x' } else { ' ' }, plain(&task.text))?;
    }
    t.notes.iter().try_for_each(|note| {
        quoted(
            out,
            &format!("**{}**, {:.10}", plain(&note.by.to_string()), note.at.to_string()),
            &note.full_text(),
        )
    })
}
