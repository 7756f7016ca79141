//! Damaged copies of each kind of source. A reader refuses one, or it imports, imports again as no
//! news, and exports in every format. Nothing panics.
//!
//! The cases are seeded. `DOSTUFF_FUZZ_SECONDS=600` goes on to further seeds for that long.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use dostuff_app::{Agreement, Format, Import, export};
use dostuff_config::{Inputs, Workspace};
use dostuff_formats::{Options, Source, read, read_bytes};
use dostuff_model::{Actor, Problem, hash_of};
use dostuff_store::{Board, Error};
use fastrand::Rng;

const CASES: u64 = 100;
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", " ", "\n", "\r", "\t", "\0", ",", ";", "\"", "'", "\\", "[", "]", "{", "}", ":", "-", "@", "#", "/", "é", "日", "🌱",
    "\u{feff}", "null", "true", "[]", "{}", "[{}]", "0", "-1", "1e308", "4294967295", "18446744073709551615",
    "DS-0", "DS-4294967295", "DS-001", "9999-12-31T23:59:59Z", "0000-01-01", "-009999-01-01T00:00:00Z", "3/4/2026",
    "1:00", "+25:59", "---", "\n## Comments\n", "\n```\n", "<!-- A:BEGIN -->", "<!-- A:END -->", "- [x] #", "&a", "*a",
    "..", "blocks", "closed", "Complete", "agent",
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/fixtures").join(name)
}

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

