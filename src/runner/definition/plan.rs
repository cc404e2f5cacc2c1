//! The runs of a benchmark, in the order in which they are executed and reported.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::Variables;
use crate::results::Expected;
use crate::task::{paths, replace_variables};

/// Every selected run. No run set and no block is without runs.
#[derive(Debug)]
pub struct Plan {
    pub variables: Variables,
    pub run_sets: Vec<RunSet>,
    /// The files that all runs need.
    pub required_files: Vec<PathBuf>,
}

/// The runs of one `<rundefinition>`.
#[derive(Debug)]
pub struct RunSet {
    pub name: Option<String>,
    /// The benchmark's options, then the run definition's.
    pub options: Vec<String>,
    pub blocks: Vec<Block>,
    /// Whether only one `<tasks>` element was selected, which then names the result file.
    pub has_one_task_set: bool,
}

/// The runs of one `<tasks>` element.
#[derive(Debug)]
pub struct Block {
    pub name: Option<String>,
    /// Its place among the run definition's task sets, from 0.
    pub position: usize,
    pub options: Vec<String>,
    pub tasks: Vec<Task>,
}

/// What a tool is run on. Paths start in the runner's working directory.
#[derive(Debug, Default, Serialize)]
pub struct Task {
    /// The task's file, or the text of `<withoutfile>`.
    pub identifier: String,
    /// Empty exactly for `<withoutfile>`.
    pub input_files: Vec<PathBuf>,
    pub required_files: Vec<PathBuf>,
    pub property_file: Option<PathBuf>,
    pub expected: Option<Expected>,
    /// The `options` of its task definition, which many tasks share.
    #[serde(skip)]
    pub options: Arc<serde_yaml::Value>,
    /// The properties that one process answers together: none, or two and more, and then there is
    /// no `property_file`. Each is a run of its own in the results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub together: Vec<Question>,
    /// The witness that a validator is to check. It is among the input or the required files.
    #[serde(skip)]
    pub witness: Option<PathBuf>,
}

/// A property of a task, with its label.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub property_file: Option<PathBuf>,
    pub expected: Option<Expected>,
}

impl Question {
    /// The stem of the property file.
    pub fn name(&self) -> Option<String> {
        Some(self.property_file.as_ref()?.file_stem()?.to_string_lossy().into_owned())
    }
}

impl Task {
    /// What the tool is asked; at least one thing.
    pub fn questions(&self) -> Vec<Question> {
        if !self.together.is_empty() {
            return self.together.clone();
        }
        vec![Question {
            property_file: self.property_file.clone(),
            expected: self.expected.clone(),
        }]
    }

    /// Replaces the questions, and says whether there is any.
    pub fn ask(&mut self, questions: Vec<Question>) -> bool {
        (self.property_file, self.expected, self.together) = match <[_; 1]>::try_from(questions) {
            Ok([only]) => (only.property_file, only.expected, Vec::new()),
            Err(none) if none.is_empty() => return false,
            Err(several) => (None, None, several),
        };
        true
    }

    pub fn property_files(&self) -> impl Iterator<Item = &Path> {
        let together = self.together.iter().flat_map(|question| &question.property_file);
        self.property_file.iter().chain(together).map(PathBuf::as_path)
    }

    /// The identifier, if it is a file.
    pub fn file(&self) -> Option<&Path> {
        (!self.input_files.is_empty()).then(|| Path::new(&self.identifier))
    }

    /// Every file that the task consists of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let named = self.input_files.iter().chain(&self.required_files).map(PathBuf::as_path);
        self.file().into_iter().chain(named).chain(self.property_files())
    }
}

impl Block {
    /// Its name, or else its position.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.position.to_string())
    }
}

/// One process of the tool: one run, unless it answers several properties together.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    pub set: &'a RunSet,
    pub block: &'a Block,
    pub task: &'a Task,
}

impl Plan {
    pub fn runs(&self) -> impl Iterator<Item = Planned<'_>> {
        let blocks = self.run_sets.iter().flat_map(|set| set.blocks.iter().map(move |b| (set, b)));
        blocks.flat_map(|(set, block)| {
            block.tasks.iter().map(move |task| Planned { set, block, task })
        })
    }

    /// Keeps the runs that `wanted` accepts, given the name of their run definition.
    /// It may take questions from a task.
    pub fn retain(&mut self, wanted: impl Fn(Option<&str>, &mut Task) -> bool) {
        for set in &mut self.run_sets {
            for block in &mut set.blocks {
                block.tasks.retain_mut(|task| wanted(set.name.as_deref(), task));
            }
            set.blocks.retain(|block| !block.tasks.is_empty());
        }
        self.run_sets.retain(|set| !set.blocks.is_empty());
    }

    /// A warning for each option in which a variable stays unreplaced, judged by each block's first run.
    pub fn unknown_variables(&self) -> Vec<String> {
        let firsts = self.runs().filter(|run| std::ptr::eq(run.task, &run.block.tasks[0]));
        let options = firsts.flat_map(|run| self.options(run));
        let unreplaced = options.filter(|option| paths::expand_environment(option).contains("${"));
        let file = self.variables.definition.display();
        unreplaced.map(|option| format!("{file}: a variable in `{option}` has no value")).collect()
    }

    /// A run's options, with the variables replaced.
    pub fn options(&self, run: Planned<'_>) -> Vec<String> {
        let task = Some(Path::new(&run.task.identifier));
        let witness = |name: &str| {
            let witness = run.task.witness.as_ref().filter(|_| name == "witness_file")?;
            Some(witness.to_string_lossy().into_owned())
        };
        let substitute = |text: &String| {
            replace_variables(
                &self.variables.substitute(text, run.set.name.as_deref(), task),
                witness,
            )
        };
        run.set.options.iter().chain(&run.block.options).map(substitute).collect()
    }
}
