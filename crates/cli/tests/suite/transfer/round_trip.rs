//! Whatever commands made a board, its export and its archive give it back.

use fastrand::Rng;

use super::contents;
use crate::support::Repo;

const TEXTS: [&str; 6] =
    ["Plain", "=1+1", "Zoë 日本 🌱", "a \"quote\", a comma", "Two: parts", "<b>\\n</b>"];
const LINES: [&str; 25] = [
    "new TEXT --task TEXT --tag red",
    "new TEXT -p none --due 2026-05-01 --parent N",
    "new TEXT --project lab",
    "edit N --title TEXT --description TEXT",
    "edit N --criteria TEXT --assignee TEXT --branch fix",
    "edit N --task TEXT --tag blue --untag red",
    "edit N --tick 1",
    "edit N --block TEXT",
    "edit N --commit abcdef1",
    "edit N --archive",
    "note N TEXT",
    "move N planned --top",
    "move N verification",
    "move N complete",
    "move N closed",
    "link N blocks N",
    "link N relates-to N",
    "attach N file.txt",
    "claim N --agent bot",
    "request N close --agent bot --note TEXT",
    "propose N --agent bot --title TEXT --reason TEXT",
    "approve N",
    "deny N --reason TEXT",
    "trash N",
    "undo",
];

fn random_board(seed: u64) -> Repo {
    let mut rng = Rng::with_seed(seed);
    let repo = Repo::with(&["One", "Two", "Three", "Four"]);
    repo.person("project new Lab").success();
    let mut done = 0;
    for step in 0..50 {
        repo.write("file.txt", format!("version {step}"));
        let line = LINES[rng.usize(..LINES.len())];
        let words = line.split(' ').map(|word| match word {
            "TEXT" => TEXTS[rng.usize(..TEXTS.len())].to_owned(),
            "N" => rng.u8(1..=5).to_string(),
            word => word.to_owned(),
        });
        let words: Vec<_> = words.collect();
        let run = if line.contains("--agent") { repo.agent(words) } else { repo.person(words) };
        // The rules may refuse it.
        assert!(matches!(run.code, Some(0 | 1)), "{line}: {run}");
        done += usize::from(run.code == Some(0));
    }
    assert!(done > 20, "seed {seed} made only {done} changes");
    repo
}

#[test]
fn export_and_import_give_the_same_board() {
    for seed in 0..8 {
        let repo = random_board(seed);
        let [from_json, from_archive] = ["out.json", "out.zip"].map(|name| {
            repo.agent(["export", name]).success();
            Repo::importing(repo.root.join(name)).0
        });
        // A JSON export has no bytes, and says so of each file.
        let without_bytes =
            |repo: &Repo| repo.export().to_string().replace(",\"missing\":true", "");
        assert_eq!(without_bytes(&from_json), without_bytes(&repo), "seed {seed}");
        assert_eq!(from_archive.export(), repo.export(), "seed {seed}");

        let history = |repo: &Repo| repo.agent("log --limit 0 --json").json();
        assert_eq!(history(&from_archive), history(&repo), "seed {seed}");
        let files = |repo: &Repo| {
            Vec::from_iter(
                contents(&repo.storage())
                    .into_values()
                    .filter(|bytes| bytes.starts_with(b"version")),
            )
        };
        assert_eq!(files(&from_archive), files(&repo), "seed {seed}");
    }
}
