//! Putting the latest figures of each board into the docs.

use anyhow::{Context, Result};
use xshell::Shell;

use super::report::{self, Row};
use super::{BOARDS, chart};

const PAGE: &str = "docs/performance.md";
const MARKS: [&str; 2] = ["<!-- figures -->\n", "<!-- end -->"];

fn path(board: &str) -> String {
    format!("target/figures/{board}.json")
}

pub fn keep(sh: &Shell, board: &str, rows: &[Row]) -> Result<()> {
    Ok(sh.write_file(path(board), serde_json::to_string(rows)?)?)
}

pub fn record(sh: &Shell) -> Result<()> {
    let read = |(name, ..): &(&str, _, _)| -> Result<Vec<Row>> {
        Ok(serde_json::from_str(
            &sh.read_file(path(name))
                .with_context(|| format!("run `cargo xtask bench {name}` first"))?,
        )?)
    };
    let is_measured = |board: &usize| sh.path_exists(path(BOARDS[*board].0));
    let board = |place: usize| {
        if place < 2 || is_measured(&place) { read(&BOARDS[place]) } else { Ok(Vec::new()) }
    };
    let boards = (0..BOARDS.len()).map(board).collect::<Result<Vec<_>>>()?;
    let others: Vec<_> = [0, 2, 3].into_iter().filter(is_measured).collect();
    let cells = |row: &Row| {
        let on = |board: usize| boards[board].iter().find(|other| other.work == row.work);
        let figures = Vec::from_iter(
            others.iter().map(|board| on(*board).map(Row::figure).unwrap_or_default()),
        );
        let peer = on(0)?.peer_figure().unwrap_or_default();
        Some([&[row.work.clone()][..], &figures, &[peer]].concat())
    };
    let headers = [
        &["Work"][..],
        &Vec::from_iter(others.iter().map(|board| BOARDS[*board].1)),
        &["Backlog.md at 1,000"],
    ]
    .concat();
    let tables = format!(
        "### At 10,000 tickets\n\n{}\n### Medians on the other boards\n\n{}",
        report::table(&boards[1]),
        report::markdown(&headers, boards[1].iter().filter_map(cells)),
    );

    let page = sh.read_file(PAGE)?;
    let (before, rest) =
        page.split_once(MARKS[0]).context("the page has no mark for its figures")?;
    let (_, after) = rest.split_once(MARKS[1]).context("the page's figures have no end")?;
    sh.write_file(PAGE, [before, MARKS[0], &tables, MARKS[1], after].concat())?;
    let sizes = [0, 1, 3].map(|board| (BOARDS[board].1, &boards[board][..]));
    Ok(sh.write_file("docs/performance.svg", chart::draw(&sizes))?)
}
