//! Carries out a declarative adapter. No shell is involved, so each argument arrives as it is.

mod arguments;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::unistd::{AccessFlags, access};

use super::adapter_file::{AdapterFile, Rule, Version};
use super::{Adapter, Call, Ended, Identity, Reading, Tool};
use crate::results::Status;
use crate::runner::Result;
use crate::runner::exec::{Exit, Termination};
use crate::task::{paths, replace_variables};

struct Declarative {
    file: AdapterFile,
    executable: PathBuf,
    directory: PathBuf,
}

/// Loads a tool. It is `itself`, or is in `tool_directory`, or else is looked for beside its
/// adapter, on `PATH` and in the working directory.
pub fn load(
    file: AdapterFile,
    module: &str,
    tool_directory: Option<&Path>,
    beside_adapter: Option<&Path>,
    itself: Option<&Path>,
) -> Result<Tool, String> {
    let (executable, depth) = match itself {
        Some(executable) => (executable.to_owned(), 1),
        None => locate(&file.executables, tool_directory, beside_adapter)?,
    };
    let real = executable.canonicalize().map_err(|e| format!("{}: {e}", executable.display()))?;
    let directory = real.ancestors().nth(depth).unwrap_or(Path::new("/")).to_owned();
    // As BenchExec spells it: normalised, and never a bare name that PATH would resolve.
    let executable = match paths::normalise(&executable) {
        bare if bare.components().count() == 1 => Path::new(".").join(bare),
        path => path,
    };
    let tool = Declarative { file, executable, directory };
    let variable = |(name, value): (&String, &String)| {
        (name.clone(), Some(replace_variables(value, |name| tool.own_variable(name))))
    };
    let identity = Identity {
        name: tool.file.name.clone(),
        module: module.to_owned(),
        version: tool.file.version.as_ref().map(|how| version(&real, how)).unwrap_or_default(),
        executable: tool.executable.clone(),
        files: tool.file.files.iter().flat_map(|p| paths::expand(p, &tool.directory)).collect(),
        directory: paths::absolute(Path::new(".")),
        environment: tool.file.environment.iter().map(variable).collect(),
        adapter: tool.file.text.clone(),
        answers_many: !tool.file.answers.is_empty(),
        validation_options: tool.file.validation_options.clone(),
        program_options: tool.file.program_options.clone(),
    };
    Ok(Tool { identity, adapter: Box::new(tool) })
}

/// The first executable that exists, and how deep it lies in the tool's directory.
fn locate(
    executables: &[String],
    tool_directory: Option<&Path>,
    beside_adapter: Option<&Path>,
) -> Result<(PathBuf, usize), String> {
    let candidates = |within: &Path| match tool_directory {
        Some(directory) => vec![directory.join(within)],
        None => {
            let name = within.file_name().unwrap_or_default();
            let on_path = paths::on_search_path(name);
            let beside = beside_adapter.map(|directory| directory.join(within));
            beside.into_iter().chain(on_path).chain([name.into(), within.into()]).collect()
        }
    };
    let is_executable = |path: &PathBuf| path.is_file() && access(path, AccessFlags::X_OK).is_ok();
    let found = executables.iter().map(Path::new).find_map(|within| {
        let depth = if within.is_absolute() { 1 } else { within.components().count() };
        Some((candidates(within).into_iter().find(is_executable)?, depth))
    });
    found.ok_or_else(|| {
        let mut paths = executables.iter().flat_map(|within| candidates(Path::new(within)));
        if let Some(file) = paths.find(|path| path.is_file()) {
            return format!("{} is not executable; `chmod +x` makes it so", file.display());
        }
        let names = executables.join("` or `");
        match tool_directory {
            Some(directory) => format!("there is no executable `{names}` in {}", directory.display()),
            None => format!(
                "there is no executable `{names}` on PATH or here; say where with --tool-directory DIR"
            ),
        }
    })
}

