//! Tables, plots and comparisons of results, heapmark's and BenchExec's alike.
//!
//! `input` loads result files, `table` lines their runs up by task, and `format`, `html` and
//! `plot` write that table. `generate` is `heapmark table`, and `compare` is `heapmark compare`.

mod compare;
mod document;
mod format;
mod generate;
mod grid;
mod html;
mod input;
mod plot;
mod setup;
mod summary;
mod table;
mod units;

use std::io;
use std::path::PathBuf;

pub use compare::{Comparison, Gate};
pub use generate::{Request, generate, write_page};
#[cfg(fuzzing)]
pub use input::Definition;
pub use summary::Summary;

use crate::results::ReadError;
use crate::task::InputError;

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Results(#[from] ReadError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Usage(String),
}

/// Takes what the user should know although the report is still made.
pub type Warn<'a> = &'a (dyn Fn(String) + Sync);
