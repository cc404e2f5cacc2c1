//! Tools. An adapter knows how one is called and what its output means; nothing else does.
//! It is a declarative file, the user's or a shipped one, or else a BenchExec tool-info module.

mod adapter_file;
mod declarative;
mod python;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use adapter_file::AdapterFile;
pub use python::interpreter;
use serde::{Deserialize, Serialize};

use super::definition::{Definition, RunLimits, Task};
use super::exec::{Exit, Termination};
use super::{Result, Settings};
use crate::task::{InputError, paths};

const SHIPPED: [(&str, &str); 5] = [
    ("cbmc", include_str!("adapters/cbmc.yml")),
    ("cpachecker", include_str!("adapters/cpachecker.yml")),
    ("dummy", include_str!("adapters/dummy.yml")),
    ("heapmark", include_str!("adapters/heapmark.yml")),
    ("predatorhp", include_str!("adapters/predatorhp.yml")),
];

/// What is the same for all runs of a tool.
#[derive(Debug, Deserialize)]
pub struct Identity {
    pub name: String,
    /// The `toolmodule` of result files.
    pub module: String,
    pub version: String,
    pub executable: PathBuf,
    /// The other files and directories that the tool consists of.
    pub files: Vec<PathBuf>,
    /// The working directory; absolute.
    pub directory: PathBuf,
    /// The variables to set (`Some`) or remove (`None`).
    pub environment: BTreeMap<String, Option<String>>,
    /// The adapter's own text, so that a change to it is noticed.
    pub adapter: String,
    /// Whether the adapter can tell the answers to several properties apart.
    #[serde(default)]
    pub answers_many: bool,
    /// The options that make it a validator, where no definition gives any.
    #[serde(default)]
    pub validation_options: Vec<String>,
    /// The options that say what the program is, as `--flag` or `--option VALUE`.
    #[serde(default)]
    pub program_options: Vec<String>,
}

/// A run that is to start, as an adapter sees it.
pub struct Call<'a> {
    pub options: Vec<String>,
    pub task: &'a Task,
    pub limits: &'a RunLimits,
    /// Where the tool should write its witnesses, if they are going to be validated.
    pub witness_directory: Option<&'a Path>,
}

/// A run that has ended, as an adapter sees it.
#[derive(Serialize)]
pub struct Ended<'a> {
    pub command: &'a [String],
    pub exit: Exit,
    pub termination: Option<Termination>,
    pub output: &'a str,
    /// The texts of the definition's `<column>` elements.
    pub columns: &'a [String],
    /// The names of the properties, if it was to answer several together.
    #[serde(skip)]
    pub together: &'a [String],
}

/// What an adapter makes of a run, whatever the limits say.
#[derive(Default, Deserialize)]
pub struct Reading {
    pub status: String,
    /// One for each column.
    pub values: Vec<Option<String>>,
    /// One for each of the properties that were asked together; `None` if nothing was said of it.
    #[serde(default)]
    pub answers: Vec<Option<Reading>>,
}

/// How one tool is called and understood.
pub trait Adapter: Sync {
    /// `Refused` means that the tool does not take this task, which fails that run alone.
    fn command(&self, call: Call<'_>) -> Result<Vec<String>>;

    fn read(&self, run: &Ended<'_>) -> Result<Reading>;
}

pub struct Tool {
    pub identity: Identity,
    pub adapter: Box<dyn Adapter>,
}

impl Tool {
    /// Finds the adapter and the executable of a definition's tool.
    pub fn load(definition: &Definition, settings: &Settings) -> Result<Self> {
        let loaded = Self::find(definition, settings)?;
        Ok(loaded.map_err(|cause| InputError::at(&definition.file, definition.tool.line, cause))?)
    }

    /// The inner error is about the tool, and names no file of the user's.
    pub fn find(definition: &Definition, settings: &Settings) -> Result<Result<Self, String>> {
        let name = definition.tool.text.as_str();
        let beside = paths::directory_of(&definition.file).join(format!("{name}.adapter.yml"));
        let own = settings.adapter.as_deref().or(beside.is_file().then_some(&beside));
        let shipped = SHIPPED.iter().find(|(known, _)| *known == name);
        let directory = settings.tool_directory.as_deref();
        Ok(match (own, shipped) {
            (Some(file), _) => {
                let beside_adapter = Some(paths::directory_of(file));
                declarative::load(AdapterFile::read(file)?, name, directory, beside_adapter, None)
            }
            (None, Some((_, text))) => {
                let itself =
                    (name == "heapmark" && directory.is_none()).then_some(&*settings.heapmark);
                let module = format!("benchexec.tools.{name}");
                declarative::load(
                    AdapterFile::parse(Path::new(name), text)?,
                    &module,
                    directory,
                    None,
                    itself,
                )
            }
            (None, None) => python::load(name, directory),
        })
    }
}
