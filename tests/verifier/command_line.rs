//! The arguments, result lines and exit statuses of `heapmark verify`.

use serde_json::json;

use crate::command::Folder;

const SAFE: &str = "int main(void) { int a[2]; a[1] = 0; return a[1]; }";
const OVERRUN: &str = "int main(void) { int a[2]; a[2] = 0; }";
const UNREACH: &str = "CHECK( init(main()), LTL(G ! call(fail())) )";
const COVER: &str = "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )";

#[test]
fn each_verdict_has_its_line_and_its_status() {
    let folder = Folder::with(&[("safe.c", SAFE), ("overrun.c", OVERRUN)]);
    let verify = |arguments| folder.verify(arguments);
    assert_eq!(verify("--property valid-memsafety safe.c").answer(), (0, "TRUE"));
    assert_eq!(verify("--property valid-memsafety overrun.c").answer(), (10, "FALSE(valid-deref)"));
    assert_eq!(
        verify("--property termination safe.c").answer(),
        (20, "UNKNOWN (unsupported property: termination)")
    );
}

#[test]
fn a_c_file_is_checked_for_memory_safety_and_assertions() {
    let program = "#include <assert.h>\nint main(void) { assert(sizeof(long) == 3); }";
    let run = Folder::with(&[("a.c", program)]).verify("a.c");
    assert_eq!(run.answers(), ["assertions: FALSE(unreach-call)", "valid-memsafety: TRUE"]);
    assert_eq!(run.status, 10);
}

#[test]
fn violating_one_property_ends_no_path_for_another() {
    let program = "void *malloc(unsigned long); void fail(void) {}
        int main(void) { int x = 2147483647; x++; malloc(1); if (x < 0) fail(); }";
    let run = Folder::with(&[("a.c", program), ("mine.prp", UNREACH)])
        .verify("-p no-overflow -p valid-memsafety -p mine.prp -p unreach-call -p termination a.c");
    let expected = [
        "mine: FALSE(unreach-call)",
        "no-overflow: FALSE(no-overflow)",
        "termination: UNKNOWN (unsupported property: termination)",
        "unreach-call: TRUE",
        "valid-memsafety: FALSE(valid-memtrack)",
    ];
    assert_eq!((run.status, run.answers()), (10, expected.into()));
}

#[test]
fn a_task_brings_its_files_properties_and_data_model() {
    let task = "format_version: '2.0'\ninput_files: [a.c, b.c]\n\
        properties: [{property_file: cover.prp}, {property_file: mine.prp}]\n\
        options: {language: C, data_model: ILP32}";
    let folder = Folder::with(&[
        ("t/task.yml", task),
        ("t/a.c", "void fail(void); int main(void) { if (sizeof(long) == 4) fail(); }"),
        ("t/b.c", "void fail(void) {}"),
        ("t/mine.prp", UNREACH),
        ("t/cover.prp", COVER),
    ]);
    let run = folder.verify("t/task.yml");
    assert_eq!(run.answer(), (10, "FALSE(unreach-call)"));
    assert!(run.stderr.contains("note: skipping cover"), "{run:?}");
    folder.write("t/TASK.YML", task.as_bytes());
    assert_eq!(folder.verify("t/TASK.YML").status, 10);
    assert_eq!(folder.verify("--data-model LP64 t/task.yml").answer(), (0, "TRUE"));
    assert_eq!(folder.verify("-p valid-memsafety t/task.yml").answer(), (0, "TRUE"));
}

#[test]
fn headers_macros_and_the_entry_are_chosen_by_flags() {
    let program =
        "#include <size.h>\nint main(void) {} void other(void) { int a[SIZE]; a[I] = 0; }";
    let folder = Folder::with(&[("a.c", program), ("inc/size.h", "#define SIZE 2")]);
    let status = |flags| folder.verify(&format!("-p valid-memsafety -I inc {flags} a.c")).status;
    assert_eq!(["-DI=2", "-DI=2 --entry other", "-D I=1 --entry other"].map(status), [0, 10, 0]);
}

#[test]
fn the_parameters_of_another_entry_hold_anything() {
    let folder = Folder::with(&[("a.c", "void set(int i) { char a[9]; if (i == 9) a[i] = 0; }")]);
    let run = folder.verify("-p valid-memsafety --entry set a.c");
    assert!(run.stdout.contains("an argument of the entry function = 9 (int)"), "{run:?}");
}

