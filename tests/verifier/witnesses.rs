//! Writing and validating SV-COMP's witnesses.

mod automata;
mod invariants;
mod sequences;

use std::fs;

use sha2::{Digest, Sha256};

use crate::command::{Finished, Folder, HEAPMARK};
use crate::programs::check_all;

const CONFIRMED: (i32, &str) = (10, "FALSE(unreach-call)");
const REFUTED: (i32, &str) = (0, "TRUE");

/// The error needs 7 from the first call and then two laps.
const PROGRAM: &str = "\
int __VERIFIER_nondet_int(void);
void reach_error(void);
int twice(int n) { return 2 * n; }
int main(void) {
    int x = __VERIFIER_nondet_int(), laps = 0;
    while (__VERIFIER_nondet_int() && laps < 5)
        laps++;
    switch (x) { case 3: return 0; case 7: x = twice(x); break; default: x = 0; }
    if (x == 14 && laps == 2)
        reach_error();
    return x > 20 ? 1 : 0;
}
";

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A witness in format 2.0 for `p.c`.
fn document(program: &str, entry_type: &str, content: &str) -> String {
    format!(
        "- entry_type: {entry_type}
  metadata:
    format_version: \"2.0\"
    task:
      input_files: [p.c]
      input_file_hashes: {{p.c: \"{}\"}}
      specification: G ! call(reach_error())
      data_model: LP64
      language: C
  content: [{content}]\n",
        sha256(program)
    )
}

fn judge(program: &str, witness: &str) -> Finished {
    Folder::with(&[("p.c", program), ("w", witness)]).validate("--witness w p.c")
}

#[track_caller]
fn assert_rejected(finished: &Finished, cause: &str) {
    assert_eq!((finished.status, finished.stdout.as_str()), (2, ""), "{finished:#?}");
    let names_both = finished.stderr.starts_with("error: w") && finished.stderr.contains(cause);
    assert!(names_both, "{}", finished.stderr);
}

#[test]
fn every_witness_of_the_demo_is_confirmed() {
    check_all("benchmark-defs/demo/*.yml", |task| {
        let (folder, task) = (Folder::with(&[]), fs::canonicalize(task).unwrap());
        let run = |words: &[&str]| -> Finished {
            folder.command(HEAPMARK).args(words).arg(&task).output().unwrap().into()
        };
        let verified = run(&["verify", "--witness-dir", "."]);
        let names = match verified.answer() {
            (0, _) => &["witness.yml"][..],
            (_, "FALSE(valid-memtrack)" | "FALSE(valid-memcleanup)") => &["witness.graphml"],
            _ => &["witness.yml", "witness.graphml"],
        };
        names.iter().try_for_each(|name| {
            let validated = run(&["validate", "--witness", name]);
            let agrees = validated.stdout.contains("The witness is confirmed.\n")
                && validated.answer() == verified.answer();
            if agrees { Ok(()) } else { Err(format!("{name}: {validated:#?}")) }
        })
    });
}

#[test]
fn a_violation_has_the_inputs_and_the_target_at_their_lines_and_columns() {
    let folder = Folder::with(&[("p.c", PROGRAM)]);
    assert_eq!(folder.verify("-p unreach-call --witness-dir . p.c").answer(), CONFIRMED);
    let witness: serde_json::Value = serde_yaml::from_str(&folder.read("witness.yml")).unwrap();
    assert_eq!(witness[0]["metadata"]["task"]["input_file_hashes"]["p.c"], sha256(PROGRAM));
    let segments = witness[0]["content"].as_array().unwrap().iter();
    let waypoints: Vec<_> = segments.map(|item| &item["segment"][0]["waypoint"]).collect();
    let places = waypoints.iter().map(|waypoint| {
        let location = &waypoint["location"];
        format!(
            "{} {}:{}",
            waypoint["type"].as_str().unwrap(),
            location["line"],
            location["column"]
        )
    });
    let lap = "function_return 6:34";
    assert_eq!(Vec::from_iter(places), ["function_return 5:35", lap, lap, lap, "target 10:9"]);
    assert_eq!(waypoints[0]["constraint"]["value"], "\\result == 7");
}

#[test]
fn a_witness_with_another_input_is_refuted_in_both_formats() {
    let folder = Folder::with(&[("p.c", PROGRAM)]);
    folder.verify("-p unreach-call --witness-dir . p.c");
    for name in ["witness.yml", "witness.graphml"] {
        let witness = folder.read(name);
        assert_eq!(judge(PROGRAM, &witness).answer(), CONFIRMED, "{name}");
        let changed = judge(PROGRAM, &witness.replace("== 7", "== 8"));
        assert!(changed.stdout.contains("The witness is refuted.\n"), "{name}: {changed:#?}");
    }
}

#[test]
fn a_witness_with_too_many_inputs_has_only_its_target() {
    let program = PROGRAM.replace("laps < 5", "laps < 20000").replace("laps == 2", "laps == 12000");
    let folder = Folder::with(&[("p.c", &program)]);
    assert_eq!(folder.verify("-p unreach-call --witness-dir . p.c").answer(), CONFIRMED);
    for name in ["witness.yml", "witness.graphml"] {
        let witness = folder.read(name);
        assert!(!witness.contains("\\result"), "{name}");
        assert_eq!(judge(&program, &witness).answer(), CONFIRMED, "{name}");
    }
}

#[test]
fn inputs_of_every_type_survive_both_formats() {
    let program = "\
#define INPUT() __VERIFIER_nondet_int()
_Bool __VERIFIER_nondet_bool(void); char __VERIFIER_nondet_char(void);
long __VERIFIER_nondet_long(void); unsigned long __VERIFIER_nondet_ulong(void);
int __VERIFIER_nondet_int(void); void reach_error(void);
int main(void) {
    if (__VERIFIER_nondet_bool() && __VERIFIER_nondet_char() == -3 && INPUT() == 9
        && __VERIFIER_nondet_long() == -9223372036854775807L - 1
        && __VERIFIER_nondet_ulong() == -1UL)
        reach_error();
}
";
    let folder = Folder::with(&[("p.c", program)]);
    folder.verify("-p unreach-call --data-model LP64 --witness-dir . p.c");
    for name in ["witness.yml", "witness.graphml"] {
        assert_eq!(judge(program, &folder.read(name)).answer(), CONFIRMED, "{name}");
    }
}

#[test]
fn a_program_of_several_files_gets_witnesses_that_name_them() {
    let library = "int __VERIFIER_nondet_int(void);\n\
        void put(int *a) {\n    a[__VERIFIER_nondet_int() == 5] = 1;\n}\n";
    let main = "void put(int *);\nint main(void) { int a[1]; put(a); }\n";
    let folder = Folder::with(&[("main.c", main), ("lib/put.c", library)]);
    folder.verify("-p valid-memsafety --witness-dir . main.c lib/put.c");
    for name in ["witness.yml", "witness.graphml"] {
        assert!(folder.read(name).contains("lib/put.c"), "{name}");
        let validated = folder.validate(&format!("-w {name} main.c lib/put.c"));
        assert_eq!(validated.answer(), (10, "FALSE(valid-deref)"), "{name}");
    }
}

/// Verifies with these arguments, and has both witnesses confirmed with the same.
#[track_caller]
fn assert_own_violation_holds(folder: &Folder, arguments: &str) {
    let verified = folder.verify(&format!("--witness-dir . {arguments}"));
    assert_eq!(verified.status, 10, "{verified:#?}");
    for name in ["witness.yml", "witness.graphml"] {
        let validated = folder.validate(&format!("-w {name} {arguments}"));
        assert_eq!(validated.answer(), verified.answer(), "{name}");
    }
}

#[test]
fn a_witness_is_validated_under_the_assumptions_of_its_verification() {
    let program = "void *malloc(unsigned long); void free(void *); int sensor(void);\n\
        int main(void) {\n int *p = malloc(4);\n if (sensor()) *p = 1;\n free(p);\n}\n";
    let arguments = "-p valid-memsafety --malloc-may-fail --assume-undefined-functions p.c";
    assert_own_violation_holds(&Folder::with(&[("p.c", program)]), arguments);
}

#[test]
fn a_violation_may_be_in_a_constructor() {
    for condition in ["1", "__VERIFIER_nondet_int() == 4"] {
        let program = format!(
            "void reach_error(void); int __VERIFIER_nondet_int(void);\n\
            __attribute__((constructor)) void early(void) {{\n if ({condition}) reach_error();\n}}\n\
            int main(void) {{}}\n"
        );
        assert_own_violation_holds(&Folder::with(&[("p.c", &program)]), "-p unreach-call p.c");
    }
}

#[test]
fn a_place_in_a_header_has_its_true_column_and_is_one_for_all_files() {
    let header = "void reach_error(void); int __VERIFIER_nondet_int(void);\n\
        static inline void check(int n) {\n\
        if   (n  ==  __VERIFIER_nondet_int()  &&  n)   reach_error();\n}\n";
    let main = "#include \"h.h\"\nvoid other(void);\nint main(void) { check(0); other(); }\n";
    let other = "#include \"h.h\"\nvoid other(void) { check(1); }\n";
    let folder = Folder::with(&[("h.h", header), ("main.c", main), ("other.c", other)]);
    assert_own_violation_holds(&folder, "-p unreach-call main.c other.c");
    assert!(folder.read("witness.yml").contains("column: 48"), "{}", folder.read("witness.yml"));
}

#[test]
fn a_witness_for_another_program_is_an_error_but_other_line_ends_are_not() {
    let folder = Folder::with(&[("p.c", PROGRAM)]);
    folder.verify("-p unreach-call --witness-dir . p.c");
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for name in ["witness.yml", "witness.graphml"] {
        let witness = folder.read(name);
        assert_rejected(&judge(&PROGRAM.replace("14", "15"), &witness), "another program");
        assert_eq!(judge(&on_windows(PROGRAM), &on_windows(&witness)).answer(), CONFIRMED);
    }
}

#[test]
fn json_has_the_judgement() {
    let folder = Folder::with(&[("p.c", PROGRAM)]);
    folder.verify("-p unreach-call --witness-dir . p.c");
    let json = folder.validate("--json -w witness.yml p.c").json();
    assert_eq!(json["results"][0]["witness"], "confirmed");
}

#[test]
fn what_is_no_witness_is_an_error() {
    assert_rejected(&judge(PROGRAM, ""), "no entry");
    assert_rejected(&judge(PROGRAM, "<graphml><graph>"), "malformed XML");
    assert_rejected(&judge(PROGRAM, "<html/>"), "no GraphML");
    assert_rejected(&judge(PROGRAM, &document(PROGRAM, "poem", "")), "`poem` is no type of entry");
}
