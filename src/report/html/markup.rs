//! The summary of the page as static HTML, so that it is there at once, and without a script.

use std::borrow::Cow;

use super::links::encoded;
use crate::report::document::{self, Breakdown, Section};
use crate::report::grid::{Grid, Heading};
use crate::report::setup;
use crate::report::summary::category_name;
use crate::report::table::Sheet;

pub fn escaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(text)
}

pub fn summary(sheet: &Sheet) -> String {
    let (breakdowns, statistics) =
        rayon::join(|| document::breakdowns(sheet), || document::statistics(sheet));
    let plain = |grid| table(grid, |_, _| None);
    let section = |class, Section { title, grid }: &Section| {
        format!(
            "<section class=\"{class}\"><h2>{}</h2>{}</section>\n",
            escaped(title),
            table(grid, |_, _| None)
        )
    };
    let [ranking, categories] = document::overview(sheet);
    let mut html = section("ranking", &ranking);
    let unequal = setup::unequal_conditions(sheet).join(", ");
    if !unequal.is_empty() {
        html += &format!("<p class=\"hint\">Not measured alike: {unequal}. See Setup, below.</p>");
    }
    html += &section("categories", &categories);
    html += "<section><h2>Side by side</h2>";
    html += "<p class=\"hint\">Sums over the finished runs. A count leads to its runs.</p>";
    html.extend(breakdowns.iter().map(|breakdown| linked(sheet, breakdown)));
    html += "</section>\n<section><h2>Statistics</h2>";
    html.extend(statistics.iter().map(|Section { title, grid }| {
        format!("<details><summary>{}</summary>{}</details>", escaped(title), plain(grid))
    }));
    html + "</section>\n" + &section("setup", &setup::section(sheet))
}

/// A breakdown in which each count leads to the runs that it counts.
fn linked(sheet: &Sheet, Breakdown { task_set, groups, section }: &Breakdown) -> String {
    let category = task_set
        .as_deref()
        .map(|name| format!("&category={}", encoded(category_name(name))))
        .unwrap_or_default();
    let columns = &section.grid.columns;
    let link = |row: usize, column: usize| {
        let is_count = column > 0 && columns[column - 1].group != columns[column].group;
        let run_set = sheet
            .table
            .run_sets
            .iter()
            .position(|run_set| is_count && run_set.label == columns[column].group)?;
        Some(format!("#/table?is{run_set}=group:{}{category}", encoded(&groups.get(row)?.name())))
    };
    format!(
        "<div class=\"breakdown\"><h3>{}</h3>{}</div>",
        escaped(&section.title),
        table(&section.grid, link)
    )
}

/// `link` gives the address, if any, for the cell of a row and column.
fn table(grid: &Grid, link: impl Fn(usize, usize) -> Option<String>) -> String {
    let class = |index: usize| {
        let Heading { group, numeric, .. } = &grid.columns[index];
        let starts_group = index > 0 && grid.columns[index - 1].group != *group;
        format!(
            "class=\"{}{}\"",
            if *numeric { "number" } else { "text" },
            if starts_group { " first" } else { "" }
        )
    };
    let mut html = "<div class=\"scroll\"><table><thead>".to_owned();
    if grid.has_groups() {
        let cell = |group: &[Heading]| {
            format!(
                "<th scope=\"colgroup\" colspan=\"{}\">{}</th>",
                group.len(),
                escaped(&group[0].group)
            )
        };
        html +=
            &format!("<tr class=\"groups\">{}</tr>", String::from_iter(grid.groups().map(cell)));
    }
    let heading = |(index, column): (usize, &Heading)| {
        format!("<th scope=\"col\" {}>{}</th>", class(index), escaped(&column.title))
    };
    html += &format!(
        "<tr>{}</tr></thead>",
        String::from_iter(grid.columns.iter().enumerate().map(heading))
    );
    let mut numbers = 0..;
    for rows in &grid.sections {
        html += "<tbody>";
        for (cells, row) in rows.iter().zip(&mut numbers) {
            let cell = |(column, text): (usize, &String)| match link(row, column)
                .filter(|_| text != "0")
            {
                Some(address) => format!(
                    "<td {}><a href=\"{}\">{}</a></td>",
                    class(column),
                    escaped(&address),
                    escaped(text)
                ),
                None => format!("<td {}>{}</td>", class(column), escaped(text)),
            };
            html +=
                &format!("<tr>{}</tr>\n", String::from_iter(cells.iter().enumerate().map(cell)));
        }
        html += "</tbody>";
    }
    html + "</table></div>"
}
