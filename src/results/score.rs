//! The points of SV-COMP: for one run, for a category, and normalised over categories.

use std::ops::AddAssign;
use std::time::Duration;

use super::{Category, Expected, Run, Status};

/// The points that a run earns.
pub(super) fn points(category: Category, status: &Status) -> i64 {
    match (category, status.answer()) {
        (Category::Correct, Some(true)) => 2,
        (Category::Correct, Some(false)) => 1,
        (Category::Wrong, Some(false)) => -16,
        (Category::Wrong, Some(true)) => -32,
        _ => 0,
    }
}

/// Counts, points and resources of a group of runs. Each run is in exactly one of the counts
/// from `correct_true` to `other`, so they add up to `runs`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// All runs.
    pub runs: usize,
    /// Correct proofs.
    pub correct_true: usize,
    /// Correct alarms.
    pub correct_false: usize,
    /// Proofs of programs that violate the property.
    pub wrong_true: usize,
    /// False alarms.
    pub wrong_false: usize,
    /// Runs in which the tool gave up.
    pub unknown: usize,
    /// Runs that passed a time limit.
    pub timeout: usize,
    /// Runs that failed or ran out of memory.
    pub error: usize,
    /// Answers that are unconfirmed or have no label, and runs that never finished.
    pub other: usize,
    /// Those of `other` that are correct but for a confirmed witness: proofs and alarms.
    pub(crate) unconfirmed_true: usize,
    pub(crate) unconfirmed_false: usize,
    /// The correct answers whose witness a validator has confirmed.
    pub(crate) confirmed: usize,
    /// The sum of the runs' points.
    pub score: i64,
    /// The score if every labelled task were answered correctly.
    pub max_score: i64,
    /// The CPU time of all runs.
    pub cpu_time: Duration,
    /// The CPU time of the correct runs.
    pub correct_cpu_time: Duration,
    /// The largest memory use of a run, in bytes.
    pub peak_memory: u64,
}

impl Tally {
    /// Counts one more run.
    pub fn add(&mut self, run: &Run) {
        self.runs += 1;
        *match (run.category, run.status.answer()) {
            (Category::Correct, Some(true)) => &mut self.correct_true,
            (Category::Correct, Some(false)) => &mut self.correct_false,
            (Category::Wrong, Some(true)) => &mut self.wrong_true,
            (Category::Wrong, Some(false)) => &mut self.wrong_false,
            (Category::Unknown, _) => &mut self.unknown,
            (Category::Error, _) if run.status.is_timeout() => &mut self.timeout,
            (Category::Error, _) => &mut self.error,
            _ => &mut self.other,
        } += 1;
        match (run.category, run.status.answer()) {
            (Category::CorrectUnconfirmed, Some(true)) => self.unconfirmed_true += 1,
            (Category::CorrectUnconfirmed, Some(false)) => self.unconfirmed_false += 1,
            (Category::Correct, _) if run.values.get(Run::VALIDATION) == Some(Run::CONFIRMED) => {
                self.confirmed += 1;
            }
            _ => {}
        }
        self.score += run.score();
        self.max_score += match &run.expected {
            Some(Expected::True) => points(Category::Correct, &Status::True),
            Some(Expected::False(_)) => points(Category::Correct, &Status::False(None)),
            None => 0,
        };
        let cpu_time = run.cpu_time().unwrap_or_default();
        self.cpu_time = self.cpu_time.saturating_add(cpu_time);
        if run.category == Category::Correct {
            self.correct_cpu_time = self.correct_cpu_time.saturating_add(cpu_time);
        }
        self.peak_memory = self.peak_memory.max(run.memory().unwrap_or(0));
    }

    /// Correct answers of both kinds.
    pub fn correct(&self) -> usize {
        self.correct_true + self.correct_false
    }

    pub(crate) fn unconfirmed(&self) -> usize {
        self.unconfirmed_true + self.unconfirmed_false
    }

    /// Wrong answers of both kinds.
    pub fn wrong(&self) -> usize {
        self.wrong_true + self.wrong_false
    }
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, more: &Self) {
        self.runs += more.runs;
        self.correct_true += more.correct_true;
        self.correct_false += more.correct_false;
        self.wrong_true += more.wrong_true;
        self.wrong_false += more.wrong_false;
        self.unknown += more.unknown;
        self.timeout += more.timeout;
        self.error += more.error;
        self.other += more.other;
        self.unconfirmed_true += more.unconfirmed_true;
        self.unconfirmed_false += more.unconfirmed_false;
        self.confirmed += more.confirmed;
        self.score += more.score;
        self.max_score += more.max_score;
        self.cpu_time = self.cpu_time.saturating_add(more.cpu_time);
        self.correct_cpu_time = self.correct_cpu_time.saturating_add(more.correct_cpu_time);
        self.peak_memory = self.peak_memory.max(more.peak_memory);
    }
}

impl<'a> FromIterator<&'a Run> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Run>>(runs: I) -> Self {
        let mut tally = Self::default();
        runs.into_iter().for_each(|run| tally.add(run));
        tally
    }
}

/// The competition's score over categories, each given as its score and its number of tasks:
/// every category weighs the same, whatever its size. Empty categories do not count.
pub fn normalised_score(categories: impl IntoIterator<Item = (i64, usize)>) -> f64 {
    let (mut per_task, mut tasks, mut count) = (0.0, 0.0, 0.0_f64);
    for (score, size) in categories.into_iter().filter(|&(_, size)| size > 0) {
        per_task += score as f64 / size as f64;
        tasks += size as f64;
        count += 1.0;
    }
    per_task * tasks / count.max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn categories_and_points_follow_the_rules() {
        let rules = [
            ("true", "true", "correct", 2),
            ("false", "false", "correct", 1),
            ("false", "false(unreach-call)", "correct", 1),
            ("false(valid-free)", "false(valid-free)", "correct", 1),
            ("false(valid-free)", "false(valid-deref)", "unknown", 0),
            ("false(valid-free)", "false", "unknown", 0),
            ("true", "false(valid-free)", "wrong", -16),
            ("false(valid-free)", "true", "wrong", -32),
            ("", "true", "missing", 0),
            ("true", "done", "missing", 0),
            ("", "unknown", "unknown", 0),
            ("true", "TIMEOUT (true)", "error", 0),
            ("", "ERROR (1)", "error", 0),
        ];
        for (expected, status, category, score) in rules {
            let status = Status::from(status);
            let judged = Category::of(&status, Expected::parse(expected).as_ref());
            assert_eq!(
                (judged.name(), points(judged, &status)),
                (category, score),
                "{expected} / {status}"
            );
        }
    }

    #[test]
    fn a_small_category_weighs_as_much_as_a_large_one() {
        assert_eq!(normalised_score([(20, 10), (0, 90), (0, 0)]), 100.0);
        assert_eq!(normalised_score([(0, 10), (180, 90)]), 100.0);
        assert_eq!(normalised_score([]), 0.0);
    }
}
