//! A table of plain text with a two-level head: what the text formats have in common.
//! Cells hold users' text as it is; each format escapes it when it writes.

use std::fmt;

use crate::task::one_line;

/// A table of text.
#[derive(Debug, Default)]
pub struct Grid {
    pub columns: Vec<Heading>,
    /// Groups of rows, with a rule between them. Each row has one cell for each column.
    pub sections: Vec<Vec<Vec<String>>>,
}

/// The head of a column.
#[derive(Debug)]
pub struct Heading {
    /// Neighbours with the same group share a heading above their own; empty for none.
    pub group: String,
    pub title: String,
    /// Numbers are aligned on the right.
    pub numeric: bool,
}

impl Heading {
    pub fn text(group: &str, title: &str) -> Self {
        Self { group: group.to_owned(), title: title.to_owned(), numeric: false }
    }

    pub fn number(group: &str, title: &str) -> Self {
        Self { numeric: true, ..Self::text(group, title) }
    }
}

const GAP: usize = 2;

impl Grid {
    /// The runs of neighbouring columns that share a group.
    pub fn groups(&self) -> impl Iterator<Item = &[Heading]> {
        self.columns.chunk_by(|left, right| left.group == right.group)
    }

    pub fn has_groups(&self) -> bool {
        self.columns.iter().any(|column| !column.group.is_empty())
    }

    /// The width of each column on a terminal, and of each group.
    fn widths(&self) -> (Vec<usize>, Vec<usize>) {
        let mut widths: Vec<_> =
            self.columns.iter().map(|column| column.title.chars().count()).collect();
        for row in self.sections.iter().flatten() {
            widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
        }
        let mut start = 0;
        let spans = self.groups().map(|group| {
            let members = &mut widths[start..start + group.len()];
            start += group.len();
            let span = members.iter().sum::<usize>() + GAP * (group.len() - 1);
            let lacking = group[0].group.chars().count().saturating_sub(span);
            members[0] += lacking;
            span + lacking
        });
        let spans = spans.collect();
        (widths, spans)
    }
}

/// The table for a terminal.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (widths, spans) = self.widths();
        let join = |cells: Vec<String>| one_line(cells.join(&" ".repeat(GAP)).trim_end());
        let line = |cells: &[String]| {
            let padded =
                cells.iter().zip(&self.columns).zip(&widths).map(|((cell, column), &width)| {
                    let padding = " ".repeat(width - cell.chars().count());
                    if column.numeric { padding + cell } else { format!("{cell}{padding}") }
                });
            join(padded.collect())
        };
        if self.has_groups() {
            let groups = self.groups().zip(&spans).map(|(group, &span)| {
                let padding = span - group[0].group.chars().count();
                " ".repeat(padding / 2) + &group[0].group + &" ".repeat(padding.div_ceil(2))
            });
            writeln!(f, "{}", join(groups.collect()))?;
        }
        writeln!(
            f,
            "{}",
            line(&self.columns.iter().map(|column| column.title.clone()).collect::<Vec<_>>())
        )?;
        let rule = join(spans.iter().map(|&span| "─".repeat(span)).collect());
        for section in &self.sections {
            writeln!(f, "{rule}")?;
            section.iter().try_for_each(|row| writeln!(f, "{}", line(row)))?;
        }
        Ok(())
    }
}
