//! Finds the tasks that a definition names, in BenchExec's order. A set file that is missing or
//! matches nothing is an error, and so is a benchmark without runs.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{
    Block, Definition, Plan, PropertyFile, Question, RunDefinition, RunSet, Selection, Task,
    TaskSet, Text, Variables, VerdictFilter,
};
use crate::results::Expected;
use crate::runner::Warn;
use crate::task::{InputError, ListedProperty, SetFile, TaskDefinition, paths};

/// The directory that `Selection::sv_benchmarks` replaces in patterns.
const COLLECTION: &str = "sv-benchmarks/";

type Result<T> = std::result::Result<T, InputError>;

impl Definition {
    pub fn plan(
        &self,
        selection: &Selection,
        variables: Variables,
        warn: Warn<'_>,
    ) -> Result<Plan> {
        let chosen = self.choose(selection, warn)?;
        let shared_options = Mutex::default();
        let planner = |run_definition| Planner {
            definition: self,
            run_definition,
            selection,
            variables: &variables,
            shared_options: &shared_options,
            warn,
        };
        let run_sets = chosen.iter().map(|&one| planner(one).run_set()).collect::<Result<_>>()?;
        let first = planner(chosen[0]);
        let required = self.common.required_files.iter().flat_map(|text| first.find(text, None));
        let mut plan = Plan { required_files: required.collect(), variables, run_sets };
        plan.retain(|_, _| true);
        if plan.run_sets.is_empty() {
            return Err(InputError::new(
                &self.file,
                "no task is selected, so there is nothing to run",
            ));
        }
        Ok(plan)
    }
}

/// Plans one run definition.
struct Planner<'a> {
    definition: &'a Definition,
    run_definition: &'a RunDefinition,
    selection: &'a Selection,
    variables: &'a Variables,
    shared_options: &'a Mutex<HashSet<Arc<serde_yaml::Value>>>,
    warn: Warn<'a>,
}

