//! Reading the text files that users write, and saying what is wrong with one.
//! Every such error names the file, and the line where there is one.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

/// How deep the brackets, elements or triggers of a file may lie in one another.
pub(super) const MAX_NESTING: usize = 100;

/// A file that cannot be used. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file at fault.
    pub file: PathBuf,
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl InputError {
    pub(crate) fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(file: &Path, line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(file, cause) }
    }

    pub(super) fn too_deep(file: &Path, line: usize) -> Self {
        Self::at(file, line, format!("nested deeper than the limit of {MAX_NESTING}"))
    }

    /// An error on the first line of `text` that mentions `word` and is no `#` comment.
    pub(crate) fn near(file: &Path, text: &str, word: &str, cause: impl fmt::Display) -> Self {
        let mentions = |line: &str| line.contains(word) && !line.trim_start().starts_with('#');
        Self::at(file, text.lines().position(mentions).unwrap_or(0) + 1, cause)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

impl std::error::Error for InputError {}

/// The text of a file of at most `max_megabytes`, without its byte-order mark and with `\n` for
/// every line end. Bytes that are not UTF-8 become U+FFFD.
pub fn read_text(file: &Path, max_megabytes: u64) -> Result<String, InputError> {
    let limit = max_megabytes * 1_000_000;
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(file, format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit {
        return Err(InputError::new(file, format!("larger than the limit of {max_megabytes} MB")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Parses the YAML `text` of `file`. The scanner takes time quadratic in the depth of brackets, so
/// that is checked first.
pub fn parse_yaml<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, InputError> {
    let mut depth = 0;
    for (number, line) in (1..).zip(text.lines()) {
        for byte in line.bytes() {
            depth += usize::from(b"[{".contains(&byte));
            depth = depth.saturating_sub(usize::from(b"]}".contains(&byte)));
            if depth > MAX_NESTING {
                return Err(InputError::too_deep(file, number));
            }
        }
    }
    serde_yaml::from_str(text)
        .map_err(|error| InputError::at(file, error.location().map_or(1, |at| at.line()), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_and_latin_1_are_ordinary_input() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, b"\xef\xbb\xbfa # \xe9").unwrap();
        assert_eq!(read_text(file.path(), 1).unwrap(), "a # \u{fffd}");
    }

    #[test]
    fn every_kind_of_line_end_ends_one_line() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "a\r\nb\rc\n\r").unwrap();
        assert_eq!(read_text(file.path(), 1).unwrap(), "a\nb\nc\n\n");
    }

    #[test]
    fn an_endless_file_is_refused() {
        let error = read_text(Path::new("/dev/zero"), 1).unwrap_err();
        assert_eq!(error.to_string(), "/dev/zero: larger than the limit of 1 MB");
    }
}
