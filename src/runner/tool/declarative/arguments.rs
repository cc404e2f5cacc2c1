//! The command line that a declarative adapter gives a run.

use std::path::PathBuf;

use serde_yaml::Value;

use super::{Declarative, text};
use crate::runner::tool::Call;
use crate::runner::tool::adapter_file::{Arguments, Group, Wildcards};
use crate::task::paths;

impl Declarative {
    pub(super) fn command_line(&self, call: Call<'_>) -> Vec<String> {
        let options = call.options.iter().map(|option| paths::expand_environment(option)).collect();
        let properties = &Vec::from_iter(call.task.property_files().map(text));
        let scope = Scope { tool: self, call: &Call { options, ..call }, properties };
        let arguments = self.file.arguments.iter().flat_map(|arguments| match arguments {
            Arguments::One(template) => scope.expand(template),
            // Each of several property files gets the flag that goes with it.
            Arguments::Group(group) if group.add.iter().any(|t| t.contains("${property_file}")) => {
                let each = properties.chunks(1).map(|properties| Scope { properties, ..scope });
                each.flat_map(|scope| scope.expand_group(group)).collect()
            }
            Arguments::Group(group) => scope.expand_group(group),
        });
        std::iter::once(text(&self.executable)).chain(arguments).collect()
    }
}

/// The variables of one run. Each has any number of values.
#[derive(Clone, Copy)]
struct Scope<'a> {
    tool: &'a Declarative,
    call: &'a Call<'a>,
    properties: &'a [String],
}

impl Scope<'_> {
    fn values(&self, name: &str) -> Vec<String> {
        let Call { options, task, limits, witness_directory } = self.call;
        let witness = task.options["witness_input_file"].as_str();
        let is_witness = |file: &&PathBuf| witness.is_some_and(|name| file.ends_with(name));
        let inputs = task.input_files.iter();
        let one = match name {
            "options" => return options.clone(),
            "input_files" => return inputs.map(|file| text(file)).collect(),
            "inputs" if task.input_files.is_empty() => Some(task.identifier.clone()),
            "inputs" => return inputs.filter(|file| !is_witness(file)).map(|f| text(f)).collect(),
            "witness_file" => inputs.clone().find(is_witness).map(|file| text(file)),
            "witness_directory" => witness_directory.map(text),
            "property_file" => return self.properties.to_vec(),
            "data_model" => task.options["data_model"].as_str().map(str::to_owned),
            "task_options" => (!task.options.is_null()).then(|| python_literal(&task.options)),
            "time_limit" => limits.cpu_time.map(|limit| limit.as_secs_f64().to_string()),
            "memory_limit" => limits.memory.map(|limit| limit.0.to_string()),
            "cores" => limits.cores.map(|limit| limit.to_string()),
            "dashes" if options.iter().any(|option| option.starts_with("--")) => Some("--".into()),
            "dashes" => Some("-".into()),
            _ => self.tool.own_variable(name),
        };
        one.into_iter().collect()
    }

    /// One argument for each value of the template's variables, so none if one has no value.
    fn expand(&self, template: &str) -> Vec<String> {
        let variable = template
            .split_once("${")
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        let Some((before, (name, after))) = variable else { return vec![template.to_owned()] };
        let ends = self.expand(after);
        let with_ends = |value| ends.iter().map(move |end| format!("{before}{value}{end}"));
        self.values(name).into_iter().flat_map(with_ends).collect()
    }

    fn expand_group(&self, group: &Group) -> Vec<String> {
        let matches = |(name, wildcards): (&String, &Wildcards)| {
            self.values(name).iter().any(|value| wildcards.match_with(value))
        };
        let expanded: Vec<_> = group.add.iter().map(|template| self.expand(template)).collect();
        let applies = group.required.iter().all(matches)
            && !group.unless.iter().any(matches)
            && !expanded.iter().any(Vec::is_empty);
        if applies { expanded.concat() } else { Vec::new() }
    }
}

/// A task's options as BenchExec's tools print them.
fn python_literal(value: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
        Value::Sequence(items) => format!("[{}]", list(items.iter().map(python_literal).collect())),
        Value::Mapping(entries) => {
            let entry =
                |(key, value)| format!("{}: {}", python_literal(key), python_literal(value));
            format!("{{{}}}", list(entries.iter().map(entry).collect()))
        }
        Value::Tagged(tagged) => python_literal(&tagged.value),
    }
}
