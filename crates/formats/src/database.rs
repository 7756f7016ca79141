//! Another tool's SQLite file. A copy is read, because even a reader may write beside the original.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use dostuff_model::{Problem, limits};
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use serde_json::Value;

use crate::Place;
use crate::SourceProblem;
use crate::fields::Fields;
use crate::text::unreadable;

pub(crate) const MAGIC: &[u8] = b"SQLite format 3\0";

pub(crate) struct Database {
    connection: Connection,
    _copy: tempfile::TempDir,
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    SourceProblem::DamagedDatabase { said: error.to_string() }.into()
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::of(|copy| {
            // Recent writes may be in the write-ahead log alone.
            for suffix in ["", "-wal"] {
                let [from, to] = [path, copy].map(|path| {
                    let mut name = path.as_os_str().to_owned();
                    name.push(suffix);
                    std::path::PathBuf::from(name)
                });
                let Ok(file) = from.metadata() else { continue };
                limits::check(&from.to_string_lossy(), file.len(), limits::IMPORT_BYTES, "bytes")?;
                // `fs::copy` would make the copy of a read-only file read-only.
                fs::File::open(&from)
                    .and_then(|mut file| std::io::copy(&mut file, &mut fs::File::create(to)?))
                    .map_err(|error| unreadable(&from, error))?;
            }
            Ok(())
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        Self::of(|copy| fs::write(copy, bytes).map_err(damaged))
    }

    fn of(fill: impl FnOnce(&Path) -> Result<(), Problem>) -> Result<Self, Problem> {
        let folder = tempfile::tempdir().map_err(damaged)?;
        let copy = folder.path().join("copy");
        fill(&copy)?;
        let connection = Connection::open(copy).map_err(damaged)?;
        connection.pragma_update(None, "trusted_schema", false).map_err(damaged)?;
        Ok(Self { connection, _copy: folder })
    }

    /// A view does not count: it could compute rows without end.
    pub fn has(&self, table: &str) -> Result<bool, Problem> {
        let sql = "SELECT 1 FROM pragma_table_list WHERE type = 'table' AND name = ?";
        self.connection.prepare(sql).and_then(|mut select| select.exists([table])).map_err(damaged)
    }

    /// An older file may lack the table, or some of its columns. Nulls are left out.
    pub fn rows(&self, table: &'static str) -> Result<Vec<(Place, Fields)>, Problem> {
        if !self.has(table)? {
            return Ok(Vec::new());
        }
        let mut select =
            self.connection.prepare(&format!("SELECT * FROM {table}")).map_err(damaged)?;
        let read = |row: &rusqlite::Row| {
            let mut fields = Fields::default();
            for (place, name) in row.as_ref().column_names().enumerate() {
                let value: Value = match row.get_ref(place)? {
                    ValueRef::Null => continue,
                    ValueRef::Integer(number) => number.into(),
                    ValueRef::Real(number) => number.into(),
                    ValueRef::Text(text) | ValueRef::Blob(text) => {
                        String::from_utf8_lossy(text).into()
                    }
                };
                fields.0.insert(name.into(), value);
            }
            Ok(fields)
        };
        let rows = select.query_map([], read).map_err(damaged)?;
        let place = |line| Place { file: Some(table.into()), line, id: None };
        (1..).zip(rows).map(|(line, row)| Ok((place(line), row.map_err(damaged)?))).collect()
    }

    /// The rows of a table by their `owner` column, each owner's sorted by the column `order`.
    pub fn children(
        &self,
        table: &'static str,
        owner: &str,
        order: &str,
    ) -> Result<HashMap<String, Vec<Fields>>, Problem> {
        let mut owned: HashMap<_, Vec<_>> = HashMap::new();
        for (_, mut row) in self.rows(table)? {
            owned.entry(row.text(owner)).or_default().push(row);
        }
        for rows in owned.values_mut() {
            rows.sort_by_cached_key(|row| {
                let value = row.0.get(order);
                (value.and_then(Value::as_i64), value.and_then(Value::as_str).map(String::from))
            });
        }
        Ok(owned)
    }
}
