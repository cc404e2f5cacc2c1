//! The meaning of waypoints.

use super::{CONFIRMED, PROGRAM, REFUTED, assert_rejected, document, judge};
use crate::command::{Finished, Folder};

/// Waypoints are written `action type line[:column] [constraint]`, and each `follow` ends a segment.
fn witness(program: &str, waypoints: &[&str]) -> String {
    let mut content = String::from("{segment: [");
    for waypoint in waypoints {
        let words: Vec<_> = waypoint.splitn(4, ' ').collect();
        let place = words[2].replace(':', ", column: ");
        let constraint = words.get(3).map(|value| format!("constraint: {{value: '{value}'}}, "));
        content += &format!(
            "{{waypoint: {{action: {}, type: {}, {}location: {{file_name: p.c, line: {place}}}}}}}, ",
            words[0],
            words[1],
            constraint.unwrap_or_default()
        );
        content += if words[0] == "follow" { "]}, {segment: [" } else { "" };
    }
    let content = content.strip_suffix(", {segment: [").unwrap();
    document(program, "violation_sequence", content)
}

fn sequence(program: &str, waypoints: &[&str]) -> Finished {
    judge(program, &witness(program, waypoints))
}

fn for_property(property: &str, program: &str, waypoints: &[&str]) -> Finished {
    judge(program, &witness(program, waypoints).replace("G ! call(reach_error())", property))
}

#[track_caller]
fn assert_judged(waypoints: &[&str], expected: (i32, &str)) {
    let waypoints = [waypoints, &["follow target 10"]].concat();
    assert_eq!(sequence(PROGRAM, &waypoints).answer(), expected, "{waypoints:?}");
}

#[test]
fn a_branch_is_followed_at_its_first_arrival() {
    let [stay, leave] = ["follow branching 6 true", "follow branching 6:5 false"];
    assert_judged(&[stay, stay, leave], CONFIRMED);
    assert_judged(&[stay], CONFIRMED);
    assert_judged(&[stay, leave], REFUTED);
    assert_judged(&[stay, stay, stay], REFUTED);
}

#[test]
fn a_switch_is_followed_by_its_value() {
    assert_judged(&["follow branching 8 7"], CONFIRMED);
    assert_judged(&["follow branching 8 default"], REFUTED);
    assert_judged(&["avoid branching 8 3"], CONFIRMED);
    assert_judged(&["avoid branching 8 7"], REFUTED);
}

#[test]
fn an_assumption_holds_before_its_statement() {
    assert_judged(&["follow assumption 8 x == 7 && laps == 2"], CONFIRMED);
    assert_judged(&["follow assumption 9 x == 7"], REFUTED);
    assert_judged(&["follow assumption 7 laps == 1"], REFUTED);
    assert_judged(&["avoid assumption 7 laps == 2"], CONFIRMED);
    assert_judged(&["avoid assumption 7 laps == 1"], REFUTED);
}

#[test]
fn calls_are_entered_and_return() {
    assert_judged(
        &["follow function_enter 8:55", "follow function_return 8 \\result == 14"],
        CONFIRMED,
    );
    assert_judged(&["follow function_return 8:55 \\result != 14"], REFUTED);
    assert_judged(&["avoid function_enter 8"], REFUTED);
}

#[test]
fn the_violation_must_be_at_the_target_and_after_the_waypoints() {
    let program = "void reach_error(void); int __VERIFIER_nondet_int(void);\n\
        int main(void) {\n\
        int x = __VERIFIER_nondet_int();\n\
        if (x) reach_error();\n\
        if (x) reach_error();\n\
        }\n";
    assert_eq!(sequence(program, &["follow target 4:8"]).answer(), CONFIRMED);
    assert_eq!(sequence(program, &["follow target 5:8"]).answer(), REFUTED);
    let late = ["follow branching 5 true", "follow target 4:8"];
    assert_eq!(sequence(program, &late).answer(), REFUTED);
}

#[test]
fn a_do_loop_branches_at_either_keyword() {
    let program = "void reach_error(void);\nint main(void) { int i = 0;\n\
        do {\n i++;\n} while (i < 2);\nreach_error();\n}\n";
    for place in ["3:1", "5:3", "5"] {
        for (way, expected) in [("true", CONFIRMED), ("false", REFUTED)] {
            let branch = format!("follow branching {place} {way}");
            let waypoints = [&branch, "follow target 6"];
            assert_eq!(sequence(program, &waypoints).answer(), expected, "{waypoints:?}");
        }
    }
}

#[test]
fn an_assumption_with_undefined_behaviour_refutes_nothing() {
    let program = "void *malloc(unsigned long); void free(void *);\n\
        int main(void) { int *p = malloc(4), big = 2147483647; *p = 1; free(p);\n\
        big++;\n*p = 2;\n}\n";
    let undefined = (20, "UNKNOWN (an assumption of the witness has undefined behaviour)");
    let safe = program.replace("big++", "big--");
    let freed = ["follow assumption 3 *p == 1", "follow target 4"];
    assert_eq!(for_property("G valid-deref", &safe, &freed).answer(), undefined);
    let overflowing = ["follow assumption 3 big + 1 > big", "follow target 3"];
    assert_eq!(for_property("G ! overflow", program, &overflowing).answer(), undefined);
}

#[test]
fn a_sequence_that_may_mean_a_leak_is_not_refuted() {
    let program = "void *malloc(unsigned long);\nint main(void) { int *p = malloc(4);\np = 0;\n}\n";
    let judged = |property| for_property(property, program, &["follow target 3"]);
    assert!(judged("G valid-memtrack").answer().1.contains("format 2.0 has no leaks"));
    assert_eq!(judged("G valid-deref").answer(), REFUTED);
}

#[test]
fn a_fault_that_only_a_model_commits_hides_no_target() {
    let program = "#include <string.h>
char __VERIFIER_nondet_char(void);
int main(void) {
    char field[18] = \"aaaaaaaaaaaaaaaaaa\", key[18] = \"aaaaaaaaaaaaaaaaa\";
    field[16] = __VERIFIER_nondet_char(), key[16] = __VERIFIER_nondet_char();
    if (field[16] != 0 && strncmp(field, key, 32) != 0)
        return *(int *)0;
}
";
    let witness = witness(program, &["follow target 7"]);
    let witness = witness.replace("! call(reach_error())", "valid-deref");
    let folder = Folder::with(&[("p.c", program), ("w", &witness)]);
    for config in ["symbolic", "smg", "bmc", "explicit"] {
        let judged = folder.validate(&format!("--config {config} --witness w p.c"));
        assert!([10, 20].contains(&judged.status), "{config}: {judged:#?}");
    }
}

#[test]
fn a_malformed_sequence_is_an_error() {
    let rejects = |waypoint, cause| {
        assert_rejected(&sequence(PROGRAM, &[waypoint, "follow target 10"]), cause);
    };
    rejects("follow branching 7 true", "no `if`, loop or `?` at p.c:7");
    rejects("follow branching 9 perhaps", "`perhaps` is not true, false");
    rejects("follow assumption 9", "without a constraint");
    rejects("follow assumption 9 y == 1", "`y == 1` at p.c:9");
    rejects("follow assumption 9 x = 14", "has no place in it");
    rejects("follow assumption 9 0) || (1", "has no place in it");
    rejects("follow assumption 9 twice(x)", "a call has no place in it");
    rejects("follow target 10", "only the end of the last segment");
    assert_rejected(&sequence(PROGRAM, &["follow target 99"]), "is in no statement");
    assert_rejected(&sequence(PROGRAM, &["follow branching 9 true"]), "must end with the target");
}
