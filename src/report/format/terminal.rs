//! Aligned columns of plain text.

use std::io::{self, Write};

use crate::report::document::Section;
use crate::task::one_line;

pub fn write(title: &str, sections: &[Section], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", one_line(title))?;
    sections
        .iter()
        .try_for_each(|section| write!(out, "\n{}\n\n{}", one_line(&section.title), section.grid))
}
