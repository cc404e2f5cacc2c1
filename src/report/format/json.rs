//! Everything in a sheet, for scripts. Numbers are in the unit of their column and are not rounded.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::report::setup::FACTS;
use crate::report::table::{Column, Entry, Number, Row, Sheet, Spread, Statistics};
use crate::results::Tally;

const VERSION: u32 = 1;

pub fn write(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    let (title, configurations) = (json!(sheet.title), configurations(sheet));
    write!(
        out,
        "{{\"format_version\":{VERSION},\"title\":{title},\n\"configurations\":{configurations:#},\n\"tasks\":["
    )?;
    // One row at a time, since a tree of them all would be many times the size of the table.
    for (index, row) in sheet.rows.iter().enumerate() {
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, task(sheet, row))?;
    }
    writeln!(out, "\n]}}")
}

fn configurations(sheet: &Sheet) -> Value {
    let summary = sheet.summary();
    let ranking = summary.ranking();
    let configurations = sheet.table.run_sets.iter().zip(Statistics::of(sheet)).filter_map(|(run_set, statistics)| {
        let (rank, counts) = ranking.iter().find(|(_, counts)| counts.name == run_set.label)?;
        let setup = FACTS.iter().map(|fact| (fact.name.to_lowercase().replace(' ', "_"), fact.of(run_set)));
        let columns = run_set.columns.iter().enumerate().map(|(index, column)| {
            let statistics = statistics.iter().find(|statistics| statistics.index == index);
            json!({ "title": column.name(), "unit": column.unit(), "statistics": statistics.map(spreads) })
        });
        Some(json!({
            "name": run_set.label,
            "files": Value::from_iter(run_set.source.parts.iter().map(|part| part.file.path.to_string_lossy())),
            "setup": Value::from_iter(setup.filter(|(_, value)| !value.is_empty())),
            "rank": rank,
            "normalised_score": summary.normalised_score(counts),
            "total": tally(&counts.total()),
            "categories": Value::from_iter(counts.categories.iter().map(|(name, counts)| (name, tally(counts)))),
            "columns": Value::from_iter(columns),
        }))
    });
    configurations.collect()
}

pub fn tally(tally: &Tally) -> Value {
    json!({
        "runs": tally.runs,
        "correct_true": tally.correct_true,
        "correct_false": tally.correct_false,
        "wrong_true": tally.wrong_true,
        "wrong_false": tally.wrong_false,
        "unknown": tally.unknown,
        "timeout": tally.timeout,
        "error": tally.error,
        "other": tally.other,
        "confirmed": tally.confirmed,
        "unconfirmed_true": tally.unconfirmed_true,
        "unconfirmed_false": tally.unconfirmed_false,
        "score": tally.score,
        "max_score": tally.max_score,
        "cpu_seconds": tally.cpu_time.as_secs_f64(),
        "peak_memory_bytes": tally.peak_memory,
    })
}

fn spreads(Statistics { column, groups, .. }: &Statistics) -> Map<String, Value> {
    let spread = |spread: &Spread| {
        Spread::NAMES.into_iter().zip(spread.values.map(|value| number(column, value))).collect()
    };
    groups.iter().map(|(group, values)| (group.name().replace(' ', "_"), spread(values))).collect()
}

/// JSON has no NaN and no infinity, so those are strings.
fn number(column: &Column, number: Number) -> Value {
    let text = column.scaled(number).to_string();
    let integer = text.parse::<i64>().ok().map(Value::from);
    let real = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from);
    integer.or_else(real).unwrap_or_else(|| text.as_str().into())
}

fn task(sheet: &Sheet, row: &Row) -> Value {
    let runs = sheet.table.run_sets.iter().zip(&row.entries);
    let runs =
        runs.map(|(run_set, entry)| entry.as_ref().map(|entry| run(&run_set.columns, entry)));
    let [property, expected, ..] = row.task.details();
    json!({
        "name": row.task.name,
        "property": property,
        "expected": expected,
        "category": row.task_set(),
        "runs": Value::from_iter(runs),
    })
}

fn run(columns: &[Column], entry: &Entry) -> Value {
    let values = columns.iter().zip(&entry.cells).map(|(column, cell)| {
        let cell = cell.as_deref().filter(|cell| !cell.is_empty())?;
        Some(column.number(cell).map_or_else(|| cell.into(), |value| number(column, value)))
    });
    let run = entry.run;
    json!({ "status": run.status, "classification": run.category, "score": run.score(), "values": Value::from_iter(values) })
}
