//! Tables in the style of booktabs, to `\input` into a paper or to copy from.

use std::io::{self, Write};

use crate::report::document::Section;
use crate::report::grid::Grid;
use crate::task::one_line;

/// A table of more rows than this may not fit a page, so it is split.
const MAX_ROWS: usize = 40;
/// LaTeX fails when too many floats wait for a page.
const MAX_WAITING_TABLES: usize = 16;

/// Shrinks what follows to the width of the text, if it is wider.
const FIT: &str = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";

type Rows<'g> = &'g [Vec<String>];

pub fn write(title: &str, sections: &[Section], out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "% {}\n% Needs \\usepackage{{booktabs,graphicx}} and \\usepackage[T1]{{fontenc}}.",
        escaped(title)
    )?;
    let mut numbers = 1..;
    for Section { title, grid } in sections {
        let alignment: String =
            grid.columns.iter().map(|column| if column.numeric { 'r' } else { 'l' }).collect();
        let (title, head) = (escaped(title), head(grid));
        for (index, (part, number)) in parts(grid).iter().zip(&mut numbers).enumerate() {
            let caption = if index == 0 { title.clone() } else { format!("{title} (continued)") };
            writeln!(out, "\n\\begin{{table}}[htbp]\n\\centering\n\\caption{{{caption}}}")?;
            writeln!(out, "{FIT}{{%\n\\begin{{tabular}}{{{alignment}}}")?;
            writeln!(out, "{head}{}\\end{{tabular}}}}\n\\end{{table}}", body(grid, part))?;
            if number % MAX_WAITING_TABLES == 0 {
                writeln!(out, "\\clearpage")?;
            }
        }
    }
    Ok(())
}

/// The groups of rows of each table that a grid takes. A group is split only if it is too long itself.
fn parts(grid: &Grid) -> Vec<Vec<Rows<'_>>> {
    let (mut parts, mut part, mut length) = (Vec::new(), Vec::new(), 0);
    for rows in grid.sections.iter().flat_map(|rows| rows.chunks(MAX_ROWS)) {
        if length + rows.len() > MAX_ROWS {
            parts.push(std::mem::take(&mut part));
            length = 0;
        }
        length += rows.len();
        part.push(rows);
    }
    parts.push(part);
    parts
}

fn head(grid: &Grid) -> String {
    let mut head = "\\toprule\n".to_owned();
    if grid.has_groups() {
        let (mut rules, mut last) = (String::new(), 0);
        head += &line(grid.groups().map(|group| {
            last += group.len();
            if !group[0].group.is_empty() {
                rules += &format!("\\cmidrule(lr){{{}-{last}}}", last + 1 - group.len());
            }
            format!("\\multicolumn{{{}}}{{c}}{{{}}}", group.len(), escaped(&group[0].group))
        }));
        head += &(rules + "\n");
    }
    head + &line(grid.columns.iter().map(|column| escaped(&column.title))) + "\\midrule\n"
}

fn body(grid: &Grid, part: &[Rows]) -> String {
    let row = |row: &Vec<String>| {
        line(row.iter().zip(&grid.columns).map(|(cell, column)| match cell.strip_prefix('-') {
            Some("") if column.numeric => "--".to_owned(),
            Some(magnitude) if column.numeric => format!("$-${}", escaped(magnitude)),
            _ => escaped(cell),
        }))
    };
    let sections: Vec<String> = part.iter().map(|rows| rows.iter().map(row).collect()).collect();
    sections.join("\\midrule\n") + "\\bottomrule\n"
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join(" & ") + " \\\\\n"
}

/// Text that LaTeX sets as it stands.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '\\' => escaped.push_str("\\textbackslash{}"),
            '~' => escaped.push_str("\\textasciitilde{}"),
            '^' => escaped.push_str("\\textasciicircum{}"),
            '<' => escaped.push_str("\\textless{}"),
            '>' => escaped.push_str("\\textgreater{}"),
            '|' => escaped.push_str("\\textbar{}"),
            '"' => escaped.push_str("\\textquotedbl{}"),
            '\'' => escaped.push_str("\\textquotesingle{}"),
            '`' => escaped.push_str("\\textasciigrave{}"),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // The `\\` that ends the row before would take these for its arguments.
            '[' | '*' => escaped.extend(['{', character, '}']),
            // Two of these would become a dash or a quotation mark.
            '-' | ',' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
