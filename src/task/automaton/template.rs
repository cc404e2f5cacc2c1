//! The text of a `PRINT` or an `ERROR`, with its variables.

use super::Event;
use super::pattern::Bindings;
use crate::task::one_line;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Template(Vec<Piece>);

#[derive(Debug, PartialEq, Eq, Hash)]
enum Piece {
    Text(String),
    Argument(u32),
    Statement,
    File,
    Line,
}

impl Template {
    /// `is_bound` tells whether the trigger gives a numbered variable its value.
    pub fn parse(text: &str, is_bound: impl Fn(u32) -> bool) -> Result<Self, String> {
        if text.contains("$$") {
            return Err("a variable of the automaton (`$$`) is not supported".into());
        }
        let mut parts = text.split('$');
        let mut pieces = Vec::from_iter(parts.next().map(|first| Piece::Text(first.into())));
        for part in parts {
            let is_numbered = part.starts_with(|c: char| c.is_ascii_digit());
            let is_in_name =
                |c: char| if is_numbered { c.is_ascii_digit() } else { c.is_ascii_alphabetic() };
            let (name, rest) = part.split_at(part.find(|c| !is_in_name(c)).unwrap_or(part.len()));
            pieces.push(match (name, name.parse()) {
                ("", _) => Piece::Text("$".into()),
                ("rawstatement", _) => Piece::Statement,
                ("file", _) => Piece::File,
                ("line", _) => Piece::Line,
                (_, Ok(variable)) if is_bound(variable) => Piece::Argument(variable),
                _ if is_numbered => {
                    return Err(format!("the trigger does not always give `${name:.60}` a value"));
                }
                _ => return Err(format!("`${name:.60}` is not supported")),
            });
            pieces.push(Piece::Text(rest.into()));
        }
        Ok(Self(pieces))
    }

    /// The result is one line, whatever the event holds.
    pub fn fill(&self, event: &Event, bindings: &Bindings) -> String {
        let line = event.line.to_string();
        let pieces = self.0.iter().map(|piece| match piece {
            Piece::Text(text) => text.as_str(),
            Piece::Argument(variable) => bindings[variable],
            Piece::Statement => &event.statement,
            Piece::File => &event.file,
            Piece::Line => &line,
        });
        one_line(&pieces.collect::<String>())
    }
}
