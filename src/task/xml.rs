//! Parsing the XML files that users give, with errors that name the line.

use std::path::Path;

use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};

use super::InputError;
use super::input::MAX_NESTING;

/// Parses the XML `text` of `file`.
pub fn parse_xml<'t>(file: &Path, text: &'t str) -> Result<Document<'t>, InputError> {
    check_nesting(file, text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let line = match error {
            UnclosedRootNode | UnexpectedEndOfStream => text.lines().count(),
            _ => error.pos().row as usize,
        };
        InputError::at(file, line, format!("malformed XML: {error}"))
    })
}

/// The children of an element that have this name.
pub fn children<'a, 'i>(parent: Node<'a, 'i>, name: &'a str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

impl InputError {
    /// An error on the line where a node starts. Finding that line reads all the text before it.
    pub(crate) fn at_node(file: &Path, node: Node, cause: impl std::fmt::Display) -> Self {
        Self::at(file, node.document().text_pos_at(node.range().start).row as usize, cause)
    }
}

/// The tree's parser recurses, so the depth is checked by one that does not.
fn check_nesting(file: &Path, text: &str) -> Result<(), InputError> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0_usize;
    while depth <= MAX_NESTING {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
    let read = text.bytes().take(reader.buffer_position() as usize);
    let line = read.filter(|&byte| byte == b'\n').count() + 1;
    Err(InputError::too_deep(file, line))
}
