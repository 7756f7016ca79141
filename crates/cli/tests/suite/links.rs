//! Links and flags that hold a ticket back.

use serde_json::json;

use crate::support::{Remote, Repo, converge};

#[test]
fn a_strict_project_judges_a_link_at_both_of_its_ends() {
    let repo = Repo::with(&["Started", "Draft"]);
    repo.person("move 1 planned").success();
    repo.person("project edit --policy strict").success();
    for line in [
        "link 1 blocked-by 2",
        "link 2 blocks 1",
        "link 1 parent-of 2",
        "link 2 child-of 1",
        "new Part --parent 1",
    ] {
        repo.agent(line).refused("only a person can change the links of DS-001");
    }
    repo.person("link 2 blocks 1").success();
    for line in ["unlink 1 blocked-by 2", "unlink 2 blocks 1"] {
        repo.agent(line).refused("only a person can change the links of DS-001");
    }
    assert!(repo.mcp().call("update_ticket_draft", json!({ "id": 2, "links": [] })).is_err());
    repo.agent("link 2 relates-to 1").success();
}

#[test]
fn an_agent_clears_its_own_blocked_flag_and_not_a_persons() {
    let repo = Repo::with(&["One"]);
    repo.agent("edit 1 --block 'Needs a key'").success();
    repo.agent("edit 1 --unblock").success();
    repo.person("edit 1 --block 'Wait for legal'").success();
    for line in ["edit 1 --unblock", "edit 1 --block Mine"] {
        repo.agent(line).refused("only a person can change the blocked flag");
    }
    assert!(
        repo.mcp().call("update_ticket_progress", json!({ "id": 1, "blocked": false })).is_err()
    );
}

#[test]
fn a_link_that_would_leave_tickets_waiting_for_each_other_is_refused() {
    let repo = Repo::with(&["Epic", "Child", "Grandchild", "Other", "Sibling"]);
    for line in [
        "link 2 child-of 1",
        "link 3 child-of 2",
        "link 5 child-of 1",
        "link 4 blocks 1",
        "link 5 blocks 3",
    ] {
        repo.person(line).success();
    }
    for line in [
        "link 1 blocked-by 2",
        "link 1 blocks 2",
        "link 3 blocks 1",
        "link 1 blocks 3",
        "link 3 blocks 4",
        "link 4 child-of 3",
        "link 2 blocks 5",
    ] {
        repo.person(line).refused("would make a cycle");
    }

    // The links of a ticket in the trash do not show, so they make no cycle.
    repo.person("new Last").success();
    repo.person("link 6 blocks 4").success();
    repo.person("trash 4").success();
    repo.person("link 1 blocks 6").success();
}

#[test]
fn where_a_merge_brings_such_a_link_the_child_is_ready() {
    for block in ["link 1 blocks 3", "link 3 blocks 1"] {
        let remote = Remote::new();
        let [ada, bob] = remote.clones(&["Epic", "Child", "Grandchild"]);
        ada.person("move 1 2 3 planned").success();
        ada.person("link 2 child-of 1").success();
        ada.person("link 3 child-of 2").success();
        bob.person(block).success();
        converge(&[&ada, &bob]);
        for clone in [&ada, &bob] {
            assert_eq!(clone.ids("ready"), ["DS-003"], "{block}");
            clone.agent("doctor").success();
        }

        // Once they are no longer kin, the block counts.
        ada.person("unlink 2 child-of 1").success();
        assert_eq!(
            ada.ids("ready"),
            [if block == "link 1 blocks 3" { "DS-001" } else { "DS-003" }]
        );
        ada.agent("doctor").success();
    }
}
