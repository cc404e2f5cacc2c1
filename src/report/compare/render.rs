//! A comparison for people and for scripts.

use clap::ValueEnum;
use serde_json::json;

use super::{Change, Comparison};
use crate::report::format::json::tally;
use crate::report::grid::{Grid, Heading};
use crate::report::units::{NONE, seconds, three_digits};
use crate::results::Status;
use crate::task::one_line;

const JSON_VERSION: u32 = 1;

impl Comparison {
    fn lists(&self) -> [(&'static str, &[Change]); 6] {
        [
            ("Newly wrong", &self.newly_wrong),
            ("Lost", &self.lost),
            ("Newly solved", &self.newly_solved),
            ("No longer wrong", &self.no_longer_wrong),
            ("Run only in OLD", &self.only_old_ran),
            ("Run only in NEW", &self.only_new_ran),
        ]
    }

    /// The text for a terminal, with at most `limit` tasks in each list.
    pub fn to_text(&self, limit: usize) -> String {
        let [old, new] = self.names.each_ref().map(|name| one_line(name));
        let mut paragraphs = vec![format!("OLD: {old}\nNEW: {new}\n"), self.totals().to_string()];
        for (title, changes) in self.lists().into_iter().filter(|(_, changes)| !changes.is_empty())
        {
            let more = changes.len().checked_sub(limit).filter(|&more| more > 0);
            let more =
                more.map(|more| format!("and {more} more; --all lists them\n")).unwrap_or_default();
            paragraphs.push(format!(
                "{title} ({}):\n{}{more}",
                changes.len(),
                list(changes.iter().take(limit))
            ));
        }
        let kinds: Vec<_> = self
            .regressions
            .iter()
            .filter_map(|kind| Some(kind.to_possible_value()?.get_name().to_owned()))
            .collect();
        let verdict = if self.fails() {
            format!("REGRESSION ({})", kinds.join(", "))
        } else {
            "passed".into()
        };
        let counts = [&self.newly_solved, &self.lost, &self.newly_wrong].map(Vec::len);
        paragraphs.push(format!(
            "{}\n{} newly solved, {} lost, {} newly wrong\nComparison result: {verdict}",
            self.speedup_line(),
            counts[0],
            counts[1],
            counts[2]
        ));
        paragraphs.join("\n")
    }

    fn totals(&self) -> Grid {
        let mut columns =
            vec![Heading::text("", &format!("{} common tasks", self.tallies[0].runs))];
        columns.extend(
            ["Correct", "Solved alone", "Incorrect", "Score", "CPU time of correct (s)"]
                .map(|title| Heading::number("", title)),
        );
        let rows = ["OLD", "NEW", "Best of both"].into_iter().zip(&self.tallies).enumerate().map(
            |(side, (name, tally))| {
                vec![
                    name.to_owned(),
                    tally.correct().to_string(),
                    self.solved_alone.get(side).map_or(NONE.into(), ToString::to_string),
                    tally.wrong().to_string(),
                    tally.score.to_string(),
                    seconds(tally.correct_cpu_time),
                ]
            },
        );
        Grid { columns, sections: vec![rows.collect()] }
    }

    fn speedup_line(&self) -> String {
        let Some(speedup) = &self.speedup else {
            return "Speed-up: unknown, since no task has a CPU time and a correct answer on both sides".into();
        };
        let interval = speedup.interval.map(|interval| interval.map(three_digits));
        let interval = interval
            .map(|[low, high]| format!(" (95% confidence interval {low}x to {high}x)"))
            .unwrap_or_default();
        format!(
            "Speed-up of NEW: {}x{interval}, in CPU time; tasks that both solve: {}",
            three_digits(speedup.factor),
            speedup.tasks
        )
    }

    /// The same as one JSON object, with every task.
    pub fn to_json(&self) -> String {
        let side = |side: usize| json!({ "name": self.names[side], "solved_alone": self.solved_alone[side], "total": tally(&self.tallies[side]) });
        let mut object = json!({
            "format_version": JSON_VERSION,
            "old": side(0),
            "new": side(1),
            "best_of_both": tally(&self.tallies[2]),
            "speedup": self.speedup,
            "setup_differences": self.setup_differences,
            "regressions": self.regressions,
        });
        for (title, changes) in self.lists() {
            object[title.to_lowercase().replace(' ', "_")] = json!(changes);
        }
        format!("{object:#}")
    }
}

fn list<'c>(changes: impl Iterator<Item = &'c Change>) -> Grid {
    let status = |status: &Option<Status>| match status {
        None => NONE.into(),
        Some(Status::NotRun) => "(not finished)".into(),
        Some(status) => status.to_string(),
    };
    let row = |change: &Change| {
        vec![
            change.task.clone(),
            change.property.clone().unwrap_or_default(),
            status(&change.old),
            status(&change.new),
        ]
    };
    let columns = ["Task", "Property", "OLD", "NEW"].map(|title| Heading::text("", title));
    Grid { columns: columns.into(), sections: vec![changes.map(row).collect()] }
}
