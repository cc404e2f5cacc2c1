//! Many properties from one search, and the files of the RERS challenge.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::command::{Finished, Folder, HEAPMARK};

/// Errors 0 and 2 are reached after `2, 1` and `2, 1, 3`, and 1 and 3 never. None ends the program.
const MACHINE: &str = "
int __VERIFIER_nondet_int(void);
void error_0(void) {} void error_1(void) {} void error_2(void) {} void error_3(void) {}
int state;
int main(void) {
    while (1) {
        int input = __VERIFIER_nondet_int();
        if (input < 1 || input > 3) return 0;
        if (state == 0 && input == 2) state = 1;
        else if (state == 1 && input == 1) { error_0(); state = 2; }
        else if (state == 2 && input == 3) { error_2(); state = 0; }
        if (state == 3) error_1();
        if (input == 4) error_3();
    }
}";

/// Error 0 is easy, and no engine decides error 1.
const HARD: &str = "
unsigned long long __VERIFIER_nondet_ulonglong(void);
void error_0(void) {} void error_1(void) {}
int main(void) {
    if (__VERIFIER_nondet_ulonglong() == 7) error_0();
    unsigned long long x = 1;
    for (unsigned long long i = 0; i < 1ULL << 62; i++) x = x * x + i;
    if (x == 12345) error_1();
}";

const FALSE: &str = "FALSE(unreach-call)";

/// A folder with the program as `p7.c`, and the arguments that ask for so many of its errors.
fn with_errors(program: &str, count: usize) -> (Folder, String) {
    let folder = Folder::with(&[("p7.c", program)]);
    let arguments = (0..count).map(|n| {
        let property = format!("CHECK( init(main()), LTL(G ! call(error_{n}())) )");
        folder.write(&format!("e{n}.prp"), property.as_bytes());
        format!("-p e{n}.prp ")
    });
    let arguments = arguments.collect::<String>() + "p7.c";
    (folder, arguments)
}

fn verdicts(run: &Finished) -> Vec<&str> {
    run.answers().into_iter().map(|line| line.split_once(": ").unwrap().1).collect()
}

#[test]
fn each_engine_answers_each_property_once() {
    let (folder, arguments) = with_errors(MACHINE, 4);
    for config in ["default", "symbolic", "value", "smg-cegar", "explicit"] {
        let run = folder.verify(&format!("--timeout 20 --config {config} {arguments}"));
        assert_eq!(
            (run.status, verdicts(&run)),
            (10, vec![FALSE, "TRUE", FALSE, "TRUE"]),
            "{config}"
        );
    }
}

#[test]
fn an_error_that_ends_the_program_hides_what_is_behind_it() {
    let program = "void abort(void); void error_0(void) { abort(); } void error_1(void) {}
        int main(void) { error_0(); error_1(); }";
    let (folder, arguments) = with_errors(program, 2);
    assert_eq!(verdicts(&folder.verify(&arguments)), [FALSE, "TRUE"]);
}

#[test]
fn what_is_unsupported_behind_one_error_rules_out_true_for_the_others() {
    let program = "void error_0(void); void error_1(void) {} int main(void) { error_0(); }";
    let (folder, arguments) = with_errors(program, 2);
    let run = folder.verify(&arguments);
    assert!(
        verdicts(&run)[0] == FALSE && verdicts(&run)[1].starts_with("UNKNOWN (unsupported"),
        "{run:?}"
    );
}

#[test]
fn each_violation_has_a_witness_of_its_own() {
    let (folder, arguments) = with_errors(MACHINE, 4);
    folder.verify(&format!("--witness-dir w {arguments}"));
    for (witness, error) in [("e0.witness.yml", "error_0"), ("e2.witness.graphml", "error_2")] {
        let run = folder.validate(&format!("p7.c -w w/{witness}"));
        assert!(run.answer() == (10, FALSE) && run.stdout.contains(error), "{run:?}");
    }
}

#[test]
fn property_files_of_one_name_share_neither_result_lines_nor_files() {
    let (folder, _) = with_errors(MACHINE, 3);
    folder.write("other/e0.prp", folder.read("e2.prp").as_bytes());
    let run = folder.verify("--witness-dir w -p e0.prp -p other/e0.prp p7.c");
    assert!(run.stdout.contains("for e0: FALSE") && run.stdout.contains("for e0-2: FALSE"));
    assert!(folder.read("w/e0.witness.yml").contains("error_0"));
    assert!(folder.read("w/e0-2.witness.yml").contains("error_2"));
}

