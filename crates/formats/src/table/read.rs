//! From rows to tickets.

use std::collections::HashMap;

use csv::StringRecord;
use dostuff_model::{Guid, Problem, Project, Status, TicketId};

use super::FORMULA_STARTS;
use super::columns::Column;
use super::rows::{self, Table};
use crate::foreign::{self, Record, prose};
use crate::{DateOrder, Options, Place, Reading, times, words};

const JIRA: &str = "Jira";
const LINEAR: &str = "Linear";
const SHEET: &str = "a spreadsheet";

/// None if the text has no header that names a title.
pub(crate) fn read(text: &str, options: Options) -> Option<Result<Reading, Problem>> {
    Some(rows::read(text)?.and_then(|mut table| {
        let has = |name: &str| table.headers.iter().any(|header| words::plain(header) == name);
        let source =
            match (has("summary") && has("issuekey"), has("id") && has("team") && has("title")) {
                (true, _) => JIRA,
                (_, true) => LINEAR,
                _ => SHEET,
            };
        let orders = date_orders(&table, options.dates);
        let mut seen: HashMap<Guid, usize> = HashMap::new();
        let (mut reading, mut records) = (Reading::of(source), Vec::new());
        let last_line = table.rows.last().map(|(line, _)| *line);
        for (line, cells) in std::mem::take(&mut table.rows) {
            let row = Row { table: &table, orders: &orders, cells: &cells, source };
            if Some(line) == last_line && row.is_footer() {
                reading.pass_over(Place::line(line, None), "it is the table's footer");
                continue;
            }
            let mut record = row.record(line, options);
            // In a sheet, two rows are two tickets, however alike.
            let earlier =
                seen.entry(record.ticket.guid.clone()).and_modify(|count| *count += 1).or_default();
            if *earlier > 0 && source == SHEET {
                record.identify("row", &format!("{} {earlier}", record.ticket.guid));
            }
            records.push(record.compact());
        }
        foreign::gather(records, &mut reading);
        reading.finish("give each row a title")
    }))
}

/// For each column, what its own dates show, or else what the user said.
fn date_orders(table: &Table, said: Option<DateOrder>) -> Vec<Option<DateOrder>> {
    use Column::{Archived, Canceled, Comment, Completed, Created, Due, Start, Updated};
    let order = |(place, column)| {
        let cells = table.rows.iter().filter_map(|(_, cells)| cells.get(place)?.split(';').next());
        let dated = matches!(
            column,
            Created | Updated | Start | Due | Completed | Canceled | Archived | Comment
        );
        dated.then(|| DateOrder::shown_by(cells)).flatten().or(said)
    };
    table.columns.iter().copied().enumerate().map(order).collect()
}

struct Row<'a> {
    table: &'a Table,
    orders: &'a [Option<DateOrder>],
    cells: &'a StringRecord,
    source: &'static str,
}

