//! `heapmark verify`: from the command line to the questions, and from the answers to the exit
//! status.

mod files;
mod json;
pub mod output;
mod rers;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::program::{ProgramArguments, Subject};
use super::{Outcome, note};
use crate::analysis::budget::{Budget, guard};
use crate::analysis::{Config, Tuning};
use crate::task::{
    Automaton, Claim, Goal, InputError, Property, Specification, TaskDefinition, paths,
};
use crate::verifier::session::{Question, Session, on_large_stack};
use output::{Format, Printer};
use rers::RersArguments;

/// What a C file is checked for unless `--property` is given.
const DEFAULT_PROPERTIES: [&str; 2] = ["valid-memsafety", "assertions"];

/// The arguments of `heapmark verify`.
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every answer is TRUE, 10 if any is FALSE, \
    else 20 if any is UNKNOWN, and 2 for bad usage or input.")]
pub struct Verify {
    /// A property file, or one of valid-memsafety, valid-memcleanup, unreach-call, assertions and
    /// no-overflow; may be repeated [default: those of the task, or valid-memsafety and assertions]
    #[arg(long = "property", short, value_name = "NAME|FILE.prp")]
    properties: Vec<PathBuf>,
    /// A file of specification automata, in CPAchecker's syntax; may be repeated
    #[arg(long = "spec", value_name = "FILE")]
    automata: Vec<PathBuf>,
    /// Which engines run
    #[arg(long, value_enum, value_name = "NAME", default_value = "default")]
    config: Config,
    /// Answer UNKNOWN after this much CPU time, for all properties together
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many threads the explicit-state search may use
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Print the program as the engines see it for the first property, and verify nothing
    #[arg(long, hide = true)]
    dump_ir: bool,
    #[command(flatten)]
    program: ProgramArguments,
    #[command(flatten, next_help_heading = "Programs with threads")]
    tuning: Tuning,
    #[command(flatten, next_help_heading = "Output")]
    format: Format,
    #[command(flatten, next_help_heading = "Output")]
    rers: RersArguments,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let Subject { files, mut options, task } = self.program.subject()?;
        options.tuning = self.tuning;
        options.inspection = self.format.inspection();
        options.wants_evidence = self.format.files.wants_evidence();
        options.threads = self.threads.into();
        let (names, questions): (Vec<_>, Vec<_>) =
            self.questions(task.as_ref())?.into_iter().unzip();
        if self.dump_ir {
            let budget = &Budget::start(None);
            let session = Session { files: &files, options: &options, config: self.config, budget };
            let program = on_large_stack(|| session.load(&questions[0]))??;
            write!(BufWriter::new(io::stdout()), "{program}")?;
            return Ok(ExitCode::SUCCESS);
        }

        let mut printer = Printer::new(self.format, names.clone())?;
        printer.rers = self.rers.open(&self.program.files[0])?;
        printer.sums_up = !self.automata.is_empty();
        options.shortens = printer.rers.is_some();
        let printer = Arc::new(Mutex::new(printer));
        let last_resort = Arc::clone(&printer);
        let budget = guard::start(self.timeout, move |reason| lock(&last_resort).give_up(reason));
        let session =
            Session { files: &files, options: &options, config: self.config, budget: &budget };
        let agenda = session.agenda(&questions)?;
        agenda.notes.iter().for_each(|text| note(text));
        let named =
            agenda.questions.iter().map(|(origin, Question { property, .. })| match property {
                Property::Automaton(claim) => (claim.to_string(), property),
                _ => (names[*origin].clone(), property),
            });
        lock(&printer).expect(named.collect())?;
        if agenda.questions.len() == 1 {
            guard::skip_cleanup(&budget);
        }
        let deliver = |index, finding| {
            let mut printer = lock(&printer);
            printer.print(index, finding);
            if printer.is_complete() {
                guard::skip_cleanup(&budget);
            }
        };
        session.answer(agenda, &deliver, &|message| lock(&printer).say(message));
        Ok(ExitCode::from(lock(&printer).exit_status()))
    }

    /// The verification questions with their names, each once.
    fn questions(
        &self,
        task: Option<&TaskDefinition>,
    ) -> Result<Vec<(String, Question)>, Box<dyn Error>> {
        let mut questions = Vec::new();
        for Specification { name, entry, goal, .. } in self.specifications(task)? {
            let Goal::Verify(property) = goal else {
                note(&format!("skipping {name}, which is no verification question"));
                continue;
            };
            let entry = self.program.entry.clone().unwrap_or(entry);
            let named = (name, Question { property, entry });
            if !questions.contains(&named) {
                questions.push(named);
            }
        }
        let names = files::distinct(questions.iter().map(|(name, _)| name.clone()));
        questions.iter_mut().zip(names).for_each(|((name, _), distinct)| *name = distinct);
        for automaton in self.automata()? {
            let entry = self.program.entry.clone().unwrap_or("main".into());
            let name = automaton.name.clone();
            let property = Property::Automaton(Claim::whole(automaton));
            questions.push((name, Question { property, entry }));
        }
        if questions.is_empty() {
            let cause = "there is no property to verify; name one with --property";
            return Err(InputError::new(&self.program.files[0], cause).into());
        }
        Ok(questions)
    }

    /// Each once. Answers and witnesses know an automaton by its name, so no two may share one.
    fn automata(&self) -> Result<Vec<Arc<Automaton>>, InputError> {
        let mut automata: Vec<Arc<Automaton>> = Vec::new();
        for file in &self.automata {
            for automaton in Automaton::read(file)? {
                let Automaton { name, line, .. } = &*automaton;
                match automata.iter().find(|earlier| earlier.name == *name) {
                    None => automata.push(automaton),
                    Some(earlier) if paths::absolute(&earlier.file) == paths::absolute(file) => {}
                    Some(earlier) => {
                        let other = earlier.file.display();
                        let cause = format!("the automaton `{name}` is also defined in {other}");
                        return Err(InputError::at(file, *line, cause));
                    }
                }
            }
        }
        Ok(automata)
    }

    fn specifications(
        &self,
        task: Option<&TaskDefinition>,
    ) -> Result<Vec<Specification>, InputError> {
        match (self.properties.as_slice(), task) {
            ([], _) if !self.automata.is_empty() => Ok(Vec::new()),
            ([], Some(task)) => {
                task.properties.iter().map(|listed| Specification::read(&listed.file)).collect()
            }
            ([], None) => {
                Ok(DEFAULT_PROPERTIES.into_iter().filter_map(Specification::named).collect())
            }
            (given, _) => given.iter().map(|name| Specification::from_argument(name)).collect(),
        }
    }
}

/// The answers that are missing must be printed even after a panic in printing.
pub fn lock(printer: &Mutex<Printer>) -> MutexGuard<'_, Printer> {
    printer.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).trim().parse().ok();
    let duration = number.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}
