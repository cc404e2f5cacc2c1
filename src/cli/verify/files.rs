//! The files that `verify` writes beside its answers. Those that an earlier run has left under the
//! same names are removed before the work begins, so that none passes for this run's.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use rustc_hash::FxHashSet;

use super::json;
use crate::analysis::Graphs;
use crate::cli::note;
use crate::frontend::headers;
use crate::task::{InputError, Verdict};
use crate::verifier::evidence::{Evidence, WITNESSES};
use crate::verifier::session::Finding;
use crate::witness::native::Reproduction;
use crate::witness::{Colour, sarif};

/// What follows the property's name in the files of a FALSE.
const COUNTEREXAMPLES: [&str; 2] = ["counterexample.txt", "counterexample.json"];

/// What follows the property's name in the harness's file, and in the executable's.
const HARNESS: [&str; 2] = ["harness.c", "harness"];

/// The most characters of a file's name that come from a message.
const MAX_STEM: usize = 120;

/// The arguments that say which files to write.
#[derive(clap::Args, Default)]
pub struct Files {
    /// Write the witnesses of each answer, and each counterexample with a C harness, into this directory
    #[arg(long, value_name = "DIR")]
    witness_dir: Option<PathBuf>,
    /// Write the faults that are found to this file as SARIF, for editors and code scanning
    #[arg(long, value_name = "FILE.sarif", value_parser = PathBufValueParser::new().try_map(sarif_file))]
    sarif: Option<PathBuf>,
    /// Write the memory graphs along each counterexample into this directory, as Graphviz DOT
    #[arg(long, value_name = "DIR")]
    graph_dir: Option<PathBuf>,
    /// Write the graphs that the analysis has before this source line instead
    #[arg(long, value_name = "LINE", requires = "graph_dir")]
    graph_at: Option<u32>,
    #[arg(skip)]
    has_one_property: bool,
}

impl Files {
    pub fn graphs(&self) -> Option<Graphs> {
        let graphs = self.graph_at.map_or(Graphs::AlongCounterexample, Graphs::AtLine);
        self.graph_dir.as_ref().map(|_| graphs)
    }

    pub fn wants_evidence(&self) -> bool {
        self.witness_dir.is_some()
    }

    /// Makes the directories ready for the properties with these names, so that a bad one is known
    /// before any work is done.
    pub fn prepare(&mut self, names: &[String]) -> Result<(), InputError> {
        self.has_one_property = names.len() == 1;
        let directories = self.witness_dir.iter().chain(&self.graph_dir).map(PathBuf::as_path);
        for directory in directories.chain(self.sarif.as_deref().and_then(Path::parent)) {
            std::fs::create_dir_all(directory)
                .map_err(|error| InputError::new(directory, format!("cannot be made: {error}")))?;
        }
        self.sarif.iter().try_for_each(|file| remove(file))?;
        let Some(directory) = &self.witness_dir else { return Ok(()) };
        let endings = || WITNESSES.iter().chain(&COUNTEREXAMPLES).chain(&HARNESS);
        let named = names.iter().flat_map(|name| endings().map(move |end| format!("{name}.{end}")));
        named.chain(WITNESSES.map(String::from)).try_for_each(|file| remove(&directory.join(file)))
    }

    /// Writes what belongs to the answer for one property.
    pub fn write(&self, name: &str, finding: &mut Finding) -> Result<(), InputError> {
        if let Some(directory) = &self.witness_dir {
            let prefix = if self.has_one_property { String::new() } else { format!("{name}.") };
            for (file, text) in &finding.evidence.witnesses {
                write_file(&directory.join(format!("{prefix}{file}")), text)?;
            }
            if let Verdict::False(_) = finding.verdict {
                write_harness(directory, name, &mut finding.evidence)?;
                write_counterexample(directory, name, finding)?;
            }
        }
        self.graph_dir.iter().try_for_each(|directory| write_graphs(directory, name, finding))
    }

    /// Prints how to use what has been written for an answer.
    pub fn announce(&self, finding: &Finding) {
        let Some(Reproduction { command, obstacles }) = &finding.evidence.reproduction else {
            return;
        };
        let obstacles = obstacles.join("; ");
        match command {
            None => say!("There is no harness: {obstacles}.\n"),
            Some(command) if obstacles.is_empty() => {
                say!("To see the fault in a native run:\n  {command}\n");
            }
            Some(command) => {
                say!("A native run may not show the fault: {obstacles}. To try:\n  {command}\n");
            }
        }
    }

    /// Writes what is about all the answers.
    pub fn finish<'a>(
        &self,
        findings: impl Iterator<Item = (&'a str, &'a Finding)>,
    ) -> Result<(), InputError> {
        let Some(file) = &self.sarif else { return Ok(()) };
        let answers = findings.map(|(property, Finding { verdict, explanation, .. })| {
            sarif::Answer { property, verdict, explanation: explanation.as_ref() }
        });
        write_file(file, &sarif::log(&Vec::from_iter(answers)))
    }
}

/// A text of the user's as part of a file's name.
pub fn plain(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    format!("{:.MAX_STEM$}", words.join("-"))
}

/// The stems, with a number after each that an earlier one has taken.
pub fn distinct(stems: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let free = |stem: String| {
        let mut choices = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}-{n}") });
        choices.find(|choice| taken.insert(choice.clone())).unwrap_or_default()
    };
    stems.map(free).collect()
}

/// Whoever takes `--sarif` for a switch must not lose the file that follows it.
fn sarif_file(file: PathBuf) -> Result<PathBuf, &'static str> {
    let is_fit = file.extension().is_some_and(|ending| ending == "sarif" || ending == "json");
    is_fit.then_some(file).ok_or("expected a name that ends in .sarif or .json")
}

fn write_harness(directory: &Path, name: &str, evidence: &mut Evidence) -> Result<(), InputError> {
    evidence.reproduction = match evidence.harness.take() {
        None => None,
        Some(Err(cause)) => Some(Reproduction { command: None, obstacles: vec![cause] }),
        Some(Ok(harness)) => {
            let source = directory.join(format!("{name}.{}", HARNESS[0]));
            write_file(&source, &harness.text)?;
            if harness.needs_header {
                write_file(&directory.join(headers::NAME), headers::TEXT)?;
            }
            Some(harness.reproduction(&source, directory))
        }
    };
    Ok(())
}

fn write_counterexample(directory: &Path, name: &str, finding: &Finding) -> Result<(), InputError> {
    let text = finding.render(Colour::Never).unwrap_or_default();
    let json = json::document([(name, finding)].into_iter(), &[]);
    for (ending, contents) in COUNTEREXAMPLES.iter().zip([text, json]) {
        write_file(&directory.join(format!("{name}.{ending}")), &(contents + "\n"))?;
    }
    Ok(())
}

fn write_graphs(directory: &Path, name: &str, finding: &Finding) -> Result<(), InputError> {
    note(&format!("{} graphs of {name} go to {}", finding.graphs.len(), directory.display()));
    (1..).zip(&finding.graphs).try_for_each(|(number, dot)| {
        write_file(&directory.join(format!("{name}.{number:03}.dot")), dot)
    })
}

fn remove(file: &Path) -> Result<(), InputError> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(InputError::new(file, format!("cannot be replaced: {error}")))
        }
        _ => Ok(()),
    }
}

fn write_file(file: &Path, contents: &str) -> Result<(), InputError> {
    std::fs::write(file, contents)
        .map_err(|error| InputError::new(file, format!("cannot be written: {error}")))
}
