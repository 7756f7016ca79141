//! Text on its way in and out, and search.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::support::{Repo, assert_contains, assert_includes, texts};

#[test]
fn a_literal_backslash_n_is_stored_as_given_with_a_hint() {
    let repo = Repo::with(&["One"]);
    for text in [r"one\ntwo", r"C:\new"] {
        assert_contains(&repo.agent(["edit", "1", "-d", text]).success().stderr, "stdin");
        assert_eq!(repo.ticket("1")["description"], text);
    }
}

#[test]
fn every_long_text_comes_from_stdin_or_a_file() {
    let repo = Repo::with(&["One"]);
    for (place, (line, file_flag)) in [
        ("edit 1 --description", "-file"),
        ("edit 1 --criteria", "-file"),
        ("edit 1 --note", "-file"),
        ("note 1", " --file"),
    ]
    .into_iter()
    .enumerate()
    {
        repo.run(format!("{line} -"))
            .stdin(format!("piped\n{place}\n"))
            .terminal("y")
            .output()
            .success();
        assert_contains(&repo.ticket("1").to_string(), &format!("\"piped\\n{place}\""));
        repo.write("text.md", format!("\u{FEFF}filed\n{place}\n"));
        repo.person(format!("{line}{file_flag} text.md")).success();
        assert_contains(&repo.ticket("1").to_string(), &format!("\"filed\\n{place}\""));
    }
    repo.run("note 1 -").stdin([0xC3, 0x28]).output().refused("not UTF-8");
    repo.agent("note 1").refused("the note is empty");
}

#[test]
fn crlf_text_renders_as_lines() {
    let repo = Repo::new();
    repo.run("new One -d -").stdin("one\r\ntwo\r\n").output().success();
    assert_contains(&repo.agent("show 1").stdout, "\n  one\n  two\n");
}

#[test]
fn wide_characters_line_up_in_a_narrow_terminal() {
    let repo = Repo::with(&[&"修复登录 🐛 ".repeat(12), "Plain"]);
    repo.person("edit 1 2 --tag end").success();
    for columns in [40, 41, 100, 101] {
        let table = repo.run("list").env("COLUMNS", columns.to_string()).output().success().stdout;
        assert!(table.lines().all(|line| line.width() <= columns), "{table}");
        assert!(table.contains("修复登录 🐛") && table.contains('…'), "{table}");
        if columns >= 100 {
            let widths: Vec<_> = table.lines().skip(1).map(UnicodeWidthStr::width).collect();
            assert_eq!(widths[0], widths[1], "{table}");
        }
    }
}

#[test]
fn search_finds_any_part_of_any_word() {
    let repo = Repo::with(&["修复登录页面 🐛", "Crash in std::vec::Vec<T>", "Ünïcode ΟΔΟΣ"]);
    let long = "AbstractSingletonProxyFactoryBean";
    let huge: String = (0..330).map(|n| format!("{n:03x}")).collect();
    repo.person(["edit", "2", "-d", &format!("{long} 100% \"quoted\" a_b"), "--tag", "back end"])
        .success();
    repo.person(["note", "3", &format!("NEAR the cookie {huge}")]).success();

    for (words, ids) in [
        ("登录", &["DS-001"][..]),
        ("复登录页面", &["DS-001"]),
        ("🐛", &["DS-001"]),
        ("录登", &[]),
        ("RASH", &["DS-002"]),
        ("::vec<", &["DS-002"]),
        ("%", &["DS-002"]),
        ("\"quoted", &["DS-002"]),
        ("a_b end", &["DS-002"]),
        ("a_c", &[]),
        ("*", &[]),
        (long, &["DS-002"]),
        ("singletonproxyfactory", &["DS-002"]),
        ("AbstractSingletonProxyFactoryBeam", &[]),
        (&huge, &["DS-003"]),
        ("üNÏ οδος", &["DS-003"]),
        ("NEAR ooki", &["DS-003"]),
        ("cookie crash", &[]),
        ("ds-3", &["DS-003"]),
        ("DS-003", &["DS-003"]),
        ("\u{1b}", &[]),
    ] {
        assert_eq!(repo.ids(["search", words]), ids, "{words}");
    }
    assert_eq!(repo.ticket("登录")["id"], "DS-001");
    repo.agent(["search", &"x".repeat(1_001)]).refused("the limit is 1000");
}