impl<'a> Row<'a> {
    /// Each cell that is not blank, with its place and its column.
    fn filled(&self) -> impl Iterator<Item = (usize, Column, &'a str)> {
        let unguarded = |cell: &'a str| {
            cell.strip_prefix('\'')
                .filter(|rest| rest.trim_start_matches('\'').starts_with(FORMULA_STARTS))
                .unwrap_or(cell)
        };
        let column = |place| self.table.columns.get(place).copied().unwrap_or(Column::Other);
        let cells = self.cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
        cells.map(move |(place, cell)| (place, column(place), unguarded(cell)))
    }

    fn get(&self, wanted: Column) -> &'a str {
        self.filled().find(|(_, column, _)| *column == wanted).map_or("", |(_, _, cell)| cell)
    }

    /// A row of totals, or the end of a Markdown fence, with nothing else of a ticket.
    fn is_footer(&self) -> bool {
        let title = words::plain(self.get(Column::Title));
        let is_bare = |(_, column, cell): (_, _, &str)| {
            column == Column::Title || !cell.contains(char::is_alphabetic)
        };
        ["total", "totals", "grandtotal", "sum", "```"].contains(&&*title)
            && self.filled().all(is_bare)
    }

    fn header(&self, place: usize) -> String {
        let name = self.table.headers.get(place).map(str::trim).filter(|name| !name.is_empty());
        name.map_or_else(|| format!("column {}", place + 1), String::from)
    }

    /// Jira puts one value in a cell, and the others several.
    fn items(&self, cell: &'a str) -> impl Iterator<Item = &'a str> {
        let separators: &[char] = if self.source == JIRA { &[] } else { &[',', ';', '\n'] };
        cell.split(separators).map(str::trim).filter(|item| !item.is_empty())
    }

    fn record(&self, line: usize, options: Options) -> Record {
        let id = Some(self.get(Column::Id).trim().to_owned()).filter(|id| !id.is_empty());
        let mut record = Record::new(Place::line(line, id), self.get(Column::Title), options);
        self.identify(&mut record);
        self.status_and_times(&mut record);
        record.priority(self.get(Column::Priority));
        record.kind(self.get(Column::Type));
        record.assign(self.get(Column::Assignee));
        record.ticket.created_by = Record::author(self.get(Column::Reporter));
        record.ticket.description = prose(self.get(Column::Description));
        record.ticket.verify_criteria = prose(self.get(Column::Criteria));
        for (place, column, cell) in self.filled() {
            record.dates = self.orders.get(place).copied().flatten();
            match column {
                Column::Tags => record.ticket.tags.extend(self.items(cell).map(String::from)),
                Column::Link(relation) => self.items(cell).for_each(|target| {
                    let name = target.trim_start_matches('#').to_lowercase();
                    record.link_by(
                        relation,
                        target,
                        vec![
                            target.to_lowercase(),
                            name,
                            format!("title {}", words::plain(target)),
                        ],
                    );
                }),
                Column::Comment => match cell.splitn(3, ';').collect::<Vec<_>>()[..] {
                    [at, author, text] if times::read(at, Some(DateOrder::DayFirst)).is_ok() => {
                        record.comment("", text, at, author)
                    }
                    _ => record.comment("", cell, "", ""),
                },
                Column::Tasks => {
                    for line in cell.lines().map(str::trim).filter(|line| !line.is_empty()) {
                        let (done, text) = words::ticked(line).unwrap_or((false, line));
                        record.task(text, done);
                    }
                }
                // Our own export says "Not planned" only to tell Closed from Complete.
                Column::Resolution if record.partial => {}
                Column::Other | Column::InnerId | Column::Resolution => {
                    let key = self.header(place);
                    let again = record.ticket.extra.contains_key(&key);
                    record.keep(
                        &if again { format!("{key} ({})", place + 1) } else { key },
                        prose(cell.trim_start()),
                    );
                }
                _ => {}
            }
        }
        if self.filled().any(|(place, ..)| place >= self.table.columns.len()) {
            record.repairs.push(
                "it has more cells than the header, and the last are kept under extra".into(),
            );
        }
        record
    }

    fn identify(&self, record: &mut Record) {
        let (id, title) =
            (record.place.id.clone().unwrap_or_default(), record.ticket.title.clone());
        record.names.extend([
            self.get(Column::InnerId).trim().to_lowercase(),
            format!("title {}", words::plain(&title)),
        ]);
        // Every sheet has a row 1, and that alias would hide the board's own number.
        if id.chars().any(char::is_alphabetic) {
            record.identify("row", &id);
        } else {
            record.identify("row", &format!("{id} {title}"));
            record.ticket.aliases.clear();
            record.keep("id", id.clone());
        }
        if let Some(ours) =
            id.parse::<TicketId>().ok().filter(|id| id.prefix == Project::default().prefix)
        {
            (record.ticket.id, record.ticket.aliases) = (ours, Vec::new());
        }
        if Guid::is_safe(self.get(Column::Guid)) {
            (record.ticket.guid, record.partial) = (Guid::new(self.get(Column::Guid)), true);
        }
    }

    fn status_and_times(&self, record: &mut Record) {
        let (mut created, mut updated, mut completed, mut canceled) = (None, None, None, None);
        for (place, column, cell) in self.filled() {
            record.dates = self.orders.get(place).copied().flatten();
            match column {
                Column::Created => created = record.time(&self.header(place), cell),
                Column::Updated => updated = record.time(&self.header(place), cell),
                Column::Completed => completed = record.time(&self.header(place), cell),
                Column::Canceled => canceled = record.time(&self.header(place), cell),
                Column::Start => record.ticket.start_date = record.date(&self.header(place), cell),
                Column::Due => record.ticket.due_date = record.date(&self.header(place), cell),
                Column::Archived => {
                    record.ticket.archived = !["false", "no", "0"].contains(&&*words::plain(cell))
                }
                _ => {}
            }
        }
        let word = self.get(Column::Status);
        record.status(word);
        let t = &mut record.ticket;
        let is_known = words::status(word).is_some();
        if words::status(self.get(Column::Resolution)) == Some(Status::Closed)
            || (!is_known && canceled.is_some())
        {
            t.status = Status::Closed;
        } else if !is_known && completed.is_some() {
            t.status = Status::Complete;
        } else if !is_known && self.source == LINEAR && t.start_date.is_some() {
            t.status = Status::Working;
        }
        record.set_times(created, updated, completed.or(canceled));
    }
}
