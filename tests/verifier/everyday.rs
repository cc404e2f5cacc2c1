//! What a C programmer needs around `verify`: a build's flags, SARIF, the header, the manual, and
//! the tutorial.

use serde_json::{Value, json};

use crate::command::Folder;
use crate::native;

/// Two files that are safe only if each is read with its own `SIZE` and `config.h`.
fn project(commands: Value) -> Folder {
    let main = "#include <config.h>\nint get(int); int main(void) { return get(SIZE + EXTRA); }";
    Folder::with(&[
        ("src/main.c", main),
        ("src/get.c", "int get(int i) { int a[SIZE] = {0}; return a[i + OFFSET]; }"),
        ("my include/config.h", "#ifndef EXTRA\n#define EXTRA 1\n#endif"),
        ("build/config.h", "#define OFFSET 0"),
        ("build/get.rsp", "-DSIZE=4\n-include config.h"),
        ("build/compile_commands.json", &commands.to_string()),
    ])
}

fn commands(flags: &str) -> Value {
    let main = format!("cc -I'../my include' -DSIZE=2 {flags} -c ../src/main.c");
    json!([
        {"directory": ".", "file": "../src/main.c", "command": main},
        {"directory": ".", "file": "../src/get.c", "arguments": ["cc", "@get.rsp", "../src/get.c"]},
        {"directory": "/gone", "file": "other.cpp", "command": "c++ 'unfinished"},
    ])
}

const BOTH: &str = "-p valid-memsafety --compile-commands build src/main.c ./src/get.c";

#[test]
fn each_file_gets_its_own_flags_from_the_build() {
    let folder = project(commands(""));
    let run = folder.verify(BOTH);
    assert_eq!((run.answer(), run.stderr.as_str()), ((0, "TRUE"), ""));
    assert_eq!(folder.verify(&format!("{BOTH} -DSIZE=9")).status, 10);

    let faulty = folder.verify(&format!("{BOTH} -DEXTRA=2 --json --witness-dir w")).json();
    let command = faulty["results"][0]["harness"]["command"].as_str().unwrap();
    let (report, _) = native::run(&folder, command);
    assert!(report.contains("stack-buffer-overflow") && report.contains("get.c:1"), "{report}");
}

#[test]
fn a_database_may_be_saved_on_windows_and_reached_through_a_link() {
    let folder = project(json!([]));
    std::os::unix::fs::symlink("build", folder.0.path().join("link")).unwrap();
    let directory = json!(folder.0.path().join("link")).to_string();
    let text = format!("\u{feff}{:#}", commands("")).replace("\".\"", &directory);
    folder.write("build/compile_commands.json", text.replace('\n', "\r\n").as_bytes());
    assert_eq!(folder.verify(BOTH).answer(), (0, "TRUE"));
}

#[test]
fn a_file_outside_the_build_borrows_flags_and_says_so() {
    let folder = project(commands(""));
    folder.write("check.c", b"int get(int); int main(void) { return get(SIZE - 1); }");
    let run = folder.verify("-p valid-memsafety --compile-commands build check.c src/get.c");
    assert_eq!(run.answer(), (0, "TRUE"));
    assert!(run.stderr.contains("gets the flags of src/get.c"), "{run:?}");
}

#[test]
fn the_build_chooses_the_data_model_and_its_first_command_counts() {
    let entry = |flag| json!({"directory": ".", "file": "a.c", "arguments": ["cc", flag]});
    let folder = Folder::with(&[
        ("a.c", "int main(void) { char a[5]; a[sizeof(long)] = 0; }"),
        ("db.json", &json!([entry("-m32"), entry("-m64")]).to_string()),
    ]);
    let run = folder.verify("--compile-commands db.json a.c");
    assert!(run.status == 0 && run.stderr.contains("several ways"), "{run:?}");
    assert_eq!(folder.verify("--compile-commands db.json --data-model LP64 a.c").status, 10);
}

