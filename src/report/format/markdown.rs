//! GitHub-flavoured Markdown. It has one head row, so a group's name goes into each of its headings.

use std::io::{self, Write};

use crate::report::document::Section;
use crate::report::grid::Grid;
use crate::task::one_line;

pub fn write(title: &str, sections: &[Section], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {}", escaped(title))?;
    for section in sections {
        writeln!(out, "\n## {}\n", escaped(&section.title))?;
        table(&section.grid, out)?;
    }
    Ok(())
}

fn table(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(
        grid.columns
            .iter()
            .map(|column| escaped(format!("{} {}", column.group, column.title).trim()))
            .collect(),
    )?;
    line(
        grid.columns
            .iter()
            .map(|column| if column.numeric { "--:" } else { ":--" }.to_owned())
            .collect(),
    )?;
    grid.sections
        .iter()
        .flatten()
        .try_for_each(|row| line(row.iter().map(|cell| escaped(cell)).collect()))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
