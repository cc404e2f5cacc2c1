//! Benchmark definitions in BenchExec's format, and the runs that they stand for.
//! This file holds a definition as it is written; `planner` looks for the files that it names.

mod limits;
mod plan;
mod planner;
mod selection;
mod variables;
mod xml;

pub use limits::{LimitSettings, RunLimits, Setting};
pub use plan::{Block, Plan, Planned, Question, RunSet, Task};
pub use selection::Selection;
pub use variables::Variables;

use std::path::PathBuf;

/// The text of an element, and its line for error messages.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub line: usize,
}

/// `<benchmark>`.
#[derive(Debug)]
pub struct Definition {
    pub file: PathBuf,
    pub tool: Text,
    pub display_name: Option<String>,
    pub limits: RunLimits,
    pub parallel_runs: Option<usize>,
    pub requirements: Requirements,
    pub result_files: Vec<String>,
    pub columns: Vec<Column>,
    common: Common,
    task_sets: Vec<TaskSet>,
    run_definitions: Vec<RunDefinition>,
}

/// `<require>`: what a machine must offer.
#[derive(Debug, Default)]
pub struct Requirements {
    pub cpu_model: Option<String>,
    pub cores: Option<usize>,
    pub memory: Option<super::units::Bytes>,
}

/// `<column>`: a value to find in the tool's output.
#[derive(Debug)]
pub struct Column {
    pub title: String,
    pub pattern: String,
    /// `numberOfDigits`: how many follow the decimal point.
    pub digits: Option<u8>,
}

impl Column {
    /// A value as results have it. A number that is rounded loses a unit of one letter.
    pub fn format(&self, value: &str) -> String {
        let number = value.strip_suffix(|c: char| !c.is_ascii_digit()).unwrap_or(value);
        match (self.digits, number.parse::<f64>()) {
            (Some(digits), Ok(number)) => format!("{number:.*}", usize::from(digits)),
            _ => value.to_owned(),
        }
    }
}

/// What a benchmark, a run definition and a task set may each have.
#[derive(Debug, Default)]
struct Common {
    options: Vec<String>,
    property: Option<PropertyFile>,
    required_files: Vec<Text>,
}

/// `<propertyfile>`.
#[derive(Debug)]
struct PropertyFile {
    /// If empty, it cancels the property file of an outer element.
    pattern: Text,
    expected_verdict: Option<VerdictFilter>,
    /// Whether one process answers all the files that match, and not only the first.
    together: bool,
}

/// `expectedverdict`.
#[derive(Debug)]
enum VerdictFilter {
    Unlabelled,
    Labelled(crate::results::Expected),
}

/// `<rundefinition>`.
#[derive(Debug)]
struct RunDefinition {
    name: Option<String>,
    line: usize,
    common: Common,
    task_sets: Vec<TaskSet>,
}

/// `<tasks>`.
#[derive(Debug)]
struct TaskSet {
    name: Option<String>,
    line: usize,
    common: Common,
    include: Vec<Text>,
    include_sets: Vec<Text>,
    exclude: Vec<Text>,
    exclude_sets: Vec<Text>,
    append: Vec<Text>,
    without_file: Vec<Text>,
}

impl Definition {
    /// A definition without runs, which says nothing but its tool.
    pub fn of_tool(file: PathBuf, tool: &str) -> Self {
        Self {
            file,
            tool: Text { text: tool.to_owned(), line: 1 },
            display_name: None,
            limits: RunLimits::default(),
            parallel_runs: None,
            requirements: Requirements::default(),
            result_files: Vec::new(),
            columns: Vec::new(),
            common: Common::default(),
            task_sets: Vec::new(),
            run_definitions: Vec::new(),
        }
    }

    /// The options of `<benchmark>` itself.
    pub fn options(&self) -> &[String] {
        &self.common.options
    }

    /// Whether a run definition or a task set adds options of its own.
    pub fn has_inner_options(&self) -> bool {
        let task_sets = self.run_definitions.iter().flat_map(|inner| &inner.task_sets);
        let of_tasks = self.task_sets.iter().chain(task_sets).map(|set| &set.common);
        let of_runs = self.run_definitions.iter().map(|inner| &inner.common);
        of_runs.chain(of_tasks).any(|common| !common.options.is_empty())
    }

    /// The benchmark's name: that of its file, and the one that the user adds.
    pub fn name(&self, suffix: Option<&str>) -> String {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        suffix.map_or_else(|| stem.to_string(), |suffix| format!("{stem}.{suffix}"))
    }
}
