//! Tools that misbehave get the right status and leave nothing behind, in every way of running.

use std::collections::HashMap;
use std::process::Stdio;

use nix::sys::signal::Signal;

use crate::support::{Finished, Scratch, Sleeper, modes, signal, until};

const BUSY: &str = "while :; do :; done";

/// A CPU time in which a shell has long started. Under emulation that takes many times as long.
fn ample() -> f64 {
    if std::env::var_os("HEAPMARK_TEST_EMULATED").is_some() { 4.0 } else { 0.3 }
}

fn number(values: &HashMap<String, String>, key: &str) -> f64 {
    values[key].trim_end_matches(['s', 'B']).parse().unwrap()
}

/// Runs a script, in which `SLEEP` never ends, in each mode. Checks why it was stopped, and that
/// no such sleeper is left.
#[track_caller]
fn check(
    flags: &str,
    script: &str,
    reason: Option<&str>,
    more: impl Fn(&HashMap<String, String>, &Scratch),
) {
    for mode in modes() {
        let (scratch, sleeper) = (Scratch::new(), Sleeper::new());
        let values = scratch.exec(&format!("{mode} {flags}"), &script.replace("SLEEP", &sleeper.0));
        eprintln!("with `{mode}`: {values:?}");
        assert_eq!(values.get("terminationreason").map(String::as_str), reason);
        assert_eq!(sleeper.count(), 0);
        more(&values, &scratch);
    }
}

#[test]
fn a_daemon_ends_with_its_run() {
    let script = "(setsid sh -c 'echo up; exec SLEEP' &) | head -1; exit 3";
    check("", script, None, |values, scratch| {
        assert_eq!((&*values["returnvalue"], &*scratch.output()), ("3", "up\n"));
    });
}

#[test]
fn a_daemon_counts_towards_the_cpu_time() {
    let script = format!("(setsid sh -c '{BUSY}' &); SLEEP");
    check("--timelimit 0.3", &script, Some("cputime"), |values, _| {
        assert!(number(values, "cputime") >= 0.3)
    });
}

#[test]
fn the_soft_limit_sends_sigterm() {
    let script = format!("trap 'echo bye; exit 0' TERM; {BUSY}");
    check(
        &format!("--softtimelimit {} --timelimit 60", ample()),
        &script,
        Some("cputime-soft"),
        |values, scratch| {
            assert_eq!((&*values["returnvalue"], &*scratch.output()), ("0", "bye\n"));
        },
    );
}

#[test]
fn ignoring_sigterm_leads_to_the_hard_limit() {
    let script = format!("trap '' TERM; SLEEP & {BUSY}");
    let (soft, hard) = (ample(), 2.0 * ample());
    check(
        &format!("--softtimelimit {soft} --timelimit {hard}"),
        &script,
        Some("cputime-soft"),
        |values, _| {
            assert!(number(values, "cputime") >= hard);
            assert_eq!(values["exitsignal"], "9");
        },
    );
}

#[test]
fn endless_sleep_meets_the_wall_time_limit() {
    check("--walltimelimit 0.3", "SLEEP", Some("walltime"), |values, _| {
        assert!(number(values, "walltime") >= 0.3)
    });
}

#[test]
fn memory_counts_over_all_processes() {
    let hold = |count| {
        format!("for i in $(seq {count}); do dd if=/dev/zero bs=20M count=1 | SLEEP & done; wait")
    };
    check("--memlimit 80MB --walltimelimit 100", &hold(6), Some("memory"), |values, _| {
        assert!(number(values, "memory") > 70e6);
    });
    check("--memlimit 80MB", "dd if=/dev/zero of=/dev/null bs=20M count=1", None, |values, _| {
        assert!((20e6..40e6).contains(&number(values, "memory")));
    });
}

#[test]
fn endless_output_fills_no_disk() {
    check(
        &format!("--timelimit {} --maxOutputSize 10kB", ample()),
        "echo first; yes",
        Some("cputime"),
        |_, scratch| {
            let output = scratch.output();
            assert!(
                output.starts_with("first\n")
                    && output.contains("bytes are left out")
                    && output.len() < 11_000
            );
        },
    );
    check("--output-limit 1MB", "yes", Some("output"), |values, _| {
        assert_eq!(values["exitsignal"], "9")
    });
}

#[test]
fn many_forks_meet_the_process_limit() {
    let forks = |count| format!("for i in $(seq {count}); do SLEEP & done");
    check("--process-limit 20", &(forks(35) + "; wait"), Some("processes"), |_, _| {});
    check("", &forks(60), None, |values, _| assert_eq!(values["returnvalue"], "0"));
}

