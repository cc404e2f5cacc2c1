//! The tables that people read, as plain grids: the same in every format.

use rayon::prelude::*;

use super::grid::{Grid, Heading};
use super::summary::category_name;
use super::table::{Column, Group, Precision, RunSet, Sheet, Spread, Statistics, sum};
use super::units::NONE;
use crate::results::Category;

/// A table under a heading.
pub struct Section {
    pub title: String,
    pub grid: Grid,
}

/// The ranking, then counts for each configuration and category.
pub fn overview(sheet: &Sheet) -> [Section; 2] {
    let summary = sheet.summary();
    [
        Section { title: "Ranking".into(), grid: summary.ranking_grid() },
        Section { title: "Results by configuration and category".into(), grid: summary.grid() },
    ]
}

/// Counts and resources of the configurations side by side, for one category or for all.
pub struct Breakdown {
    /// None for all.
    pub task_set: Option<String>,
    /// What each row is about, but for the last, which has the score.
    pub groups: Vec<Group>,
    pub section: Section,
}

/// A breakdown of all rows, and one of each category if there are several.
pub fn breakdowns(sheet: &Sheet) -> Vec<Breakdown> {
    let groups = Group::of(sheet);
    let categories = sheet.by_task_set();
    let whole = match categories.as_slice() {
        [only] if !only.title.is_empty() => &only.title,
        _ => "All categories",
    };
    let each = categories.iter().filter(|_| categories.len() > 1);
    let each = each.map(|part| (part, Some(part.title.clone()), category_name(&part.title)));
    let parts: Vec<_> = [(sheet, None, whole)].into_iter().chain(each).collect();
    let breakdowns = parts.into_par_iter().map(|(part, task_set, title)| {
        let section = Section { title: title.to_owned(), grid: breakdown(part, &groups) };
        Breakdown { task_set, groups: groups.clone(), section }
    });
    breakdowns.collect()
}

/// The columns that a breakdown sums: all numeric ones of a definition, or else CPU time and memory.
fn summed<'r>(run_set: &'r RunSet) -> impl Iterator<Item = (usize, &'r Column)> {
    let is_wanted = |title| {
        !run_set.source.columns.is_empty() || matches!(title, "cputime" | "memory" | "memUsage")
    };
    run_set
        .columns
        .iter()
        .enumerate()
        .filter(move |(_, column)| column.is_numeric() && is_wanted(&*column.spec.title))
}

fn breakdown(sheet: &Sheet, groups: &[Group]) -> Grid {
    let mut columns = vec![Heading::text("", "")];
    let mut rows: Vec<_> = groups.iter().map(|group| vec![group.name()]).collect();
    let mut scores = vec!["score".to_owned()];
    for (position, run_set) in sheet.table.run_sets.iter().enumerate() {
        let members =
            |group: Group| sheet.entries(position).filter(move |entry| group.contains(entry.run));
        columns.push(Heading::number(&run_set.label, "runs"));
        rows.iter_mut()
            .zip(groups)
            .for_each(|(row, &group)| row.push(members(group).count().to_string()));
        scores
            .push(sheet.entries(position).map(|entry| entry.run.score()).sum::<i64>().to_string());
        for (index, column) in summed(run_set) {
            columns.push(Heading::number(&run_set.label, &column.heading()));
            let numbers = sheet
                .entries(position)
                .filter_map(|entry| Some((entry.run, column.number(entry.cell(index))?)));
            let numbers: Vec<_> = numbers.collect();
            for (row, group) in rows.iter_mut().zip(groups) {
                let total = sum(numbers
                    .iter()
                    .filter(|(run, _)| group.contains(run))
                    .map(|&(_, number)| number));
                row.push(total.map_or(NONE.into(), |total| {
                    column.show(total, Precision::Readable).to_string()
                }));
            }
            scores.push(String::new());
        }
    }
    Grid { columns, sections: vec![rows, vec![scores]] }
}

/// For each run set, the spread of each numeric column in each group of runs.
pub fn statistics(sheet: &Sheet) -> Vec<Section> {
    let rows = |Statistics { column, groups, .. }: Statistics| {
        let rows = groups.into_iter().enumerate().map(|(line, (group, spread))| {
            let numbers =
                spread.values.map(|number| column.show(number, Precision::Readable).to_string());
            let heading = if line == 0 { column.heading() } else { String::new() };
            [heading, group.name()].into_iter().chain(numbers).collect()
        });
        rows.collect()
    };
    let sections =
        sheet.table.run_sets.iter().zip(Statistics::of(sheet)).map(|(run_set, statistics)| {
            let mut columns = vec![Heading::text("", "Column"), Heading::text("", "Runs")];
            columns.extend(Spread::NAMES.map(|name| Heading::number("", name)));
            Section {
                title: run_set.label.clone(),
                grid: Grid { columns, sections: statistics.into_iter().map(rows).collect() },
            }
        });
    sections.collect()
}

/// Every row of the sheet. A wrong or unconfirmed answer says so in words, for want of colour.
pub fn runs(sheet: &Sheet) -> Section {
    let table = sheet.table;
    let mut columns = vec![Heading::text("", "Task")];
    columns.extend(table.detail_headings().map(|heading| Heading::text("", heading)));
    for run_set in &table.run_sets {
        let heading = |column: &Column| Heading {
            numeric: column.is_numeric(),
            ..Heading::text(&run_set.label, &column.heading())
        };
        columns.extend(run_set.columns.iter().map(heading));
    }
    let rows = sheet.rows.iter().map(|row| {
        let mut cells = vec![table.short_name(row).to_owned()];
        cells.extend(table.details(row));
        for (run_set, entry) in table.run_sets.iter().zip(&row.entries) {
            cells.extend(run_set.columns.iter().enumerate().map(|(index, column)| match entry {
                None => String::new(),
                Some(entry) if column.is_status() && entry.run.category == Category::Wrong => {
                    format!("{} (incorrect)", entry.run.status)
                }
                Some(entry)
                    if column.is_status() && entry.run.category == Category::CorrectUnconfirmed =>
                {
                    format!("{} (unconfirmed)", entry.run.status)
                }
                Some(entry) => column.text(entry.cell(index), Precision::Readable).into_owned(),
            }));
        }
        cells
    });
    Section { title: "Runs".into(), grid: Grid { columns, sections: vec![rows.collect()] } }
}

/// What Markdown, LaTeX and the terminal show of a sheet before its runs.
pub fn summary(sheet: &Sheet) -> Vec<Section> {
    overview(sheet)
        .into_iter()
        .chain(breakdowns(sheet).into_iter().map(|breakdown| breakdown.section))
        .collect()
}
