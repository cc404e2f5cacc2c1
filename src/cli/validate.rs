//! `heapmark validate`: one witness, one program and one property.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::program::{ProgramArguments, Subject};
use super::verify::output::{Format, Printer};
use super::verify::{lock, seconds};
use super::{Outcome, note};
use crate::analysis::Config;
use crate::analysis::budget::guard;
use crate::task::{Automaton, Goal, InputError, Property, Specification};
use crate::verifier::session::{Finding, Question, Session, on_large_stack};
use crate::verifier::validation::Validation;
use crate::witness::exchange::Witness;

/// The arguments of `heapmark validate`.
#[derive(clap::Args)]
#[command(after_help = "FALSE (exit status 10) confirms a violation witness, and TRUE (0) \
    refutes it. For a set of invariants it is the other way round. UNKNOWN is 20, and a witness \
    that is malformed or belongs to another program is 2.")]
pub struct Validate {
    /// The witness, in format 2.0 (YAML) or 1.0 (GraphML)
    #[arg(long, short, value_name = "FILE")]
    witness: PathBuf,
    /// A property file, or the name of a property [default: that of the witness]
    #[arg(long, short, value_name = "NAME|FILE.prp")]
    property: Option<PathBuf>,
    /// The specification automata, for a witness that `verify --spec` has written
    #[arg(long, value_name = "FILE", conflicts_with = "property")]
    spec: Option<PathBuf>,
    /// Which engines run
    #[arg(long, value_enum, value_name = "NAME", default_value = "default")]
    config: Config,
    /// Answer UNKNOWN after this much CPU time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    program: ProgramArguments,
    /// Print one JSON document instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print the work that the answer took
    #[arg(long, help_heading = "Output")]
    stats: bool,
}

impl Validate {
    pub fn run(mut self) -> Outcome {
        let witness = Witness::read(&self.witness)?;
        let claimed = witness.header.data_model;
        self.program.fallback_data_model = claimed;
        let Subject { files, options, .. } = self.program.subject()?;
        if let Some(claimed) = claimed.filter(|claimed| *claimed != options.data_model) {
            note(&format!("the witness is for {claimed}, but {} is used", options.data_model));
        }
        let (name, question) = self.question(&witness)?;

        let printer = Printer::new(Format::without_files(self.json, self.stats), vec![name])?;
        let printer = Arc::new(Mutex::new(printer));
        let last_resort = Arc::clone(&printer);
        let budget = guard::start(self.timeout, move |reason| lock(&last_resort).give_up(reason));
        let session =
            Session { files: &files, options: &options, config: self.config, budget: &budget };
        let validation = Validation { session, question: &question, witness: &witness, note };
        let finding = on_large_stack(|| validation.answer());
        lock(&printer).print(0, finding.unwrap_or_else(|reason| Ok(Finding::unknown(reason)))?);
        Ok(ExitCode::from(lock(&printer).exit_status()))
    }

    fn question(&self, witness: &Witness) -> Result<(String, Question), Box<dyn Error>> {
        if let Some(file) = &self.spec {
            let claim = Automaton::read(file)?.iter().find_map(|each| witness.header.claim(each));
            let cause = format!("it is about no automaton of {}", file.display());
            let claim = claim.ok_or_else(|| InputError::new(&self.witness, cause))?;
            let entry = self.program.entry.clone().unwrap_or("main".into());
            return Ok((
                claim.to_string(),
                Question { property: Property::Automaton(claim), entry },
            ));
        }
        let (file, specification) = match &self.property {
            Some(argument) => (argument, Some(Specification::from_argument(argument)?)),
            None => (&self.witness, witness.header.property()),
        };
        let Some(Specification { name, entry, goal: Goal::Verify(property), .. }) = specification
        else {
            let cause = "it names no property to verify; give one with --property or --spec";
            return Err(InputError::new(file, cause).into());
        };
        Ok((name, Question { property, entry: self.program.entry.clone().unwrap_or(entry) }))
    }
}
