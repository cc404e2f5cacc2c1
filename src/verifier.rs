//! The verifier as a library: a program and a property go in, and an answer comes out.

pub(crate) mod evidence;
mod reading;
pub(crate) mod session;
pub(crate) mod validation;
mod witnesses;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use crate::analysis::budget::Budget;
use crate::analysis::{Config, Inspection, Tuning};
use crate::frontend;
use crate::task::{DataModel, Property, Verdict};
use crate::witness::Colour;
use session::{Question, Session};

/// How to read and verify a program. Start from the default, and set the fields that you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The sizes of C's types. The default is the host's.
    pub data_model: DataModel,
    /// Where the preprocessor looks for headers.
    pub include_dirs: Vec<PathBuf>,
    /// Macros for the preprocessor, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The function in which the program starts. The default is `main`.
    pub entry: String,
    /// Whether an undefined function with only arithmetic arguments and result returns any value
    /// and does nothing else. Otherwise reaching one rules out [`Verdict::True`].
    pub assume_undefined_functions: bool,
    /// Whether `malloc` and its kin may return null.
    pub malloc_may_fail: bool,
    /// The CPU time after which the answer is [`Verdict::Unknown`]. All that the process and its
    /// children use during the call counts.
    pub timeout: Option<Duration>,
    /// What a compilation database has for the preprocessor, by file.
    pub(crate) file_arguments: BTreeMap<PathBuf, Vec<OsString>>,
    pub(crate) tuning: Tuning,
    pub(crate) inspection: Inspection,
    /// Whether each answer comes with its witnesses and its harness.
    pub(crate) wants_evidence: bool,
    /// How many threads an engine may use.
    pub(crate) threads: usize,
    /// Whether a violation with fewer inputs is of interest once a question has its answer.
    pub(crate) shortens: bool,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            data_model: DataModel::HOST,
            include_dirs: Vec::new(),
            defines: Vec::new(),
            entry: "main".into(),
            assume_undefined_functions: false,
            malloc_may_fail: false,
            timeout: None,
            file_arguments: BTreeMap::new(),
            tuning: Tuning::default(),
            inspection: Inspection::default(),
            wants_evidence: false,
            threads: 1,
            shortens: false,
        }
    }
}

/// What [`verify`] has found out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the property holds.
    pub verdict: Verdict,
    /// For people: the execution that violates the property, or the one with undefined behaviour
    /// that stands in the way of an answer.
    pub explanation: Option<String>,
    /// The functions to which [`VerifyOptions::assume_undefined_functions`] was applied.
    pub assumed_functions: Vec<String>,
}

/// The files are not a C program. The message names the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ProgramError(#[from] frontend::Error);

/// Verifies one property of the program that these C files make up.
///
/// The limits are kept by the engines themselves: unlike `heapmark verify`, this function installs
/// no signal handler and never ends the process.
///
/// ```
/// use heapmark::{Property, Verdict, VerifyOptions, Violation};
///
/// let directory = tempfile::tempdir()?;
/// let file = directory.path().join("overrun.c");
/// std::fs::write(&file, "int main(void) { int a[2]; a[2] = 1; }")?;
///
/// let answer = heapmark::verify(&[file], Property::MemSafety, &VerifyOptions::default())?;
/// assert_eq!(answer.verdict, Verdict::False(Violation::ValidDeref));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(
    files: &[PathBuf],
    property: Property,
    options: &VerifyOptions,
) -> Result<Answer, ProgramError> {
    let budget = Budget::start(options.timeout);
    let session = Session { files, options, config: Config::default(), budget: &budget };
    let answer = OnceLock::new();
    let agenda = session.agenda(&[Question { property, entry: options.entry.clone() }])?;
    let deliver = |_, finding: session::Finding| {
        answer.get_or_init(|| Answer {
            explanation: finding.render(Colour::Never),
            verdict: finding.verdict,
            assumed_functions: finding.assumed_functions,
        });
    };
    session.answer(agenda, &deliver, &|_| {});
    Ok(answer.into_inner().expect("every question is answered"))
}