#[test]
fn a_forbidden_library_function_gets_no_answer_from_how_it_is_modelled() {
    let verify = |function: &str, body: &str| {
        let property = format!("CHECK( init(main()), LTL(G ! call({function}())) )");
        let program = format!(
            "void *malloc(unsigned long), *calloc(unsigned long, unsigned long);
            void *alloca(unsigned long); int __VERIFIER_nondet_int(void);
            int main(void) {{ {body}; }}"
        );
        Folder::with(&[("f.prp", &property), ("p.c", &program)]).verify("-p f.prp p.c")
    };
    assert_eq!(verify("malloc", "malloc(1)").answer(), (10, FALSE));
    let inner = verify("malloc", "calloc(1, 1)");
    assert!(inner.answer().1.starts_with("UNKNOWN (the model of `calloc` calls `malloc`"));
    for call in ["alloca(1)", "__VERIFIER_nondet_int()", "__builtin_trap()"] {
        let function = call.split_once('(').unwrap().0;
        let answer = format!("UNKNOWN (unsupported property: unreach-call of `{function}`)");
        assert_eq!(verify(function, call).answer(), (20, answer.as_str()));
    }
}

#[test]
fn forbidden_functions_that_are_never_called_get_a_note() {
    let (folder, arguments) = with_errors(MACHINE, 6);
    let run = folder.verify(&arguments);
    assert_eq!(run.stderr, "note: the program never calls `error_4`, `error_5`\n");
}

#[test]
fn assertions_that_are_compiled_away_get_a_note() {
    let folder = Folder::with(&[("a.c", "#include <assert.h>\nint main(void) { assert(0); }")]);
    assert!(!folder.verify("-p assertions a.c").stderr.contains("NDEBUG"));
    let run = folder.verify("-p assertions -DNDEBUG a.c");
    assert_eq!(run.stderr, "note: no assertion is left to check; is NDEBUG defined?\n");
}

#[test]
fn a_timeout_keeps_what_was_found() {
    let (folder, arguments) = with_errors(HARD, 2);
    let run = folder.verify(&format!("--timeout 1 --rers r {arguments}"));
    assert_eq!((run.status, verdicts(&run)), (10, vec![FALSE, "UNKNOWN (timeout)"]));
    assert_eq!(folder.read("r/Problem7.csv"), "7,0,true\n");
}

#[test]
fn a_violation_is_printed_at_once_and_outlasts_sigterm() {
    let (folder, arguments) = with_errors(HARD, 2);
    let mut command = folder.command(HEAPMARK);
    let command = command.args(["verify", "--timeout", "60", "--witness-dir", "w"]);
    let mut child = command.args(arguments.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    let mut lines = output.by_ref().lines().map(Result::unwrap);
    let first = lines.find(|line| line.starts_with("Verification result"));
    assert_eq!(first.unwrap(), format!("Verification result for e0: {FALSE}"));
    assert!(folder.read("w/e0.witness.yml").contains("== 7"));

    kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(Vec::from_iter(lines), ["Verification result for e1: UNKNOWN (terminated)"]);
    assert_eq!(child.wait().unwrap().code(), Some(10));
}

#[test]
fn the_rers_files_hold_each_answer_and_the_shortest_inputs() {
    let (folder, arguments) = with_errors(MACHINE, 4);
    let run = folder.verify(&format!("--rers r --rers-problem 12 -p assertions {arguments}"));
    assert_eq!(run.answers().len(), 5);
    assert_eq!(folder.read("r/Problem12.csv"), "12,0,true\n12,1,false\n12,2,true\n12,3,false\n");
    assert_eq!(
        folder.read("r/Problem12-inputs.txt"),
        "error_0 reachable via input sequence\n[2, 1]\n---------------\n\n\
         error_2 reachable via input sequence\n[2, 1, 3]\n---------------\n\n"
    );
}

#[test]
fn a_sequence_holds_the_numbers_that_scanf_delivers() {
    let program = r#"int scanf(const char *, ...); void error_0(void) {}
        int main(void) {
            int a = 0, b = 0;
            scanf("%d", &a), scanf("%d", &b);
            if (a == 3 && b == 4) error_0();
        }"#;
    let (folder, arguments) = with_errors(program, 1);
    folder.verify(&format!("--rers r {arguments}"));
    assert!(folder.read("r/Problem7-inputs.txt").contains("[3, 4]"));
}

#[test]
fn a_rers_problem_needs_a_number() {
    let run = Folder::with(&[("a.c", "int main(void) {}")]).verify("--rers r a.c");
    assert!(run.status == 2 && run.stderr.contains("a.c: its name ends in no number"), "{run:?}");
}

#[test]
fn the_number_of_threads_changes_no_answer() {
    let (folder, arguments) = with_errors(MACHINE, 4);
    let run = folder.verify(&format!("--config explicit --threads 3 {arguments}"));
    assert_eq!(verdicts(&run), [FALSE, "TRUE", FALSE, "TRUE"]);
    assert_eq!(folder.verify(&format!("--threads 0 {arguments}")).status, 2);
}