#[test]
fn a_database_that_cannot_be_followed_names_its_cause() {
    let cases = [
        (json!({}), "compile_commands.json:1: not a compilation database"),
        (json!([{"file": "a.c"}]), "missing field `directory`"),
        (json!([{"directory": "../src", "file": "main.c"}]), "neither `arguments` nor `command`"),
        (json!([]), "no command for src/main.c"),
        (commands("'"), "the command for src/main.c: a quotation has no end"),
        (commands("@gone.rsp"), "gone.rsp: cannot be read"),
        (commands("@loop.rsp"), "more than 100 response files"),
        (commands("-m32"), "for another data model than src/main.c"),
        (commands("-funsigned-char"), "src/main.c is compiled with -funsigned-char"),
    ];
    for (database, cause) in cases {
        let folder = project(database);
        folder.write("build/loop.rsp", b"@loop.rsp");
        let run = folder.verify(BOTH);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}

fn sarif(folder: &Folder, arguments: &[&str]) -> Value {
    folder.heapmark(&[&["verify", "--sarif", "out/a.sarif"], arguments].concat());
    let log: Value = serde_json::from_str(&folder.read("out/a.sarif")).unwrap();
    assert_eq!(log["version"], "2.1.0");
    log["runs"][0].clone()
}

#[test]
fn sarif_has_each_fault_once_with_its_place_history_and_stack() {
    let program = "#include <stdlib.h>\nvoid set(int *p) { /* é😀 */ *p = 1; }\n\
        int main(void) { int *p = malloc(4);\nfree(p);\nset(p); }";
    let folder = Folder::with(&[("my src/a#.c", program)]);
    let run = sarif(&folder, &[folder.0.path().join("my src/a#.c").to_str().unwrap()]);
    let [result] = run["results"].as_array().unwrap().as_slice() else { panic!("{run:#}") };
    assert_eq!([&result["ruleId"], &result["level"]], ["use-after-free", "error"]);
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "use-after-free");
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20src/a%23.c");
    assert_eq!(place["region"]["startColumn"], 30);
    let lines = |steps: &Value| -> Vec<Value> {
        let line =
            |step: &Value| step["location"]["physicalLocation"]["region"]["startLine"].clone();
        steps.as_array().unwrap().iter().map(line).collect()
    };
    assert_eq!(lines(&result["codeFlows"][0]["threadFlows"][0]["locations"]), [3, 4, 2]);
    assert_eq!(lines(&result["stacks"][0]["frames"]), [2, 5]);
}

#[test]
fn sarif_tells_a_proof_from_no_answer() {
    let folder = Folder::with(&[("a.c", "int main(void) {}")]);
    let run = sarif(&folder, &["-passertions", "-ptermination", "a.c"]);
    assert_eq!(run["results"], json!([]));
    assert_eq!(run["properties"]["verdicts"]["assertions"], "TRUE");
    let notification = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert!(
        notification["message"]["text"].as_str().unwrap().starts_with("termination is undecided")
    );
}

#[test]
fn sarif_puts_a_block_that_is_never_freed_at_its_allocation() {
    let program = "#include <stdlib.h>\nvoid *p;\nint main(void) { p = malloc(1);\n}";
    let run = sarif(&Folder::with(&[("a.c", program)]), &["-pvalid-memcleanup", "a.c"]);
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
}

#[test]
fn sarif_overwrites_no_source_and_leaves_no_stale_log() {
    let folder = Folder::with(&[("a.c", "int a;"), ("bad.c", "int main("), ("old.sarif", "{}")]);
    assert!(folder.verify("--sarif a.c bad.c").stderr.contains("ends in .sarif"));
    assert_eq!(folder.read("a.c"), "int a;");
    assert_eq!(folder.verify("--sarif old.sarif bad.c").status, 2);
    assert!(!folder.0.path().join("old.sarif").exists());
}

#[test]
fn the_printed_header_serves_a_compiler() {
    let folder = Folder::with(&[("a.c", "#include <heapmark.h>\nvoid f(void) { reach_error(); }")]);
    folder.write("heapmark.h", folder.heapmark(&["header"]).stdout.as_bytes());
    let compile = "gcc -fsyntax-only -std=c99 -pedantic -Wall -Werror -I. a.c";
    assert_eq!(native::run(&folder, compile), (String::new(), true));
}

#[test]
fn the_manual_and_the_completions_know_the_options() {
    let folder = Folder::with(&[("file", "")]);
    assert_eq!(folder.heapmark(&["man", "man/man1"]).status, 0);
    assert!(folder.read("man/man1/heapmark.1").contains(r"heapmark\-verify(1)"));
    assert!(folder.read("man/man1/heapmark-verify.1").contains(r"\-\-compile\-commands"));
    assert!(!folder.0.path().join("man/man1/heapmark-interpret.1").exists());
    assert!(folder.heapmark(&["man", "file"]).stderr.contains("file: cannot be written"));

    folder.write("completions", folder.heapmark(&["completions", "bash"]).stdout.as_bytes());
    let complete = r#". ./completions; COMP_WORDS=(heapmark $0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _heapmark heapmark "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}""#;
    for (typed, offered) in
        [("verify --sa", "--sarif"), ("validate --data-model L", "LP64"), ("int", "")]
    {
        let output = folder.command("bash").args(["-c", complete, typed]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), offered, "{typed}");
    }
}