#[test]
fn a_tool_that_kills_its_parent_leaves_nothing() {
    for mode in ["--no-container", "--no-container --no-cgroups"] {
        let sleeper = Sleeper::new();
        let values = Scratch::new().exec(mode, &format!("{} & kill -9 $PPID; wait", sleeper.0));
        assert_eq!((&*values["exitsignal"], sleeper.count()), ("9", 0));
    }
}

#[test]
fn no_process_outlives_a_killed_runner() {
    for mode in modes() {
        let (scratch, sleeper) = (Scratch::new(), Sleeper::new());
        scratch.shell_benchmark("", &[format!("(setsid {0} &); {0}", sleeper.0)]);
        let mut runner =
            scratch.heapmark(&format!("run b.xml {mode}")).stderr(Stdio::null()).spawn().unwrap();
        until("both sleepers started", || sleeper.count() == 2);
        signal(&mut runner, Signal::SIGKILL);
        until("both sleepers ended", || sleeper.count() == 0);
    }
}

#[test]
fn a_command_that_cannot_start_has_failed() {
    let finished = Finished::of(&mut Scratch::new().heapmark("exec --no-container ./absent")).ok();
    assert!(finished.stdout.ends_with("terminationreason=failed\n"), "{}", finished.stdout);
    assert!(finished.stderr.contains("cannot start ./absent"));
    let scratch = Scratch::new();
    scratch.script("saved", "");
    scratch.write("saved", "#!/bin/sh\r\n");
    let finished = Finished::of(&mut scratch.heapmark("exec --no-container ./saved")).ok();
    assert!(finished.stderr.contains("carriage return"), "{}", finished.stderr);
}

#[test]
fn exec_refuses_to_overwrite_its_input_or_to_do_without_a_required_cgroup() {
    let scratch = Scratch::new();
    let exec =
        |flags| Finished::of(&mut scratch.heapmark(&format!("exec --no-container {flags} cat")));
    scratch.write("data", "kept");
    exec("--input data --output ./data").refused("data is named for two streams");
    exec("--no-cgroups --require-cgroup-subsystem memory").refused("no usable memory cgroup");
    exec("--no-cgroups --memoryNodes 0").refused("no usable cpuset cgroup");
    assert!(exec("--input data --output /dev/stdout").ok().stdout.contains("---\n\n\nkept"));
}

#[test]
fn parallel_runs_get_their_own_cores_and_too_many_are_refused() {
    let scratch = Scratch::new();
    // Each waits for the other, so they are under way at the same time.
    let task = |own, other| {
        format!("touch {own}; until [ -e {other} ]; do sleep 0.05; done; echo =$(nproc)")
    };
    scratch.shell_benchmark("cpuCores='1' walltimelimit='100'", &[task("a", "b"), task("b", "a")]);
    scratch.run("-N 5000").refused("not enough cores: 5000 × 1");
    scratch.run("-M 900TB").refused("not enough memory: 1 × 900 TB");
    scratch.run("--allowedCores 1023").refused("core 1023 cannot be used");
    scratch.run("-c 1 -c -1 --allowedCores 0").refused("needs a core limit");
    assert!(!scratch.path("results").exists());
    if std::thread::available_parallelism().unwrap().get() > 1 {
        scratch.run("-N 2 --no-container").ok();
        let runs = scratch.results().runs;
        assert_eq!(scratch.statuses(), ["1", "1"]);
        assert_ne!(runs[0].values.get("cpuCores"), runs[1].values.get("cpuCores"));
    }
}

#[test]
fn without_cgroups_the_user_is_told_once_and_each_run_records_it() {
    let scratch = Scratch::new();
    let hog = "dd if=/dev/zero bs=60M count=1 | sleep 100";
    scratch.shell_benchmark("memlimit='50 MB'", &["echo =true", hog]);
    let stderr = scratch.run("--no-cgroups").ok().stderr;
    assert_eq!(stderr.matches("measured by process accounting").count(), 1, "{stderr}");
    assert_eq!(scratch.statuses(), ["true", "OUT OF MEMORY"]);
    assert!(
        scratch
            .results()
            .runs
            .iter()
            .all(|run| run.values.get("measurement") == Some("process-accounting"))
    );
}

/// scripts/test_cgroup_v2.sh says what must measure, so that a silent fallback cannot pass.
#[test]
fn doctor_names_the_mechanism_that_runs_get() {
    let scratch = Scratch::new();
    let mechanism = &scratch.exec("--no-container", "true")["measurement"];
    let report = Finished::of(&mut scratch.heapmark("doctor")).ok().stdout;
    assert!(report.contains(&format!("measured by {mechanism}\n")), "{report}");
    if let Ok(expected) = std::env::var("HEAPMARK_TEST_MECHANISM") {
        assert_eq!(*mechanism, expected);
    }
}