fn version(executable: &Path, how: &Version) -> String {
    let output = Command::new(executable).args(&how.arguments).stdin(Stdio::null()).output();
    let output = output.ok().filter(|output| output.status.success());
    let output = output.map(|output| [output.stdout, output.stderr].concat()).unwrap_or_default();
    let output = String::from_utf8_lossy(&output);
    let found = match &how.pattern {
        Some(pattern) => {
            pattern.0.captures(&output).and_then(|groups| groups.get(1)).map(|m| m.as_str())
        }
        None => Some(&*output),
    };
    found.unwrap_or_default().trim().to_owned()
}

impl Declarative {
    /// The variables that do not depend on a run.
    fn own_variable(&self, name: &str) -> Option<String> {
        match name {
            "executable" => Some(text(&self.executable)),
            "tool_directory" => Some(text(&self.directory)),
            _ => None,
        }
    }

    fn value(&self, column: &str, output: &str) -> Option<String> {
        let groups = self.file.column_pattern(column)?.ok()?.0.captures(output)?;
        Some(groups.get(1)?.as_str().trim().to_owned())
    }

    /// What the output says of each of several properties. An answer's values are those between
    /// the answer before it and itself, or else those after the last answer.
    fn answers(
        &self,
        &Ended { output, columns, together, .. }: &Ended<'_>,
    ) -> Vec<Option<Reading>> {
        let find = |property: &String| {
            self.file.answers.iter().find_map(|rule| {
                let groups = rule.pattern(property).ok()?.0.captures(output)?;
                let mut status = String::new();
                groups.expand(&rule.status, &mut status);
                (!status.is_empty()).then_some((status, groups.get(0)?.end()))
            })
        };
        let found: Vec<_> = together.iter().map(find).collect();
        let ends: BTreeSet<_> = found.iter().flatten().map(|&(_, end)| end).collect();
        let rest = &output[ends.last().copied().unwrap_or(0)..];
        let read = |(status, end): (String, usize)| {
            let own = &output[ends.range(..end).next_back().copied().unwrap_or(0)..end];
            let value = |column: &String| self.value(column, own).or(self.value(column, rest));
            Reading { status, values: columns.iter().map(value).collect(), answers: Vec::new() }
        };
        found.into_iter().map(|answer| answer.map(read)).collect()
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Adapter for Declarative {
    fn command(&self, call: Call<'_>) -> Result<Vec<String>> {
        Ok(self.command_line(call))
    }

    fn read(&self, run: &Ended<'_>) -> Result<Reading> {
        let first = |rules: &[Rule]| rules.iter().find_map(|rule| apply(rule, run));
        let status = match (first(&self.file.failures), first(&self.file.statuses)) {
            (Some(failure), Some(status)) if Status::from(&*status).answer().is_some() => {
                format!("{failure} ({status})")
            }
            (failure, status) => failure.or(status).unwrap_or_else(|| "ERROR".into()),
        };
        let values = run.columns.iter().map(|column| self.value(column, run.output)).collect();
        Ok(Reading { status, values, answers: self.answers(run) })
    }
}

fn apply(rule: &Rule, run: &Ended<'_>) -> Option<String> {
    let exited_with = |codes: &Vec<i32>| codes.iter().any(|&code| run.exit == Exit::Code(code));
    let timed_out = run.termination.is_some_and(Termination::is_timeout);
    let holds = rule.exit_codes.as_ref().is_none_or(exited_with)
        && rule.timeout.is_none_or(|wanted| wanted == timed_out)
        && rule.argument.as_ref().is_none_or(|argument| run.command.contains(argument));
    let mut status = String::new();
    match &rule.output {
        _ if !holds => return None,
        Some(pattern) => pattern.0.captures(run.output)?.expand(&rule.status, &mut status),
        None => status.clone_from(&rule.status),
    }
    // An empty status is that of a run that has not finished.
    Some(status).filter(|status| !status.is_empty())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use serde_yaml::Value;

    use super::*;
    use crate::runner::definition::{RunLimits, Task};
    use crate::runner::tool::SHIPPED;

    fn shipped(name: &str) -> Declarative {
        let (_, text) = SHIPPED.iter().find(|(known, _)| *known == name).unwrap();
        let file = AdapterFile::parse(Path::new(name), text).unwrap();
        Declarative { file, executable: name.into(), directory: PathBuf::new() }
    }

    fn command(name: &str, options: &[&str]) -> String {
        let task = Task {
            input_files: vec!["a.c".into(), "b.c".into()],
            property_file: Some("p.prp".into()),
            options: serde_yaml::from_str::<Value>("{language: C, data_model: LP64}")
                .unwrap()
                .into(),
            ..Task::default()
        };
        let limits = RunLimits { cpu_time: Some(Duration::from_secs(9)), ..RunLimits::default() };
        let options = options.iter().map(|option| option.to_string()).collect();
        let call = Call { options, task: &task, limits: &limits, witness_directory: None };
        shipped(name).command(call).unwrap().join(" ")
    }

    fn read(name: &str, code: i32, output: &str) -> Reading {
        let (exit, columns) = (Exit::Code(code), &["Total time".to_owned()]);
        let run = Ended { command: &[], exit, termination: None, output, columns, together: &[] };
        shipped(name).read(&run).unwrap()
    }

    /// The tool-info module's tests read the same file.
    #[test]
    fn heapmark_has_the_commands_and_statuses_of_its_tool_info_module() {
        #[derive(serde::Deserialize)]
        struct Cases {
            commands: Vec<Command>,
            statuses: Vec<Ending>,
        }
        #[derive(serde::Deserialize)]
        struct Command {
            options: String,
            inputs: Vec<PathBuf>,
            property: Option<PathBuf>,
            task_options: Value,
            seconds: Option<u64>,
            arguments: String,
        }
        #[derive(serde::Deserialize)]
        struct Ending {
            subcommand: String,
            exit: i32,
            output: String,
            status: String,
        }
        let cases = include_str!("../../../tool-info/cases.json");
        let Cases { commands, statuses } = serde_json::from_str(cases).unwrap();
        let heapmark = shipped("heapmark");
        for case in commands {
            let task = &Task {
                input_files: case.inputs,
                property_file: case.property,
                options: case.task_options.into(),
                ..Task::default()
            };
            let cpu_time = case.seconds.map(Duration::from_secs);
            let limits = &RunLimits { cpu_time, ..RunLimits::default() };
            let options = case.options.split_whitespace().map(String::from).collect();
            let command = heapmark.command(Call { options, task, limits, witness_directory: None });
            assert_eq!(command.unwrap()[1..].join(" "), case.arguments);
        }
        for Ending { subcommand, exit, output, status } in statuses {
            let (command, exit, output) = (&[subcommand], Exit::Code(exit), &output);
            let run =
                Ended { command, exit, termination: None, output, columns: &[], together: &[] };
            assert_eq!(heapmark.read(&run).unwrap().status, status, "{output}");
        }
    }

    #[test]
    fn shipped_adapters_build_their_commands() {
        assert_eq!(command("cbmc", &[]), "cbmc --propertyfile p.prp --64 a.c b.c");
        assert_eq!(
            command("cpachecker", &["-stats"]),
            "cpachecker -stats -timelimit 9s -spec p.prp -64 a.c b.c"
        );
        assert!(
            command("dummy", &[])
                .ends_with("Task options: {'language': 'C', 'data_model': 'LP64'}")
        );
    }

    #[test]
    fn shipped_adapters_read_their_tools() {
        let status = |name, code, output| read(name, code, output).status;
        assert_eq!(status("predatorhp", 0, "FALSE(valid-deref)\r\n"), "false(valid-deref)");
        assert_eq!(status("cbmc", 0, "TRUE\nmore\n"), "ERROR");
        let crashed = "Exception in thread main\nVerification result: TRUE. No violation\n";
        assert_eq!(status("cpachecker", 0, crashed), "EXCEPTION (true)");
        assert_eq!(
            read("cpachecker", 0, "  Total time: 1.5s (max)\n").values,
            [Some("1.5s".into())]
        );
    }
}
