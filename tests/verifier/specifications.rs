//! Specification automata: `verify --spec`.

use crate::command::{Finished, Folder};

const FALSE: (i32, &str) = (10, "FALSE(unreach-call)");
const TRUE: (i32, &str) = (0, "TRUE");

const EACH_ERROR: &str = r#"CONTROL AUTOMATON MultiErrors
INITIAL STATE Init;
STATE USEALL Init:
MATCH {__VERIFIER_error($?)}
    -> PRINTONCE "$rawstatement in line $line"
        GOTO Init;
END AUTOMATON
"#;

const ERRORS: &str = "extern void __VERIFIER_error(int);
extern int __VERIFIER_nondet_int(void);
void never(void) { __VERIFIER_error(9); }
int main(void) {
    for (int state = 0;;) {
        int input = __VERIFIER_nondet_int();
        if (state == 0 && input == 4) state = 1;
        else if (state == 1 && input == 5) __VERIFIER_error(1);
        else if (state == 2) __VERIFIER_error(2);
        else if (input == 6) __VERIFIER_error(3);
    }
}";

const LOCKING: &str = "OBSERVER AUTOMATON Locking
INITIAL STATE Free;
STATE USEFIRST Free:
  MATCH {lock($?)} -> GOTO Held;  // Comments are as in C.
  MATCH {unlock($?)} -> ERROR;
STATE USEFIRST Held:
  MATCH {unlock($?)} -> GOTO Free;
  MATCH {lock($?)} || MATCH EXIT -> ERROR;
  TRUE -> GOTO Held;
END AUTOMATON
";

const PRELUDE: &str = "int __VERIFIER_nondet_int(void); void exit(int); int atexit(void (*)(void));
void lock(void) {} void unlock(void) {} int f(int a, int b) { return a; } void g(int a) {}
";

/// The body of `main` starts in line 3.
fn folder(automaton: &str, body: &str) -> Folder {
    Folder::with(&[("a.spc", automaton), ("p.c", &format!("{PRELUDE}int main(void) {{ {body} }}"))])
}

fn check(automaton: &str, body: &str) -> Finished {
    folder(automaton, body).verify("--timeout 20 --spec a.spc p.c")
}

/// An automaton `A` that starts in `S`, whose definition is in line 2.
fn automaton(states: &str) -> String {
    format!("AUTOMATON A INITIAL STATE S;\nSTATE {states}\nEND AUTOMATON")
}

#[test]
fn an_automaton_that_only_prints_has_an_answer_for_each_message() {
    let folder = Folder::with(&[("a.spc", EACH_ERROR), ("p3.c", ERRORS)]);
    let run = folder.verify("--spec a.spc --rers r p3.c");
    assert_eq!(run.answer(), FALSE);
    assert_eq!(
        run.answers(),
        [
            r#"MultiErrors "__VERIFIER_error(1); in line 8": FALSE(unreach-call)"#,
            r#"MultiErrors "__VERIFIER_error(2); in line 9": TRUE"#,
            r#"MultiErrors "__VERIFIER_error(3); in line 10": FALSE(unreach-call)"#,
            r#"MultiErrors "__VERIFIER_error(9); in line 3": TRUE"#,
        ]
    );
    assert_eq!(folder.read("r/Problem3.csv"), "3,1,true\n3,2,false\n3,3,true\n3,9,false\n");
    assert!(
        folder
            .read("r/Problem3-inputs.txt")
            .contains("error_1 reachable via input sequence\n[4, 5]")
    );
}

#[test]
fn no_error_is_called_unreachable_while_one_without_a_number_is_reached() {
    let program = "void __VERIFIER_error(int);
        int main(void) { int n = 1; if (n == 2) __VERIFIER_error(1); __VERIFIER_error(n); }";
    let folder = Folder::with(&[("a.spc", EACH_ERROR), ("p3.c", program)]);
    assert_eq!(folder.verify("--spec a.spc --rers r p3.c").answers().len(), 2);
    assert_eq!(folder.read("r/Problem3.csv"), "");
}

