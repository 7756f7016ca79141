//! What a header means.

use dostuff_model::Relation;

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Column {
    Title,
    Id,
    /// Jira's number for an issue, by which a parent may be named.
    InnerId,
    Guid,
    Description,
    Criteria,
    Tasks,
    Status,
    Resolution,
    Priority,
    Type,
    Tags,
    Assignee,
    Reporter,
    Comment,
    Created,
    Updated,
    Start,
    Due,
    Completed,
    Canceled,
    Archived,
    Link(Relation),
    Other,
}

/// Of several headers for a column that takes one value, the earliest here counts.
const NAMES: &[(Column, &[&str])] = &[
    (Column::Title, &["title", "summary", "name", "task", "taskname", "subject"]),
    (Column::Id, &["issuekey", "id", "key"]),
    (Column::InnerId, &["issueid"]),
    (Column::Guid, &["dostuffguid"]),
    (Column::Description, &["description", "details"]),
    (Column::Criteria, &["verifycriteria", "acceptancecriteria"]),
    (Column::Tasks, &["tasks", "checklist"]),
    (Column::Status, &["status", "state"]),
    (Column::Resolution, &["resolution"]),
    (Column::Priority, &["priority"]),
    (Column::Type, &["issuetype", "type"]),
    (Column::Tags, &["labels", "tags", "label", "tag"]),
    (Column::Assignee, &["assignee", "owner", "assignedto"]),
    (Column::Reporter, &["reporter", "creator"]),
    (Column::Comment, &["comment", "comments", "notes"]),
    (Column::Created, &["created", "createdat"]),
    (Column::Updated, &["updated", "updatedat"]),
    (Column::Start, &["start", "startdate", "started"]),
    (Column::Due, &["due", "duedate", "deadline"]),
    (Column::Completed, &["completed", "resolved"]),
    (Column::Canceled, &["canceled", "cancelled"]),
    (Column::Archived, &["archived"]),
    (Column::Link(Relation::ChildOf), &["parent", "parentid", "parentissue", "parentkey"]),
    (Column::Link(Relation::BlockedBy), &["blockedby", "dependson", "inwardissuelink(blocks)"]),
    (Column::Link(Relation::Blocks), &["blocks", "outwardissuelink(blocks)"]),
    (Column::Link(Relation::RelatesTo), &["relatedto", "duplicateof"]),
];

/// The meaning of each header. Without a title among them, none.
pub(super) fn of<'a>(headers: impl Iterator<Item = &'a str>) -> Option<Vec<Column>> {
    let headers: Vec<String> = headers.map(words::plain).collect();
    let mut columns = vec![Column::Other; headers.len()];
    for (column, names) in NAMES {
        let places = |name| headers.iter().enumerate().filter(move |(_, header)| header == name);
        let repeats = matches!(column, Column::Tags | Column::Comment | Column::Link(_));
        for (place, _) in names.iter().flat_map(places).take(if repeats { usize::MAX } else { 1 }) {
            columns[place] = *column;
        }
    }
    for (header, column) in headers.iter().zip(&mut columns) {
        if *column == Column::Other && header.contains("wardissuelink(") {
            *column = Column::Link(Relation::RelatesTo);
        }
    }
    columns.contains(&Column::Title).then_some(columns)
}
