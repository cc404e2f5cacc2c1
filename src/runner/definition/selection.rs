//! Which run definitions and task sets the user has chosen. Choosing none of them is an error.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Definition, RunDefinition, TaskSet};
use crate::runner::Warn;
use crate::task::{InputError, matches_wildcard};

type Result<T> = std::result::Result<T, InputError>;

/// Which runs are wanted, and where their tasks are.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Wildcard patterns for the names of run definitions; none selects all.
    pub run_definitions: Vec<String>,
    /// The same for task sets.
    pub task_sets: Vec<String>,
    /// The checkout that stands for `sv-benchmarks` in the definition's paths.
    pub sv_benchmarks: Option<PathBuf>,
}

fn selects(patterns: &[String], name: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| matches_wildcard(pattern, name))
}

impl Definition {
    /// The selected run definitions; at least one.
    pub(super) fn choose(
        &self,
        selection: &Selection,
        warn: Warn<'_>,
    ) -> Result<Vec<&RunDefinition>> {
        let name = |one: &RunDefinition| one.name.clone().unwrap_or_default();
        if self.run_definitions.is_empty() {
            return Err(InputError::at(&self.file, self.tool.line, "there is no <rundefinition>"));
        }
        let all = self.run_definitions.iter();
        self.check_patterns(
            "run definition",
            &selection.run_definitions,
            all.clone().map(name),
            warn,
        )?;
        let chosen: Vec<_> =
            all.filter(|one| selects(&selection.run_definitions, &name(one))).collect();
        let labels =
            chosen.iter().flat_map(|one| self.task_sets_of(one)).map(|(_, label, _)| label);
        self.check_patterns("task set", &selection.task_sets, labels, warn)?;
        let mut seen = HashSet::new();
        match chosen.iter().find(|one| !seen.insert(&one.name)) {
            Some(twin) => Err(InputError::at(
                &self.file,
                twin.line,
                "each <rundefinition> needs a name of its own",
            )),
            None => Ok(chosen),
        }
    }

    /// The selected task sets of a run definition, each with its position.
    pub(super) fn chosen_task_sets<'a>(
        &'a self,
        run_definition: &'a RunDefinition,
        selection: &'a Selection,
    ) -> impl Iterator<Item = (usize, &'a TaskSet)> {
        let sets = self.task_sets_of(run_definition);
        sets.filter(|(_, label, _)| selects(&selection.task_sets, label))
            .map(|(at, _, set)| (at, set))
    }

    /// A pattern that selects nothing gets a warning, and an error if all are like that.
    fn check_patterns(
        &self,
        kind: &str,
        patterns: &[String],
        names: impl Iterator<Item = String>,
        warn: Warn<'_>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        let names: Vec<_> = names.filter(|name| seen.insert(name.clone())).collect();
        let idle = patterns
            .iter()
            .filter(|pattern| !names.iter().any(|name| matches_wildcard(pattern, name)));
        let cause =
            |pattern| format!("no {kind} is called `{pattern}`; there are: {}", names.join(", "));
        let faults: Vec<_> =
            idle.map(|pattern| InputError::new(&self.file, cause(pattern))).collect();
        if let Some(first) = faults.first().filter(|_| faults.len() == patterns.len()) {
            return Err(first.clone());
        }
        faults.iter().for_each(|fault| warn(fault.to_string()));
        Ok(())
    }

    /// The task sets of a run definition, each with its position and the name that selects it.
    fn task_sets_of<'a>(
        &'a self,
        run_definition: &'a RunDefinition,
    ) -> impl Iterator<Item = (usize, String, &'a TaskSet)> {
        let sets = self.task_sets.iter().chain(&run_definition.task_sets).enumerate();
        sets.map(|(at, set)| (at, set.name.clone().unwrap_or_else(|| at.to_string()), set))
    }
}