#[test]
fn every_engine_follows_an_automaton_with_several_states() {
    let body = |last| {
        format!(
            "int held = 0;
            while (__VERIFIER_nondet_int()) {{ if (held) unlock(); else lock(); held = !held; }}
            if ({last}) unlock();"
        )
    };
    for config in [
        "default",
        "symbolic",
        "value",
        "smg",
        "smg-cegar",
        "counters",
        "predator-style",
        "explicit",
    ] {
        let arguments = format!("--timeout 20 --config {config} --spec a.spc p.c");
        for (last, expected) in [("held", TRUE), ("1", FALSE), ("0", FALSE)] {
            let run = folder(LOCKING, &body(last)).verify(&arguments);
            assert_eq!(run.answer(), expected, "{config} {last}");
        }
    }
}

#[test]
fn a_violation_is_explained_by_the_state_and_where_it_was_entered() {
    let run = folder(LOCKING, "lock();\nlock();").verify("--json --spec a.spc p.c").json();
    let found = &run["results"][0]["counterexample"];
    assert_eq!((&found["kind"], &found["location"]["line"]), (&"automaton".into(), &4.into()));
    assert_eq!(found["detail"], "`Locking` reports this call in state Held");
    assert_eq!(found["history"][0]["location"]["line"], 3);
}

#[test]
fn a_call_counts_however_it_is_made() {
    let locks = [
        "(lock)();",
        "void (*call)(void) = __VERIFIER_nondet_int() ? lock : unlock; call();",
        "int x = (lock(), 1) + 2;",
        "\n#define TWICE lock(); unlock(); lock()\nTWICE;",
    ];
    for lock in locks {
        assert_eq!(check(LOCKING, lock).answer(), FALSE, "{lock}");
    }
    let balanced = [
        "void (*calls[])(void) = {lock, unlock}; for (int i = 0; i < 4; i++) calls[i % 2]();",
        "lock(); atexit(unlock); exit(0);",
        "return sizeof((lock(), 1));",
    ];
    for body in balanced {
        assert_eq!(check(LOCKING, body).answer(), TRUE, "{body}");
    }
}

#[test]
fn inputs_and_library_functions_are_calls_but_what_the_library_calls_is_not() {
    let forbid = |name| automaton(&format!("S: MATCH FUNCTIONCALL \"{name}\" -> ERROR;"));
    assert_eq!(
        check(&forbid("__VERIFIER_nondet_int"), "g(__VERIFIER_nondet_int());").answer(),
        FALSE
    );
    assert_eq!(check(&forbid("exit"), "exit(0);").answer(), FALSE);
    let returning = check(&forbid("exit"), "return 0;");
    assert_eq!(returning.answer(), TRUE);
    assert!(returning.stderr.contains("A names `exit`, which the program never calls"));
}

#[test]
fn a_function_is_known_by_each_of_its_names() {
    let verify = |pattern: &str, program: &str| {
        let forbid = automaton(&format!("S: MATCH {{{pattern}}} -> ERROR;"));
        Folder::with(&[("a.spc", &forbid), ("p.c", program)]).verify("--spec a.spc p.c")
    };
    let redirected = r#"#include <stdio.h>
        int main(void) { int x; return (*sscanf)("1", "%d", &x); }"#;
    assert_eq!(verify("sscanf($?)", redirected).answer(), FALSE);
    let stubs = r#"void stub(void) {}
        void lock(void) __attribute__((alias("stub"))), unlock(void) __attribute__((alias("stub")));"#;
    let with = |body| format!("{stubs} int main(int count, char **words) {{ {body} }}");
    assert_eq!(verify("lock()", &with("void (*call)(void) = lock; call();")).answer(), FALSE);
    assert_eq!(verify("lock()", &with("unlock(); if (count < 0) lock();")).answer(), TRUE);
    let guarded = r#"void stub(int *p) {} void release(int *) __attribute__((alias("stub")));
        int main(void) { int guard __attribute__((cleanup(release))); }"#;
    assert_eq!(verify("release($?)", guarded).answer(), FALSE);
}

#[test]
fn a_pattern_that_matches_no_call_gets_a_note() {
    let forbid = |pattern| automaton(&format!("S: MATCH {{{pattern}}} -> ERROR;"));
    let body = "\n#define LIMIT 3\nint größe = 0; g(LIMIT); g(größe);";
    let idle = check(&forbid("g(LIMIT)"), body);
    assert_eq!(idle.answer(), TRUE);
    let note =
        "no call matches `g(LIMIT)` of A; after preprocessing, the one in line 5 reads `g(3);`";
    assert!(idle.stderr.contains(note), "{}", idle.stderr);
    let matched = check(&forbid("g(größe)"), body);
    assert_eq!((matched.answer(), matched.stderr.as_str()), (FALSE, ""));
}

