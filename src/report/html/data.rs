//! What the page's script knows of the runs. It is laid out by column, an array with an element
//! for each row, which packs tightly and filters fast.

use std::borrow::Cow;
use std::hash::Hash;
use std::io;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::{Options, links};
use crate::report::input::is_web_address;
use crate::report::summary::category_name;
use crate::report::table::{Entry, Group, Precision, Row, RunSet, Sheet};
use crate::results::{Category, Run};

/// The digits of the numbers by which the page sorts, filters and plots.
const DIGITS: u32 = 9;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'t> {
    initial_state: &'t str,
    /// The link to the folder that `names` are relative to.
    task_folder: String,
    names: Vec<&'t str>,
    is_file: Vec<bool>,
    differs: Vec<bool>,
    detail_headings: Vec<&'static str>,
    details: Coded<Vec<String>>,
    task_sets: Coded<&'t str>,
    run_sets: Vec<RunSetData<'t>>,
}

/// Few distinct values, and the index of one for each row.
#[derive(Serialize)]
struct Coded<T> {
    values: Vec<T>,
    codes: Vec<usize>,
}

impl<T> Coded<T> {
    /// Rows with equal keys share the value that the first of them has.
    fn new<R, K: Eq + Hash>(
        rows: impl Iterator<Item = R>,
        key: impl Fn(&R) -> K,
        value: impl Fn(R) -> T,
    ) -> Self {
        let (mut known, mut values) = (FxHashMap::default(), Vec::new());
        let code = |row| {
            *known.entry(key(&row)).or_insert_with(|| {
                values.push(value(row));
                values.len() - 1
            })
        };
        let codes = rows.map(code).collect();
        Self { values, codes }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RunSetData<'t> {
    label: &'t str,
    outcomes: Coded<Outcome>,
    /// The status is in `outcomes`, so its column is here only if it has links.
    columns: Vec<LazyColumn<'t>>,
    /// By row, the logs that are on the web.
    log_links: FxHashMap<usize, &'t str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    status: String,
    /// None where the run set did not run the task.
    category: Option<Category>,
    score: i64,
    is_timeout: bool,
    /// The names of the groups of runs that it is in.
    groups: Vec<String>,
}

/// A column whose cells are made only while it is written, so that just one is ever in memory.
struct LazyColumn<'t> {
    sheet: &'t Sheet<'t>,
    run_set: usize,
    position: usize,
    folder: &'t Path,
}

impl Serialize for LazyColumn<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ColumnData::of(self).serialize(serializer)
    }
}

#[derive(Serialize)]
struct ColumnData<'t> {
    heading: String,
    texts: Vec<Cow<'t, str>>,
    /// Only in a numeric column; null where a cell is empty or not finite.
    numbers: Option<Vec<Option<f64>>>,
    links: Option<Vec<Option<String>>>,
}

pub fn packed(
    sheet: &Sheet,
    options: &Options,
    folder: &Path,
    diff_columns: &[String],
) -> io::Result<String> {
    let (table, rows) = (sheet.table, || sheet.rows.iter().copied());
    let groups = Group::of(sheet);
    let run_sets = table.run_sets.iter().enumerate();
    let is_absolute = table.prefix.is_empty() && rows().any(|row| row.task.name.starts_with('/'));
    super::pack(&Data {
        initial_state: options
            .initial_table_state
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('#'),
        task_folder: if is_absolute {
            String::new()
        } else {
            links::to_file(Path::new(&table.prefix), folder) + "/"
        },
        names: rows().map(|row| table.short_name(row)).collect(),
        is_file: rows().map(|row| row.task.is_file).collect(),
        differs: rows().map(|row| table.differs(row, diff_columns)).collect(),
        detail_headings: table.detail_headings().collect(),
        details: Coded::new(
            rows().map(|row| table.details(row).collect()),
            Vec::clone,
            |details| details,
        ),
        task_sets: Coded::new(rows().map(Row::task_set), |&name| name, category_name),
        run_sets: run_sets
            .map(|(index, run_set)| RunSetData::of(sheet, index, run_set, &groups, folder))
            .collect(),
    })
}

impl<'t> RunSetData<'t> {
    fn of(
        sheet: &'t Sheet<'t>,
        index: usize,
        run_set: &'t RunSet,
        groups: &[Group],
        folder: &'t Path,
    ) -> Self {
        let runs = || sheet.rows.iter().map(|row| row.run(index));
        let key = |run: &Option<&'t Run>| run.map(|run| (&run.status, run.category, run.score()));
        let columns = run_set
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| !column.is_status() || column.spec.href.is_some());
        let web_log = |(row, run): (usize, Option<&'t Run>)| {
            Some((row, run?.logfile.as_deref().filter(|log| is_web_address(log))?))
        };
        Self {
            label: &run_set.label,
            outcomes: Coded::new(runs(), key, |run| Outcome::of(run, groups)),
            columns: columns
                .map(|(position, _)| LazyColumn { sheet, run_set: index, position, folder })
                .collect(),
            log_links: runs().enumerate().filter_map(web_log).collect(),
        }
    }
}

impl Outcome {
    fn of(run: Option<&Run>, groups: &[Group]) -> Self {
        Self {
            status: run.map(|run| run.status.to_string()).unwrap_or_default(),
            category: run.map(|run| run.category),
            score: run.map_or(0, Run::score),
            is_timeout: run.is_some_and(|run| run.status.is_timeout()),
            groups: groups
                .iter()
                .filter(|group| run.is_some_and(|run| group.contains(run)))
                .map(|group| group.name())
                .collect(),
        }
    }
}

impl<'t> ColumnData<'t> {
    fn of(&LazyColumn { sheet, run_set, position, folder }: &LazyColumn<'t>) -> Self {
        let column = &sheet.table.run_sets[run_set].columns[position];
        let entries = || sheet.rows.iter().map(|&row| (row, row.entries[run_set].as_ref()));
        let text = |entry: &'t Entry| match (entry.cell(position), &column.spec.href) {
            ("", Some(_)) => column.spec.pattern.as_deref().unwrap_or_default().into(),
            (cell, _) => column.text(cell, Precision::Readable),
        };
        let number = |entry: Option<&Entry>| {
            Some(
                column
                    .scaled(column.number(entry?.cell(position))?)
                    .rounded(Some(DIGITS))
                    .finite()?
                    .to_f64(),
            )
        };
        let links = column.spec.href.as_ref().map(|href| {
            let link = |row: &Row, entry: &'t Entry| {
                let value = Some(column.text(entry.cell(position), Precision::Exact))
                    .filter(|value| !value.is_empty());
                links::of_cell(
                    href,
                    &row.task,
                    entry,
                    &value.unwrap_or_else(|| text(entry)),
                    folder,
                )
            };
            entries().map(|(row, entry)| Some(link(row, entry?))).collect()
        });
        Self {
            heading: if column.is_status() { "link".into() } else { column.heading() },
            texts: entries().map(|(_, entry)| entry.map(text).unwrap_or_default()).collect(),
            numbers: column
                .is_numeric()
                .then(|| entries().map(|(_, entry)| number(entry)).collect()),
            links,
        }
    }
}
