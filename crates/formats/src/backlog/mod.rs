//! Backlog.md: a folder of Markdown files with YAML front matter.

mod body;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use dostuff_model::{Problem, Relation, Status, limits};
use serde_json::Value;

use crate::fields::Fields;
use crate::foreign::{self, Record};
use crate::text::{bytes_of, decode, unreadable, with_lf};
use crate::{DateOrder, Options, Place, Reading};

const SHELVES: [&str; 5] = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];
const FILE_BYTES: u64 = 8 << 20;

/// The folder with the tasks: `path`, or the one that a project at `path` uses.
pub(crate) fn locate(path: &Path) -> Option<PathBuf> {
    let named = settings(&path.join("backlog.config.yml")).text("backlog_directory");
    let named = Some(named.as_str()).filter(|name| !name.is_empty());
    let folders = named.into_iter().chain(["backlog", ".backlog", ""]).map(|name| path.join(name));
    folders.into_iter().find(|folder| folder.join("tasks").is_dir())
}

fn settings(path: &Path) -> Fields {
    text_of(path).ok().and_then(|text| yaml(&text).ok()).unwrap_or_default()
}

fn text_of(path: &Path) -> Result<String, Problem> {
    Ok(with_lf(&decode(&bytes_of(path, FILE_BYTES)?)?))
}

/// Backlog.md writes `@name` without quotes, which YAML forbids.
fn yaml(text: &str) -> Result<Fields, String> {
    let options = || serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let parse =
        |text: &str| serde_saphyr::from_str_with_options::<Value>(text, options()).map(Fields::of);
    parse(text).or_else(|error| {
        let quoted: Vec<String> = text.lines().map(quote_names).collect();
        parse(&quoted.join("\n"))
            .map_err(|_| error.to_string().lines().next().unwrap_or_default().into())
    })
}

fn quote_names(line: &str) -> String {
    let Some((head, names)) = line.find('@').map(|at| line.split_at(at)) else {
        return line.into();
    };
    let quote = |name: &str| {
        if name.trim().starts_with('@') {
            Value::from(name.trim()).to_string()
        } else {
            name.into()
        }
    };
    match head.trim_end().chars().next_back() {
        Some(':' | '-') => format!("{head}{}", quote(names)),
        Some('[' | ',') => {
            let names: Vec<_> =
                names.trim_end().trim_end_matches(']').split(',').map(quote).collect();
            format!("{head}{}]", names.join(","))
        }
        _ => line.into(),
    }
}

/// Without letter case and leading zeros.
fn normal(id: &str) -> String {
    let id = id.trim().to_lowercase();
    let (prefix, number) = id.split_at(id.rfind('-').map_or(0, |dash| dash + 1));
    let parts: Vec<_> = number
        .split('.')
        .map(|part| part.parse::<u64>().map_or(part.into(), |n| n.to_string()))
        .collect();
    format!("{prefix}{}", parts.join("."))
}

pub(crate) fn read(folder: &Path, options: Options) -> Result<Reading, Problem> {
    let configs = [folder.join("config.yml"), folder.join("../backlog.config.yml")];
    let prefix = configs
        .iter()
        .map(|path| settings(path).text("task_prefix"))
        .find(|prefix| !prefix.is_empty());
    let prefix = prefix.unwrap_or("task".into());
    let options = Options { dates: options.dates.or(Some(DateOrder::DayFirst)), ..options };
    let (mut reading, mut records, mut size) = (Reading::of("Backlog.md"), Vec::new(), 0);
    for shelf in SHELVES.into_iter().filter(|shelf| folder.join(shelf).is_dir()) {
        let entries = fs::read_dir(folder.join(shelf))
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            entries.map_err(|error| unreadable(&folder.join(shelf), error))?;
        paths.retain(|path| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
                && path.is_file()
        });
        paths.sort();
        for path in paths {
            let file =
                format!("{shelf}/{}", path.file_name().unwrap_or_default().to_string_lossy());
            let place = Place { file: Some(file), line: 1, id: None };
            let text = text_of(&path).map_err(|refusal| refusal.to_string());
            size += text.as_ref().map_or(0, String::len) as u64;
            limits::check("the text of the tasks", size, limits::IMPORT_BYTES, "bytes")?;
            match text.and_then(|text| record(place.clone(), &text, shelf, &prefix, options)) {
                Ok(Some(record)) => records.push(record.compact()),
                Ok(None) => reading.pass_over(place, "it has no front matter"),
                Err(reason) => reading.skip(place, reason),
            }
        }
    }
    // An archived ticket's id may be in use again. The shelves are read in the order that decides.
    let (mut taken, mut guids) = (HashSet::new(), HashSet::new());
    for record in &mut records {
        record.ticket.aliases.retain(|alias| taken.insert(alias.to_lowercase()));
        if record.ticket.aliases.is_empty() {
            record.keep("id", record.place.id.clone());
        }
        if !guids.insert(record.ticket.guid.clone()) {
            record
                .identify("backlog.md", &format!("{} {:?}", record.ticket.guid, record.place.file));
        }
    }
    foreign::gather(records, &mut reading);
    reading.finish("give a Backlog.md folder, which holds tasks/")
}

/// None for a file without front matter.
pub(crate) fn record(
    mut place: Place,
    text: &str,
    shelf: &str,
    prefix: &str,
    options: Options,
) -> Result<Option<Record>, String> {
    let Some(rest) = text.trim_start().strip_prefix("---") else { return Ok(None) };
    let (matter, body) = rest.split_once("\n---").ok_or("its front matter has no end")?;
    let mut fields =
        yaml(matter).map_err(|cause| format!("its front matter is not YAML: {cause}"))?;
    let id = fields.text("id").trim().to_owned();
    if id.is_empty() {
        return Err("it has no id".into());
    }
    place.id = Some(id.clone());
    let mut record = Record::new(place, &fields.text("title"), options);
    let archived = shelf.starts_with("archive");
    record.ticket.archived = archived;
    record.names = vec![format!("{archived} {}", normal(&id))];
    if normal(&id) != id.to_lowercase() {
        record.ticket.aliases.push(normal(&id));
    }

    record.status(&fields.text("status"));
    if shelf.ends_with("drafts") {
        (record.ticket.status, record.ticket.blocked) = (Status::Thinking, None);
    }
    record.priority(&fields.text("priority"));
    record.kind(&fields.text("type"));
    record.ticket.tags = fields.texts("labels");
    let assignees = fields.texts("assignee");
    record.assign(assignees.first().map_or("", String::as_str));
    record.keep("assignees", Some(assignees).filter(|all| all.len() > 1));
    let [created, updated] =
        ["created_date", "updated_date"].map(|key| record.time(key, &fields.text(key)));
    record.set_times(created, updated.or(created), None);
    record.ticket.due_date = record.date("due_date", &fields.text("due_date"));
    let born = created.map_or(record.ticket.title.clone(), |at| at.to_string());
    record.identify("backlog.md", &format!("{} {born}", normal(&id)));

    for (key, relation) in
        [("dependencies", Relation::BlockedBy), ("parent_task_id", Relation::ChildOf)]
    {
        for target in fields.texts(key) {
            let written = normal(&target);
            let number = written.strip_prefix("task-").unwrap_or(&written);
            let ids = [written.clone(), normal(&format!("{prefix}-{number}"))];
            let names = ids
                .iter()
                .flat_map(|id| [archived, !archived].map(|shelf| format!("{shelf} {id}")));
            record.link_by(relation, &target, names.collect());
        }
    }
    body::read(body.trim_start_matches('-'), &mut record);
    record.keep_rest(fields);
    Ok(Some(record))
}