/// Mostly swaps whole values, so that the file gets past its parser.
fn damage(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..[1, 1, 1, 2, 3, 5][rng.usize(..6)] {
        let span = |rng: &mut Rng| {
            let at = rng.usize(..=bytes.len());
            let is_edge = |byte: &u8| b"\",\n".contains(byte);
            let start = bytes[..at].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
            (start, at, at + bytes[at..].iter().position(is_edge).unwrap_or(0))
        };
        let ((start, at, end), (from, _, to)) = (span(rng), span(rng));
        let (range, new) = match rng.u8(..12) {
            0 => (at..(at + rng.usize(..200)).min(bytes.len()), Vec::new()),
            1 => (at..at, vec![rng.u8(..)]),
            2 => (at..at, bytes[from..(from + rng.usize(..600)).min(bytes.len())].to_vec()),
            3 => (at..at, word(rng).repeat(rng.usize(..300)).into()),
            4 | 5 => (at..at, word(rng).into()),
            6..=8 => (start..end, bytes[from..to].to_vec()),
            _ => (start..end, word(rng).into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn board(folder: &Path) -> Board {
    Board::in_memory(
        Workspace::find(&Inputs::new(folder).with_storage(&folder.join("board"))).unwrap(),
    )
    .unwrap()
}

/// Whether it was imported.
fn try_source(folder: &Path, source: impl Fn() -> Result<Source, Problem>) -> bool {
    let Ok(first) = source() else { return false };
    let (mut board, person) = (board(folder), Actor::person(None));
    match Import::by(&person).run(&mut board, &Agreement::WithinRules, first) {
        Err(Error::Refused(_) | Error::Other(_)) => return false,
        imported => drop(imported.unwrap()),
    }
    let again = Import::by(&person)
        .run(&mut board, &Agreement::WithinRules, source().unwrap())
        .unwrap()
        .report;
    assert_eq!((again.added, again.updated), (0, 0), "a second import changed the board");
    for format in [Format::Json, Format::Csv, Format::Markdown, Format::Archive] {
        board.read(|board| export(board, format, &mut Vec::new())).unwrap().unwrap();
    }
    true
}

/// `make` writes a source into the folder, and gives its path.
fn fuzz(make: impl Fn(&mut Rng, &Path) -> PathBuf) {
    let seconds = std::env::var("DOSTUFF_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let (mut cases, mut imported, mut failed) = (0, 0, Vec::new());
    while failed.len() < 10 && (cases < CASES || Instant::now() < end) {
        let folder = tempfile::tempdir().unwrap();
        let path = make(&mut Rng::with_seed(cases), folder.path());
        let source = || read(&path, Options::default());
        match catch_unwind(AssertUnwindSafe(|| try_source(folder.path(), source))) {
            Ok(is_in) => imported += u64::from(is_in),
            Err(_) => failed.push(folder.keep()),
        }
        cases += 1;
    }
    println!("{cases} cases, of which {imported} were imported");
    assert!(failed.is_empty(), "these sources failed: {failed:?}");
    assert!(imported > cases / 20, "too few cases get past the reader");
}

fn put(path: PathBuf, bytes: Vec<u8>) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn fuzz_text(names: &[&str]) {
    fuzz(|rng, folder| {
        let bytes = fs::read(fixture(names[rng.usize(..names.len())])).unwrap();
        put(folder.join("source"), damage(bytes, rng))
    });
}

/// SQLite reads the file, so the damage is to cells, columns and rows.
fn fuzz_database(name: &str) {
    fuzz(|rng, folder| {
        let db = rusqlite::Connection::open_in_memory().unwrap();
        db.execute_batch(&fs::read_to_string(fixture(name)).unwrap()).unwrap();
        for _ in 0..rng.usize(1..=6) {
            let all = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";
            let mut select = db.prepare(all).unwrap();
            let columns: Vec<(String, String)> =
                select.query_map([], |row| row.try_into()).unwrap().flatten().collect();
            let (table, column) = &columns[rng.usize(..columns.len())];
            let set = |value: &str| {
                format!(
                    "UPDATE {table} SET [{column}] = {value} WHERE rowid % 2 = {}",
                    value.len() % 2
                )
            };
            let sql = match rng.u8(..8) {
                0 => format!("ALTER TABLE {table} DROP [{column}]"),
                1 => format!("INSERT INTO {table} SELECT * FROM {table}"),
                2 => set(&format!("(SELECT min([{column}]) FROM {table})")),
                3 => set(["NULL", "-1", "9223372036854775807", "1e999", "x'ff00'"][rng.usize(..5)]),
                4 => set(&format!("[{column}] || '{}'", word(rng))),
                _ => set(&format!("'{}'", word(rng))),
            };
            // SQLite refuses some of these.
            let _ = db.execute_batch(&sql);
        }
        let path = folder.join("source");
        db.execute("VACUUM INTO ?", [path.to_str()]).unwrap();
        path
    });
}

#[test]
fn json_export() {
    fuzz_text(&["export.json", "export.json", "DS-012.json"]);
}

#[test]
fn beads() {
    fuzz_text(&["beads.jsonl"]);
}

#[test]
fn github() {
    fuzz_text(&["github.json"]);
}

#[test]
fn csv() {
    fuzz_text(&["jira.csv", "linear.csv", "sheet.csv"]);
}

#[test]
fn backlog() {
    fuzz(|rng, folder| {
        for name in ["config.yml", "tasks/shop-2 - Search.md", "completed/shop-1 - Index.md"] {
            let bytes = fs::read(fixture("backlog").join(name)).unwrap();
            let is_damaged = name.starts_with("tasks") || rng.u8(..4) == 0;
            put(folder.join(name), if is_damaged { damage(bytes, rng) } else { bytes });
        }
        folder.into()
    });
}

#[test]
fn dostuff_database() {
    fuzz_database("dostuff.sql");
}

#[test]
fn taskboard_database() {
    fuzz_database("taskboard.sql");
}

fn whole_archive() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (mut board, mut whole) = (board(folder.path()), Vec::new());
    let source = read_bytes(fs::read(fixture("beads.jsonl")).unwrap(), Options::default()).unwrap();
    Import::by(&Actor::person(None)).run(&mut board, &Agreement::WithinRules, source).unwrap();
    board.read(|board| export(board, Format::Archive, &mut whole)).unwrap().unwrap();
    whole
}

/// An altered batch is named by its new hash, so that it gets past that check.
fn repacked(whole: &[u8], mut alter: impl FnMut(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(whole)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let (mut name, mut bytes) =
            (old.name_for_index(index).unwrap().unwrap().into_owned(), Vec::new());
        old.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        if name.starts_with(dostuff_model::batch::BATCHES) {
            bytes = alter(bytes);
            name = dostuff_model::batch::path(dostuff_model::batch::BATCHES, &hash_of(&bytes));
        }
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn archive() {
    let whole = whole_archive();
    fuzz(|rng, folder| {
        let bytes = repacked(&whole, |batch| damage(batch, rng));
        put(folder.join("source"), if rng.u8(..10) == 0 { damage(bytes, rng) } else { bytes })
    });
}

#[test]
fn a_ticket_that_an_archive_has_only_part_of_is_not_counted_as_new() {
    let folder = tempfile::tempdir().unwrap();
    let unnamed = |batch: Vec<u8>| {
        String::from_utf8(batch).unwrap().replacen(r#""field":"id""#, r#""field":"x""#, 1).into()
    };
    let source = read_bytes(repacked(&whole_archive(), unnamed), Options::default()).unwrap();
    let imported = Import::by(&Actor::person(None))
        .run(&mut board(folder.path()), &Agreement::WithinRules, source)
        .unwrap();
    assert_eq!(imported.report.added, 2);
    assert!(imported.report.warnings[0].contains("stay hidden"), "{imported:?}");
}
