//! The counts that `--dump` prints for build servers, in table-generator's form.

use std::fmt;
use std::mem::discriminant;

use super::{Row, Sheet};
use crate::results::{Category, Run, Status};

/// Regressions between the last two run sets, and each run set's correct, wrong and undecided runs.
pub struct Counts {
    regressions: usize,
    run_sets: Vec<[usize; 3]>,
}

impl Counts {
    /// With `ignore_flapping`, a new timeout is no regression if an earlier run set had one too.
    pub fn of(sheet: &Sheet, ignore_flapping: bool) -> Self {
        let counts = |index| {
            let count =
                |wanted| sheet.entries(index).filter(|entry| entry.run.category == wanted).count();
            [
                count(Category::Correct),
                count(Category::Wrong),
                count(Category::Unknown) + count(Category::Error),
            ]
        };
        Self {
            regressions: sheet
                .rows
                .iter()
                .filter(|row| has_regressed(row, ignore_flapping))
                .count(),
            run_sets: (0..sheet.table.run_sets.len()).map(counts).collect(),
        }
    }
}

/// Any change of status that does not end in a correct answer is a regression.
fn has_regressed(row: &Row, ignore_flapping: bool) -> bool {
    let runs: Vec<_> = (0..row.entries.len()).map(|index| row.run(index)).collect();
    let [earlier @ .., old, new] = runs.as_slice() else { return false };
    let timed_out = |run: &Option<&Run>| run.is_some_and(|run| run.status.is_timeout());
    let is_same = match (old.map(|run| &run.status), new.map(|run| &run.status)) {
        (Some(old @ (Status::Timeout(_) | Status::OutOfMemory(_))), Some(new)) => {
            discriminant(old) == discriminant(new)
        }
        (old, new) => old == new,
    };
    let is_flapping = ignore_flapping && timed_out(new) && earlier.iter().any(timed_out);
    !is_same && !is_flapping && new.is_none_or(|run| run.category != Category::Correct)
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "REGRESSIONS {}\nSTATS", self.regressions)?;
        self.run_sets.iter().try_for_each(|[correct, wrong, undecided]| {
            writeln!(f, "{correct} {wrong} {undecided}")
        })
    }
}
