//! Tools other than heapmark: by a declarative adapter, and by a tool-info module of BenchExec's.

use crate::support::{Finished, Scratch, succeeds, value};

/// What a shell would take apart.
pub const AWKWARD: &str = r#"a b 'c' "d" $(touch ran) `touch ran` \ * ; %j é"#;

/// A benchmark whose tool answers `true` if it gets `AWKWARD` as an option and in a task's name.
pub fn awkward_benchmark() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("tasks/{AWKWARD}.c"), "");
    scratch.write("expected", format!("{AWKWARD}\ntasks/{AWKWARD}.c\n"));
    scratch.script("predatorHP.py", r#"printf '%s\n' "$@" | cmp - expected && echo TRUE"#);
    let body = format!(
        "<option>{AWKWARD}</option><rundefinition/><tasks><include>tasks/*</include></tasks>"
    );
    scratch.write("b.xml", format!("<benchmark tool='predatorhp'>{body}</benchmark>"));
    scratch
}

#[test]
fn names_and_options_reach_the_tool_unchanged() {
    let scratch = awkward_benchmark();
    scratch.run("--no-container").ok();
    assert_eq!(scratch.statuses(), ["true"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn an_adapter_file_adds_a_tool() {
    let scratch = Scratch::new();
    scratch.script(
        "kit/bin/mine",
        r#"[ "$1" = -V ] && echo "mine v1.2" || echo "$MODE $* says BUG(leak)""#,
    );
    scratch.write(
        "kit/mine.yml",
        r"{format_version: 1, name: Mine, executables: [bin/mine], version: {arguments: [-V], pattern: 'v(.*)'},
           environment: {MODE: fast}, arguments: ['-t${time_limit}', '-m${memory_limit}', '${inputs}'],
           statuses: [{status: 'false($1)', output: '^fast -t7 x says BUG\((.*)\)'}], column: '(\w+) ${column}'}",
    );
    let body = "<rundefinition/><tasks><withoutfile>x</withoutfile></tasks><columns><column title='who'>says</column></columns>";
    scratch.write("b.xml", format!("<benchmark tool='mine' timelimit='7 s'>{body}</benchmark>"));
    scratch
        .run("--adapter kit/mine.yml --tool-directory elsewhere")
        .refused("no executable `bin/mine` in elsewhere");
    scratch.write("plain/bin/mine", "");
    scratch.run("--adapter kit/mine.yml --tool-directory plain").refused("mine is not executable");
    scratch.run("--adapter kit/mine.yml").ok();
    let results = scratch.results();
    assert_eq!((&*results.header.tool, &*results.header.version), ("Mine", "1.2"));
    assert_eq!((&*scratch.statuses()[0], value(&results.runs[0], "who")), ("false(leak)", "x"));
}

const MODULE: &str = r#"
import os
from benchexec.tools.template import BaseTool2
class Tool(BaseTool2):
    def name(self): return "Counter"
    def executable(self, locator): return locator.find_executable("sh")
    def environment(self, executable): return {"newEnv": {"ANSWER": "true"}}
    def cmdline(self, executable, options, task, rlimits):
        assert task.identifier != "odd", "not supported"
        return [executable, "-c", task.identifier]
    def determine_result(self, run):
        print("noise")
        return run.output[0]
    def get_value_from_output(self, output, identifier): return os.getpid()
"#;

#[test]
fn other_tools_use_their_tool_info_module_in_one_process() {
    if !succeeds("python3", &["-c", "import benchexec"]) {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("kit/counter.py", MODULE);
    let tasks = ["printenv ANSWER", "echo unknown", "odd", "true"]
        .map(|task| format!("<withoutfile>{task}</withoutfile>"))
        .concat();
    let body =
        format!("<rundefinition/><tasks>{tasks}</tasks><columns><column>pid</column></columns>");
    let run = |tool: &str| {
        scratch.write("b.xml", format!("<benchmark tool='{tool}'>{body}</benchmark>"));
        Finished::of(
            scratch.heapmark("run b.xml --no-container -N 2").env("HEAPMARK_PYTHON", "python3"),
        )
    };
    run("absent").refused("b.xml:1: Unsupported tool \"absent\"");
    assert!(run("kit.counter").ok().stderr.contains("odd: not supported"));
    assert_eq!(scratch.statuses(), ["true", "unknown", "FAILED", "ERROR (tool-info module)"]);
    assert!(scratch.logs().iter().any(|(_, text)| text.ends_with("odd: not supported\n")));
    let runs = scratch.results().runs;
    assert!(!value(&runs[0], "pid").is_empty() && value(&runs[0], "pid") == value(&runs[1], "pid"));
}