#[test]
fn what_is_assumed_is_listed() {
    let folder = Folder::with(&[(
        "a.c",
        "int sensor(int); int main(void) { return *(int *)(long)sensor(1); }",
    )]);
    let plain = folder.verify("-p valid-memsafety a.c");
    assert!(plain.status == 20 && plain.answer().1.contains("sensor"), "{plain:?}");
    let assumed = folder.verify("-p valid-memsafety --assume-undefined-functions a.c");
    let ending = "Assumed to return any value: sensor\nVerification result: FALSE(valid-deref)\n";
    assert!(assumed.stdout.ends_with(ending), "{assumed:?}");
}

#[test]
fn malloc_fails_only_on_request() {
    let program = "#include <stdlib.h>\nint main(void) { int *p = malloc(4); *p = 1; free(p); }";
    let folder = Folder::with(&[("a.c", program)]);
    assert_eq!(folder.verify("-p valid-memsafety a.c").answer(), (0, "TRUE"));
    let failing = folder.verify("-p valid-memsafety --malloc-may-fail a.c");
    assert_eq!(failing.answer(), (10, "FALSE(valid-deref)"));
    for part in ["null pointer dereference", "malloc(): fails = 1"] {
        assert!(failing.stdout.contains(part), "{}", failing.stdout);
    }
}

#[test]
fn json_is_one_versioned_document() {
    let run =
        Folder::with(&[("a.c", OVERRUN)]).verify("--json -p valid-memsafety -p termination a.c");
    let document = run.json();
    let [unsafe_access, unknown] = [0, 1].map(|index| &document["results"][index]);
    assert_eq!((run.status, &document["format_version"]), (10, &json!(1)));
    assert_eq!(unsafe_access["violation"], "valid-deref");
    assert_eq!(unsafe_access["counterexample"]["kind"], "out-of-bounds");
    assert_eq!(unsafe_access["counterexample"]["location"]["line"], 1);
    assert_eq!(
        (&unknown["property"], &unknown["verdict"]),
        (&json!("termination"), &json!("UNKNOWN"))
    );
}

#[test]
fn statistics_come_before_the_result_line() {
    let run = Folder::with(&[("a.c", SAFE)]).verify("--stats -p valid-memsafety a.c");
    assert_eq!(run.answer(), (0, "TRUE"));
    assert!(run.stdout.contains("CPU seconds: "), "{run:?}");
}

#[test]
fn counterexamples_are_written_to_the_witness_directory() {
    let folder = Folder::with(&[("a.c", OVERRUN)]);
    let run = folder.verify("-p valid-memsafety --witness-dir out/w a.c");
    assert!(run.stdout.starts_with(&folder.read("out/w/valid-memsafety.counterexample.txt")));
    let printed = folder.verify("-p valid-memsafety --witness-dir out/w --json a.c").stdout;
    assert_eq!(folder.read("out/w/valid-memsafety.counterexample.json"), printed);
}

#[test]
fn bad_usage_and_input_name_their_cause_and_answer_nothing() {
    let folder = Folder::with(&[
        ("a.c", SAFE),
        ("bad.c", "int main(void) {\n return 1 +; }"),
        ("bad.prp", "\nCHECK( nonsense"),
        ("cover.prp", COVER),
        ("bad.yml", "format_version: '2.0'\ninput_files: gone.c"),
        ("java.yml", "format_version: '2.0'\ninput_files: a.c\noptions: {language: Java}"),
    ]);
    let cases = [
        ("gone.c", "gone.c"),
        ("bad.c", "bad.c:2:"),
        ("-p bad.prp a.c", "bad.prp:2:"),
        ("-p memsafety a.c", "valid-memsafety"),
        ("-p cover.prp a.c", "no property to verify"),
        ("bad.yml", "bad.yml:2:"),
        ("java.yml", "Java"),
        ("a.c java.yml", "the only file"),
        ("--entry start a.c", "`start` is not defined"),
        ("--timeout 0 a.c", "positive number"),
        ("--data-model LP32 a.c", "ILP32 or LP64"),
        ("--witness-dir a.c a.c", "a.c: cannot be made"),
    ];
    for (arguments, cause) in cases {
        let run = folder.verify(arguments);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}
