//! Shows a benchmark as it goes: a line for each run, and on a terminal a bar with live counts.

use std::collections::HashSet;

use indicatif::{ProgressBar, ProgressStyle};

use super::warn;
use crate::report::Summary;
use crate::results::{Category, Run, Tally};
use crate::runner::Event;
use crate::task::one_line;

/// No more warnings than this are shown; a pattern can fail for each of 100,000 tasks.
const SHOWN_WARNINGS: usize = 50;
const TEMPLATE: &str = "{bar:30} {pos}/{len}  {msg}  [{elapsed}, about {eta} to go]";

pub struct Progress {
    bar: ProgressBar,
    /// Whether only the bar is shown, and no line for each run.
    quiet: bool,
    tally: Tally,
    /// Whether the runs are a validator's.
    validates: bool,
    warnings: HashSet<String>,
    pub summary: Summary,
    pub published: usize,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let (tally, warnings, summary) = Default::default();
        Self {
            bar: ProgressBar::hidden(),
            quiet,
            tally,
            validates: false,
            warnings,
            summary,
            published: 0,
        }
    }

    pub fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Warning(text) => self.warn(text),
            Event::Starting(total) => {
                let style = ProgressStyle::with_template(TEMPLATE);
                self.bar = ProgressBar::new(total as u64)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                self.bar.enable_steady_tick(std::time::Duration::from_millis(500));
            }
            Event::Validating(validator) => {
                self.finish();
                (self.validates, self.tally) = (true, Tally::default());
                if !self.quiet {
                    say!("\nValidating with {}", one_line(validator));
                }
            }
            Event::Finished { run, earlier } => self.count(run, earlier),
            Event::Published { configuration, run } => {
                self.summary.add(configuration, run);
                self.published += 1;
            }
        }
    }

    fn warn(&mut self, text: String) {
        if self.warnings.len() <= SHOWN_WARNINGS && self.warnings.insert(text.clone()) {
            let is_last = self.warnings.len() > SHOWN_WARNINGS;
            self.bar.suspend(|| {
                warn(if is_last { "further warnings are not shown".into() } else { text })
            });
        }
    }

    fn count(&mut self, run: &Run, earlier: bool) {
        self.tally.add(run);
        let Tally { unknown, timeout, error, score, .. } = self.tally;
        let (correct, wrong) = (self.tally.correct(), self.tally.wrong());
        let undecided = format!("{unknown} unknown, {timeout} timeout, {error} error");
        self.bar.set_message(if self.validates {
            format!("{correct} confirmed, {wrong} refuted, {undecided}")
        } else {
            format!("{correct} correct, {wrong} wrong, {undecided}, score {score}")
        });
        self.bar.inc(1);
        if earlier {
            self.bar.reset_eta();
        } else if !self.quiet {
            let seconds = run.cpu_time().unwrap_or_default().as_secs_f64();
            let (status, width) = (run.status.to_string(), if self.validates { 9 } else { 8 });
            let category = match run.category {
                Category::Correct if self.validates => "confirmed",
                Category::Wrong if self.validates => "refuted",
                category => category.name(),
            };
            let name = one_line(&run.name);
            self.bar.suspend(|| say!("{status:<24} {category:<width$} {seconds:>8.2} s  {name}"));
        }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