impl Planner<'_> {
    fn fault(&self, line: usize, cause: impl std::fmt::Display) -> InputError {
        InputError::at(&self.definition.file, line, cause)
    }

    fn base(&self) -> &Path {
        paths::directory_of(&self.definition.file)
    }

    fn substitute(&self, pattern: &str, task: Option<&Path>) -> String {
        self.variables.substitute(pattern.trim(), self.run_definition.name.as_deref(), task)
    }

    /// What a pattern of the definition matches.
    fn expand(&self, pattern: &Text, task: Option<&Path>) -> Vec<PathBuf> {
        let within_collection = format!("/{}", pattern.text.trim());
        let within_collection = within_collection.split_once(&format!("/{COLLECTION}"));
        match self.selection.sv_benchmarks.as_ref().zip(within_collection) {
            Some((checkout, (_, rest))) => paths::expand(&self.substitute(rest, task), checkout),
            None => paths::expand(&self.substitute(&pattern.text, task), self.base()),
        }
    }

    fn unmatched(&self, pattern: &Text) -> InputError {
        let text = pattern.text.trim();
        let hint = match &self.selection.sv_benchmarks {
            _ if !text.contains(COLLECTION) => String::new(),
            Some(checkout) => format!(" with sv-benchmarks at {}", checkout.display()),
            None => "; say where the tasks are with --sv-benchmarks DIR".into(),
        };
        self.fault(pattern.line, format!("no file matches `{text}`{hint}"))
    }

    /// Like `expand`, with a warning if nothing matches.
    fn find(&self, pattern: &Text, task: Option<&Path>) -> Vec<PathBuf> {
        let found = self.expand(pattern, task);
        if found.is_empty() {
            (self.warn)(self.unmatched(pattern).to_string());
        }
        found
    }

    fn run_set(&self) -> Result<RunSet> {
        let chosen = self.definition.chosen_task_sets(self.run_definition, self.selection);
        let blocks: Vec<_> = chosen.map(|(at, set)| self.block(at, set)).collect::<Result<_>>()?;
        Ok(RunSet {
            name: self.run_definition.name.clone(),
            options: [&self.definition.common.options[..], &self.run_definition.common.options]
                .concat(),
            has_one_task_set: blocks.len() == 1,
            blocks,
        })
    }

    fn block(&self, position: usize, set: &TaskSet) -> Result<Block> {
        let files = self.task_files(set)?;
        // Collecting first makes the error that is reported the first in order.
        let read: Vec<_> = files.par_iter().map(|file| self.task_of_file(file, set)).collect();
        let without_file = set.without_file.iter().map(|text| self.bare_task(&text.text, set));
        let tasks = read.into_iter().filter_map(Result::transpose).chain(without_file);
        let tasks: Vec<_> = tasks.collect::<Result<_>>()?;
        if tasks.is_empty() && !files.is_empty() {
            let cause = "none of these tasks has the property file and verdict that are asked for";
            (self.warn)(self.fault(set.line, cause).to_string());
        }
        Ok(Block { name: set.name.clone(), position, options: set.common.options.clone(), tasks })
    }

    fn task_files(&self, set: &TaskSet) -> Result<Vec<PathBuf>> {
        let mut files: Vec<_> = set.include.iter().flat_map(|text| self.find(text, None)).collect();
        for pattern in &set.include_sets {
            let set_files = self.expand(pattern, None);
            if set_files.is_empty() {
                return Err(self.unmatched(pattern));
            }
            for set_file in set_files {
                let listed = self.listed_in(&set_file)?;
                if listed.is_empty() {
                    return Err(InputError::new(
                        &set_file,
                        "the set is empty: no line matches a file",
                    ));
                }
                files.extend(listed);
            }
        }
        let mut seen: HashSet<_> =
            set.exclude.iter().flat_map(|text| self.find(text, None)).collect();
        for set_file in set.exclude_sets.iter().flat_map(|text| self.find(text, None)) {
            seen.extend(self.listed_in(&set_file)?);
        }
        files.retain(|file| seen.insert(file.clone()));
        Ok(files)
    }

    fn listed_in(&self, set_file: &Path) -> Result<Vec<PathBuf>> {
        let SetFile { directory, patterns } = SetFile::read(set_file)?;
        let expand = |(line, pattern): &(usize, String)| {
            let found = paths::expand(&self.substitute(pattern, None), &directory);
            if found.is_empty() {
                let cause = format!("no file matches `{pattern}`");
                (self.warn)(InputError::at(set_file, *line, cause).to_string());
            }
            found
        };
        Ok(patterns.iter().flat_map(expand).collect())
    }

    /// The innermost `<propertyfile>`, unless it is empty.
    fn property<'a>(&'a self, set: &'a TaskSet) -> Option<&'a PropertyFile> {
        let levels = [&set.common, &self.run_definition.common, &self.definition.common];
        let innermost = levels.into_iter().find_map(|common| common.property.as_ref());
        innermost.filter(|property| !property.pattern.text.trim().is_empty())
    }

    /// A task with all that the definition alone says of it.
    fn bare_task(&self, identifier: &str, set: &TaskSet) -> Result<Task> {
        let path = Path::new(identifier);
        let required =
            self.run_definition.common.required_files.iter().chain(&set.common.required_files);
        let find = |pattern| self.find(pattern, Some(&paths::relative(path, self.base())));
        let mut task = Task {
            identifier: identifier.to_owned(),
            required_files: required.flat_map(find).collect(),
            options: self.share(serde_yaml::Value::Null),
            ..Task::default()
        };
        if let Some(element) = self.property(set) {
            let unlabelled = |file| Question { property_file: Some(file), expected: None };
            task.ask(self.property_files(element, path)?.into_iter().map(unlabelled).collect());
        }
        Ok(task)
    }

    /// The files that a `<propertyfile>` stands for; at least one.
    fn property_files(&self, element: &PropertyFile, task: &Path) -> Result<Vec<PathBuf>> {
        let PropertyFile { pattern, together, .. } = element;
        let mut found = self.expand(pattern, None);
        if found.is_empty() {
            // A task's variables give a path from the working directory, not from the definition.
            let substituted = self.substitute(&pattern.text, Some(task));
            if Path::new(&substituted).is_file() {
                found.push(substituted.into());
            } else if *together {
                found = paths::expand(&substituted, Path::new(""));
            }
        }
        if !together {
            found.truncate(1);
        }
        let mut names = HashSet::new();
        if let Some(twin) = found.iter().find(|file| !names.insert(file.file_stem())) {
            let cause = format!(
                "{} has the name of another of these property files, so their answers could not \
                 be told apart",
                twin.display()
            );
            return Err(self.fault(pattern.line, cause));
        }
        if found.is_empty() { Err(self.unmatched(pattern)) } else { Ok(found) }
    }

    fn share(&self, options: serde_yaml::Value) -> Arc<serde_yaml::Value> {
        let mut shared = self.shared_options.lock().unwrap_or_else(PoisonError::into_inner);
        let options = shared.get(&options).cloned().unwrap_or_else(|| Arc::new(options));
        shared.insert(options.clone());
        options
    }

    /// The task of an included file, unless it lacks the property or verdict that is asked for.
    fn task_of_file(&self, file: &Path, set: &TaskSet) -> Result<Option<Task>> {
        let identifier =
            file.to_str().ok_or_else(|| InputError::new(file, "the name is not UTF-8"))?;
        let mut task = self.bare_task(identifier, set)?;
        if !TaskDefinition::is_named_like_one(file) {
            let directory = paths::directory_of(file);
            let name = file.file_name().map(Path::new);
            let expand = |text: &Text| paths::expand(&self.substitute(&text.text, name), directory);
            let named = std::iter::once(file.to_owned()).chain(set.append.iter().flat_map(expand));
            task.input_files = named.flat_map(files_within).collect();
            return Ok(Some(task));
        }
        if let Some(append) = set.append.first() {
            return Err(self.fault(append.line, "<append> does not go with task-definition files"));
        }
        let defined = TaskDefinition::read(file)?;
        if let Some(element) = self.property(set)
            && !task.ask(labelled(task.questions(), &defined.properties, element))
        {
            return Ok(None);
        }
        task.input_files = defined.input_files;
        task.required_files.extend(defined.required_files);
        task.options = self.share(defined.options);
        Ok(Some(task))
    }
}