#[test]
fn arguments_are_matched_and_quoted_by_their_text() {
    let spec = automaton(r#"S: MATCH {f($1, 2)} -> PRINTONCE "$1 at $file:$line" GOTO S;"#);
    let run = check(
        &spec,
        "int two = 2; f(1, two);\nf(two + 1, (2));\n#define BOTH f(7,2); f(8, 3)\nBOTH;",
    );
    let expected =
        [r#"A "7 at p.c:6": FALSE(unreach-call)"#, r#"A "two + 1 at p.c:4": FALSE(unreach-call)"#];
    assert_eq!(run.answers(), expected);
}

#[test]
fn useall_takes_every_transition_and_usefirst_only_one() {
    let states = "S: MATCH {g($?)} -> GOTO T; MATCH {g(1)} -> GOTO U;
        STATE T: MATCH {lock()} -> ERROR(\"t\"); STATE U: MATCH {unlock()} -> ERROR(\"u\");";
    for (mode, u) in [("USEALL", FALSE.1), ("", FALSE.1), ("USEFIRST", "")] {
        let run = check(&automaton(&format!("{mode} {states}")), "g(1); lock(); unlock();");
        assert_eq!(run.answer(), FALSE);
        let found = run.answers().into_iter().find_map(|line| line.strip_prefix("A \"u\": "));
        assert_eq!(found.unwrap_or_default(), u, "{mode}");
    }
}

#[test]
fn error_ends_the_run_of_an_automaton() {
    let run = check(&automaton(r#"S: MATCH {g($1)} -> ERROR("$1");"#), "g(1); g(2);");
    assert_eq!(run.answers(), [r#"A "1": FALSE(unreach-call)"#, r#"A "2": TRUE"#]);
}

#[test]
fn messages_beside_an_error_are_no_violations() {
    let spec = automaton(
        r#"S: MATCH {g($1)} -> PRINTONCE "once $1" PRINT "each $1" GOTO S; MATCH {lock()} -> ERROR;"#,
    );
    let laps = "for (int i = 0; i < 3; i++) g(i);";
    let safe = check(&spec, laps);
    assert_eq!(safe.stdout, "Message: once i\nMessage: each i\nVerification result: TRUE\n");
    let failing =
        folder(&spec, &format!("{laps} lock();")).verify("--json --spec a.spc p.c").json();
    assert_eq!(failing["messages"], serde_json::json!(["once i", "each i"]));
    let listed = &failing["results"][0]["counterexample"]["messages"];
    assert_eq!(*listed, serde_json::json!(["each i", "each i", "each i"]));
}

#[test]
fn automata_and_properties_are_each_checked_as_if_alone() {
    let both = format!("{LOCKING}{}", automaton("S: MATCH {g($?)} -> ERROR;"));
    let run = folder(&both, "unlock(); g(1); int a[1]; a[1] = 0;")
        .verify("--spec a.spc -p valid-memsafety p.c");
    let expected = [
        "A: FALSE(unreach-call)",
        "Locking: FALSE(unreach-call)",
        "valid-memsafety: FALSE(valid-deref)",
    ];
    assert_eq!(run.answers(), expected);
}

#[test]
fn two_files_may_not_define_one_name() {
    let folder = folder(LOCKING, "");
    folder.write("b.spc", LOCKING.as_bytes());
    assert_eq!(folder.verify("--spec a.spc --spec ./a.spc p.c").answer(), TRUE);
    let run = folder.verify("--spec a.spc --spec b.spc p.c");
    let message = "b.spc:1: the automaton `Locking` is also defined in a.spc";
    assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
}

#[test]
fn an_automaton_given_as_a_property_is_sent_to_spec() {
    let run = folder(LOCKING, "").verify("-p a.spc p.c");
    assert!(run.status == 2 && run.stderr.contains("goes with --spec"), "{run:?}");
}

#[test]
fn a_function_without_a_body_rules_out_true() {
    let folder = Folder::with(&[
        ("a.spc", LOCKING),
        ("p.c", "void lock(), unlock(); int main() { lock(); unlock(); }"),
    ]);
    assert_eq!(folder.verify("--spec a.spc p.c").status, 20);
    assert_eq!(folder.verify("--assume-undefined-functions --spec a.spc p.c").answer(), TRUE);
}

#[test]
fn an_end_that_the_automaton_would_miss_rules_out_true() {
    let run = check(LOCKING, "void pthread_exit(void *); lock(); pthread_exit(0);");
    assert!(run.answer().1.contains("`pthread_exit` beside `MATCH EXIT`"), "{run:?}");
}

#[test]
fn witnesses_are_validated_against_the_automaton() {
    let spec = automaton(r#"S: MATCH {g($1)} -> PRINT "../$1" GOTO S;"#);
    let folder =
        folder(&spec, "int x = __VERIFIER_nondet_int();\nif (x == 5) g(1);\nif (x != x) g(2);");
    folder.verify("--witness-dir w --spec a.spc p.c");
    for (witness, answer) in
        [("1.witness.yml", FALSE), ("1.witness.graphml", FALSE), ("2.witness.yml", TRUE)]
    {
        let arguments = ["validate", "--spec", "a.spc", "p.c", "-w", &format!("w/A-{witness}")];
        let run = folder.heapmark(&arguments);
        assert_eq!(run.answer(), answer, "{witness}");
    }
}

#[test]
fn a_file_from_windows_gives_the_same_answers() {
    let saved = format!("\u{feff}{}", EACH_ERROR.replace('\n', "\r\n"));
    let folder = Folder::with(&[("a.spc", EACH_ERROR), ("b.spc", &saved), ("p.c", ERRORS)]);
    assert_eq!(folder.verify("--spec b.spc p.c").stdout, folder.verify("--spec a.spc p.c").stdout);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let cases = [
        ("S: MATCH {g($?)} -> STOP;", "`STOP` is not supported"),
        ("S: MATCH {g($1)} -> ASSUME {$1 > 0} ERROR;", "`ASSUME` is not supported"),
        ("S: MATCH {g($?)} -> DO n = n + 1 GOTO S;", "`DO` is not supported"),
        ("S: CHECK(\"x\") -> ERROR;", "`CHECK` is not supported"),
        ("S: TARGET STATE T:", "`TARGET` is not supported"),
        ("S: MATCH LABEL [ERROR] -> ERROR;", "`MATCH LABEL` is not supported"),
        ("S: MATCH [g.*] -> ERROR;", "`MATCH` with a regular expression is not supported"),
        ("S: MATCH \"g(1);\" -> ERROR;", "`MATCH` with a string is not supported"),
        ("S: MATCH {$1 = f($?)} -> ERROR;", "an assignment in a pattern is not supported"),
        ("S: MATCH {g(&$1)} -> ERROR;", "a joker within an argument, as in `&$1`, is not"),
        ("S: MATCH {__builtin_trap()} -> ERROR;", "a pattern for the builtin `__builtin_trap`"),
        ("S: MATCH {g($?)} -> ERROR(\"$states\");", "`$states` is not supported"),
        ("S: !MATCH {g($?)} -> ERROR;", "a trigger that holds at statements other than calls"),
        ("S: MATCH {g($?)} -> ERROR(\"$1\");", "the trigger does not always give `$1` a value"),
        ("S: MATCH EXIT || TRUE && FALSE -> ERROR;", "`&&` beside `||` needs parentheses"),
        ("S: MATCH EXIT -> GOTO T;", "the state `T` is not defined"),
        ("S: STATE S:", "the state `S` is defined twice"),
        ("S: MATCH {g( -> ERROR;", "expected a pattern in braces, but found a pattern that is not"),
        (&format!("S: {}", "(".repeat(5000)), "nested deeper than the limit of 100"),
    ];
    for (states, cause) in cases {
        let run = check(&automaton(states), "");
        let expected = format!("error: a.spc:2: {cause}");
        assert!(run.status == 2 && run.stderr.starts_with(&expected), "{states:.80}: {run:?}");
    }
    assert!(check("", "").stderr.starts_with("error: a.spc:1: expected `AUTOMATON`"));
}

#[test]
fn too_many_sets_of_states_are_refused() {
    // It remembers which of the last twelve calls were `g(1)`.
    let chain = (0..12).map(|n| format!("STATE T{n}: MATCH {{g($?)}} -> GOTO T{};", n + 1));
    let start = "S: MATCH {g($?)} -> GOTO S; MATCH {g(1)} -> GOTO T0;";
    let run = check(
        &automaton(&format!("{start} {} STATE T12:", String::from_iter(chain))),
        "g(0); g(1);",
    );
    assert!(run.status == 2 && run.stderr.contains("limit of 1000 sets of states"), "{run:?}");
}
