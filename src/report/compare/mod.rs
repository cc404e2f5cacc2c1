//! `heapmark compare`: what changed between two executions, task by task.
//! Apart from the lists of tasks that only one side ran, every figure is about the tasks that both ran.

mod render;
mod speedup;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::input::{self, Source};
use super::setup::FACTS;
use super::table::{Matching, Options, Row, Table};
use super::{Error, Warn};
use crate::results::{Category, Run, Status, Tally};
use speedup::Speedup;

/// A kind of change for the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Regression {
    /// An answer is wrong that was not
    Wrong,
    /// An answer was correct, and now there is none
    Lost,
    /// OLD ran a task that NEW did not
    Missing,
    /// The whole confidence interval of the speed-up is below the tolerance
    Slower,
}

/// Which changes make a comparison fail.
#[derive(Debug, clap::Args)]
pub struct Gate {
    /// The changes that give exit status 1
    #[arg(long, value_name = "KINDS", value_delimiter = ',', default_value = "wrong,lost")]
    fail_on: Vec<Regression>,
    /// By how many percent NEW may be slower before it counts as `slower`
    #[arg(long, value_name = "PERCENT", default_value_t = 5)]
    tolerance: u32,
}

/// A task, and what each side made of it.
#[derive(Debug, Serialize)]
struct Change {
    task: String,
    property: Option<String>,
    old: Option<Status>,
    new: Option<Status>,
}

/// The differences between two executions.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The names of the old and the new configuration.
    names: [String; 2],
    /// Of the old side, of the new one, and of taking the better run of each task.
    tallies: [Tally; 3],
    newly_solved: Vec<Change>,
    lost: Vec<Change>,
    newly_wrong: Vec<Change>,
    no_longer_wrong: Vec<Change>,
    only_old_ran: Vec<Change>,
    only_new_ran: Vec<Change>,
    /// How many tasks only the old side solves, and only the new one.
    solved_alone: [usize; 2],
    speedup: Option<Speedup>,
    /// The limits and facts of the machines in which the sides differ.
    setup_differences: Vec<String>,
    regressions: Vec<Regression>,
}

impl Comparison {
    /// Each side is a result file, or a pattern or folder with the files of one execution.
    pub fn of(old: &Path, new: &Path, gate: &Gate, warn: Warn) -> Result<Self, Error> {
        let (old, new) = rayon::join(|| side(old, warn), || side(new, warn));
        let sources = [old?, new?];
        let table = Table::build(&sources, &Options::default(), Matching::AllowMoves, warn);
        let mut comparison = Self {
            names: [0, 1].map(|side| table.run_sets[side].label.clone()),
            setup_differences: setup_differences(&table),
            ..Self::default()
        };
        let rows = table.whole("").rows;
        rows.iter().for_each(|row| comparison.add(&table, row));
        if comparison.tallies[0].runs == 0 {
            return Err(Error::Usage(
                "the two sides have no task in common, so there is nothing to compare".into(),
            ));
        }
        let time = |row: &Row, side| row.run(side).filter(|run| is_solved(run))?.cpu_time();
        comparison.speedup =
            Speedup::of(rows.iter().filter_map(|row| time(row, 0).zip(time(row, 1))));
        comparison.regressions =
            gate.fail_on.iter().copied().filter(|&kind| comparison.shows(kind, gate)).collect();
        comparison.setup_differences.iter().cloned().for_each(warn);
        Ok(comparison)
    }

    /// Whether it shows a regression of a kind that the gate names.
    pub fn fails(&self) -> bool {
        !self.regressions.is_empty()
    }

    fn shows(&self, kind: Regression, gate: &Gate) -> bool {
        match kind {
            Regression::Wrong => !self.newly_wrong.is_empty(),
            Regression::Lost => !self.lost.is_empty(),
            Regression::Missing => !self.only_old_ran.is_empty(),
            Regression::Slower => {
                let interval = self.speedup.as_ref().and_then(|speedup| speedup.interval);
                interval
                    .is_some_and(|[_, high]| high * (1.0 + f64::from(gate.tolerance) / 100.0) < 1.0)
            }
        }
    }

    fn add(&mut self, table: &Table, row: &Row) {
        let change = || Change {
            task: table.short_name(row).to_owned(),
            property: row.task.property.as_ref().map(|property| property.name.clone()),
            old: row.run(0).map(|run| run.status.clone()),
            new: row.run(1).map(|run| run.status.clone()),
        };
        let (old, new) = match (row.run(0), row.run(1)) {
            (Some(old), Some(new)) => (old, new),
            (Some(_), None) => return self.only_old_ran.push(change()),
            (None, _) => return self.only_new_ran.push(change()),
        };
        let best =
            std::cmp::min_by_key(old, new, |run| (!is_solved(run), -run.score(), run.cpu_time()));
        self.tallies.iter_mut().zip([old, new, best]).for_each(|(tally, run)| tally.add(run));
        if is_solved(old) != is_solved(new) {
            self.solved_alone[usize::from(is_solved(new))] += 1;
        }
        let list = match (old.category, new.category) {
            (before, after) if before == after => return,
            (_, Category::Wrong) => &mut self.newly_wrong,
            (_, Category::Correct) => &mut self.newly_solved,
            (Category::Correct, _) => &mut self.lost,
            (Category::Wrong, _) => &mut self.no_longer_wrong,
            _ => return,
        };
        list.push(change());
    }
}

fn is_solved(run: &Run) -> bool {
    run.category == Category::Correct
}

fn side(argument: &Path, warn: Warn) -> Result<Source, Error> {
    let single = |file: PathBuf| Source::single(file, None, &[]);
    let sources =
        input::load(input::find(argument)?.into_iter().map(single).collect(), false, warn)?;
    <[_; 1]>::try_from(input::join_categories(&sources)).map(|[only]| only).map_err(|several| {
        let files =
            several.iter().map(|source| format!("\n  {}", source.parts[0].file.path.display()));
        Error::Usage(format!(
            "{} holds several executions; name one of them:{}",
            argument.display(),
            String::from_iter(files)
        ))
    })
}

fn setup_differences(table: &Table) -> Vec<String> {
    let differences = FACTS.iter().filter(|fact| fact.affects_results).filter_map(|fact| {
        let [old, new] = [0, 1]
            .map(|side| Some(fact.of(&table.run_sets[side])).filter(|value| !value.is_empty()));
        let [old, new] = [old, new].map(|value| value.unwrap_or("not given".into()));
        (old != new).then(|| format!("{} differs: {old} in OLD, {new} in NEW", fact.name))
    });
    differences.collect()
}