impl VerdictFilter {
    fn accepts(&self, label: Option<&Expected>) -> bool {
        match (self, label) {
            (Self::Labelled(Expected::False(None)), Some(Expected::False(_))) => true,
            (Self::Labelled(wanted), _) => label == Some(wanted),
            (Self::Unlabelled, _) => label.is_none(),
        }
    }
}

/// The questions that a task lists and whose verdict is asked for, in the task's order.
fn labelled(
    asked: Vec<Question>,
    listed: &[ListedProperty],
    element: &PropertyFile,
) -> Vec<Question> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    // Of a file that is listed twice, the last entry counts.
    let places = listed.iter().enumerate().filter_map(|(at, p)| Some((identity(&p.file)?, at)));
    let places: HashMap<_, _> = places.collect();
    let place = |question: Question| {
        let &at = places.get(&identity(question.property_file.as_ref()?)?)?;
        let expected = Expected::of(&listed[at]);
        let is_wanted = element.expected_verdict.iter().all(|f| f.accepts(expected.as_ref()));
        is_wanted.then_some((at, Question { expected, ..question }))
    };
    let mut found: Vec<_> = asked.into_iter().filter_map(place).collect();
    found.sort_by_key(|&(at, _)| at);
    found.into_iter().map(|(_, question)| question).collect()
}

/// A file itself, or the files in a directory that are not hidden.
fn files_within(path: PathBuf) -> Vec<PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| !path.is_dir()).collect()
}
