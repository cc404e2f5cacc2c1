//! Why a program cannot be loaded.

use std::io;
use std::path::PathBuf;

use crate::ir::{Position, Sources};
use crate::task::InputError;

/// Input that is not a C program. Each message names the file and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {message}", path.display())]
    Preprocessor { path: PathBuf, message: String },
    #[error("{}:{line}:{column}: {message}", path.display())]
    Invalid { path: PathBuf, line: u32, column: u32, message: String },
    #[error("{files}: the function `{entry}` is not defined; --entry names another to start at")]
    NoEntry { files: String, entry: String },
    #[error(transparent)]
    Automaton(#[from] InputError),
}

/// A fault in the text, before its file is named. It is boxed to keep results, and so the frames
/// of the recursive passes, small.
#[derive(Debug)]
pub(super) struct Invalid(Box<(Position, String)>);

pub(super) type Result<T> = std::result::Result<T, Invalid>;

impl Invalid {
    pub fn new(position: Position, message: impl Into<String>) -> Self {
        Self(Box::new((position, message.into())))
    }

    pub fn message(&self) -> &str {
        &self.0.1
    }

    pub fn locate(self, sources: &Sources) -> Error {
        let (Position { file, line, column }, message) = *self.0;
        Error::Invalid { path: sources.files[file.index()].path.clone(), line, column, message }
    }
}
