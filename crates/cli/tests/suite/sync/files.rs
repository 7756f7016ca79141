//! Changes that reach a clone in a file as well as through the remote.

use serde_json::json;

use crate::support::{BINARY, Remote, Repo, converge, skip};

fn pass_archive(from: &Repo, to: &Repo) {
    let path = from.home.join("board.zip").display().to_string();
    from.agent(["export", &path]).success();
    to.person(["import", &path]).success();
}

#[test]
fn an_export_that_comes_back_by_sync_adds_nothing_to_the_history() {
    let remote = Remote::new();
    let [ada, bob] = [remote.join(), remote.join()];
    ada.person("new One -d Text --criteria Works --tag ui --task Test --status planned").success();
    ada.agent("claim 1 --agent a").success();
    ada.agent("edit 1 --tick 1 --commit abc1234 --note Done --agent a").success();
    let history = |clone: &Repo| clone.agent("log 1 --json").json();
    let before = history(&ada);

    bob.write("export.json", ada.agent("export").success().stdout);
    bob.person("import export.json").success();
    converge(&[&ada, &bob]);
    assert_eq!((history(&ada), history(&bob)), (before.clone(), before));
}

#[test]
fn archives_make_two_boards_agree_as_a_sync_would() {
    let remote = Remote::new();
    let [ada, bob, eve] = [remote.join(), remote.join(), remote.join()];
    for board in [&ada, &bob] {
        board.write("sheet.csv", "Title,Status\nFix login,Planned\n");
        board.person("import sheet.csv").success();
    }
    assert_ne!(ada.ticket("1")["createdAt"], bob.ticket("1")["createdAt"]);
    bob.sync();

    pass_archive(&ada, &bob);
    pass_archive(&bob, &ada);
    assert_eq!(ada.export(), bob.export());
    bob.agent("doctor").success();
    // The remote had the later copies, so the earlier ones have to go there too.
    converge(&[&bob, &eve]);
}

#[test]
fn a_ticket_on_the_remote_keeps_its_number_whatever_the_clocks_say() {
    if which::which("faketime").is_err() {
        return skip("there is no faketime on the PATH");
    }
    let remote = Remote::new();
    let [ada] = remote.clones(&["The team's"]);
    let late = remote.join();
    late.sh(&format!("faketime -f -1d {BINARY} new 'From a slow clock'"));
    converge(&[&late, &ada]);
    assert_eq!(json!(ada.titles()), json!(["The team's", "From a slow clock"]));
}
