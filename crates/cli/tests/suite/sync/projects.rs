//! Projects that two clones make or change apart.

use serde_json::json;

use crate::support::{Remote, assert_contains, assert_includes, converge, texts};

#[test]
fn of_two_policies_the_stricter_holds_until_a_person_chooses() {
    for (first, second) in [("strict", "open"), ("open", "strict")] {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["One"]);
        ada.person(["project", "edit", "--policy", first]).success();
        bob.person(["project", "edit", "--policy", second]).success();
        converge(&[&ada, &bob]);
        for clone in [&ada, &bob] {
            clone.agent("move 1 complete").refused("only a person");
            assert_eq!(
                clone.agent("inbox --json").json()["projects"][0]["conflicts"][0]["field"],
                "policy"
            );
            let inbox = clone.agent("inbox").success();
            assert_contains(&inbox.stdout, "Its policy has 2 values, and strict holds meanwhile");
            assert_contains(&inbox.stdout, "`dostuff project edit default --policy VALUE`");
        }

        // Choosing the value that holds ends the conflict too.
        ada.agent("project edit default --policy strict").refused("only a person");
        ada.person("project edit default --policy strict").success();
        converge(&[&ada, &bob]);
        assert_eq!(bob.agent("inbox").success().stdout, "");
        assert_includes(
            &bob.agent("project --json").json()["projects"],
            json!([{ "policy": "strict" }]),
        );
    }
}

#[test]
fn a_projects_name_means_one_project_in_every_clone() {
    for (prefix, projects) in [("WEB", 2), ("SITE", 3)] {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["One"]);
        ada.person("project new Web").success();
        bob.person(["project", "new", "Web", "--prefix", prefix]).success();
        for clone in [&ada, &bob] {
            clone.person("new Early --project web").success();
        }
        converge(&[&bob, &ada]);
        assert_eq!(ada.agent("project --json").json()["count"], projects);
        assert_eq!(ada.ids("list --project web"), bob.ids("list --project web"));
        let listed = [&ada, &bob]
            .map(|clone| texts(&clone.agent("project --json").json()["projects"], "guid"));
        assert_eq!(listed[0], listed[1]);
    }
}

#[test]
fn a_project_that_an_agent_made_in_a_fresh_clone_captures_no_prefix() {
    let remote = Remote::new();
    let [ada] = remote.clones(&["One"]);
    ada.person("project new Site --prefix WEB").success();
    ada.sync();
    let fresh = remote.join();
    fresh.serve().post("/api/projects", &[], &json!({ "id": "web", "name": "Mine" }));
    fresh.agent("sync").success();
    ada.sync();
    ada.person("new Two --project WEB").success();
    assert_eq!(ada.ids("list --project Site").len(), 1);
}