#[test]
fn search_follows_edits_and_puts_titles_first() {
    let repo = Repo::with(&["Login page", "Other", "Login done"]);
    repo.person("edit 2 -d 'after login'").success();
    repo.person("move 3 complete").success();
    assert_eq!(repo.ids("search login"), ["DS-001", "DS-002"]);
    assert_eq!(repo.ids("search login --all"), ["DS-001", "DS-003", "DS-002"]);

    repo.person("edit 1 --title Renamed").success();
    repo.person("trash 2").success();
    assert!(repo.ids("search login").is_empty());
    assert_eq!(repo.ids("search named"), ["DS-001"]);
}

#[test]
fn control_characters_never_reach_a_terminal() {
    let (repo, evil) = (Repo::new(), "x\u{1b}]0;t\u{7}\u{9b}2J\u{8}\u{202E}\u{7f}y");
    let fields = ["-d", "--criteria", "--tag", "--task", "--assignee", "--branch", "--agent"];
    let flags = fields.into_iter().flat_map(|flag| [flag, evil]);
    let filing: Vec<_> = ["new", evil].into_iter().chain(flags).map(String::from).collect();
    repo.write(evil, "");
    let mut outputs = vec![
        repo.agent(filing.clone()),
        repo.agent(filing),
        repo.agent(["edit", "1", "--block", evil, "--note", evil]),
        repo.agent(["attach", "1", evil]),
        repo.agent(["request", "1", "close", "--note", evil, "--agent", evil]),
        repo.person(["project", "new", evil, "--policy", "open"]),
        repo.agent(["call", "get_ticket", r#"{"query":"1"}"#]),
    ];
    for line in ["list", "show 1", "search x", "inbox", "log", "export", "project"] {
        outputs.extend(
            [line.into(), format!("{line} --json")]
                .map(|line| repo.run(line).env("CLICOLOR_FORCE", "1").output()),
        );
    }
    let ambiguous = repo.person("show 2J").refused("matches 2 tickets");
    for output in outputs.into_iter().map(|output| output.success()).chain([ambiguous]) {
        let text = output.to_string();
        // What is left of an escape, once the colours are taken out.
        let is_colour = |rest: &str| {
            let code = rest.strip_prefix('[').unwrap_or_default();
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
        };
        assert!(text.split('\u{1b}').skip(1).all(is_colour), "{text:?}");
        assert!(!text.contains(['\u{7}', '\u{8}', '\u{7f}', '\u{9b}', '\u{202E}']), "{text:?}");
    }
    assert_includes(&repo.ticket("1"), json!({ "title": evil, "tags": [evil] }));
    assert_eq!(texts(&repo.export()["issues"], "description"), [evil, evil]);
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    let repo = Repo::new();
    let run = || repo.run("show 1").env("TERM", "xterm");
    assert!(run().terminal("").output().stderr.contains('\u{1b}'));
    assert!(!run().terminal("").env("NO_COLOR", "1").output().stderr.contains('\u{1b}'));
    assert!(!run().output().stderr.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let repo = Repo::with(&["One"]);
    repo.write("long.txt", "line\n".repeat(100_000));
    repo.agent("edit 1 --description-file long.txt").success();
    repo.agent("attach 1 long.txt").success();
    for line in ["list", "show 1", "show 1 --json", "log", "export", "attach 1 --get long.txt"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut run = repo.run(line);
        run.command.stdout(writer);
        assert_eq!(run.output().success().stderr, "", "{line}");
    }
}
