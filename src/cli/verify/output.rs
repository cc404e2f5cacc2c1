//! What `verify` and `validate` print. Each property gets exactly one answer, whether an engine or
//! the guard gives it, and the result line is the last thing that is said about a property.

use std::io;

use super::files::{self, Files};
use super::json;
use super::rers::Rers;
use crate::analysis::{Inspection, Invariant, budget};
use crate::cli::{BAD_INPUT, note, report};
use crate::task::{InputError, Property, Verdict};
use crate::verifier::session::Finding;
use crate::witness::Colour;

const SOME_FALSE: u8 = 10;
const SOME_UNKNOWN: u8 = 20;

/// The arguments that say how to give the answers.
#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Print the work that each answer took
    #[arg(long)]
    stats: bool,
    /// With TRUE, print what holds at each loop
    #[arg(long)]
    invariants: bool,
    /// Hold each proof against so many states of seeded concrete runs, and answer UNKNOWN if it
    /// does not cover one
    #[arg(long, value_name = "STATES")]
    audit: Option<u64>,
    #[command(flatten)]
    pub files: Files,
}

impl Format {
    pub fn without_files(json: bool, stats: bool) -> Self {
        Self { json, stats, invariants: false, audit: None, files: Files::default() }
    }

    pub fn inspection(&self) -> Inspection {
        Inspection { graphs: self.files.graphs(), invariants: self.invariants, audit: self.audit }
    }
}

pub struct Printer {
    format: Format,
    /// The name of each property, and its answer once that has been given.
    answers: Vec<(String, Option<Finding>)>,
    /// What the names of each property's files begin with.
    stems: Vec<String>,
    /// What automata have said that is no violation.
    messages: Vec<String>,
    lost_a_file: bool,
    pub rers: Option<Rers>,
    /// Whether several answers are followed by one for all.
    pub sums_up: bool,
}

impl Printer {
    pub fn new(mut format: Format, names: Vec<String>) -> Result<Self, InputError> {
        let stems = files::distinct(names.iter().cloned());
        format.files.prepare(&stems)?;
        let (answers, messages) =
            (names.into_iter().map(|name| (name, None)).collect(), Vec::new());
        Ok(Self {
            format,
            answers,
            stems,
            messages,
            lost_a_file: false,
            rers: None,
            sums_up: false,
        })
    }

    /// Takes the properties that will be answered, which are known once the program has been read.
    pub fn expect(&mut self, named: Vec<(String, &Property)>) -> Result<(), InputError> {
        let properties = named.iter().map(|(_, property)| *property);
        if self.rers.as_mut().is_some_and(|rers| !rers.expect(properties)) {
            note("no property is about an error with a number, so the RERS files stay empty");
        }
        if self.is_complete() || named.iter().all(|(_, property)| property.automaton().is_none()) {
            return Ok(());
        }
        self.stems = files::distinct(named.iter().map(|(name, property)| {
            if property.automaton().is_some() { files::plain(name) } else { name.clone() }
        }));
        self.answers = named.into_iter().map(|(name, _)| (name, None)).collect();
        self.format.files.prepare(&self.stems)
    }

    /// Prints a message of an automaton, once.
    pub fn say(&mut self, message: &str) {
        if !self.is_complete() && !self.messages.iter().any(|earlier| earlier == message) {
            self.messages.push(message.into());
            if !self.format.json {
                say!("Message: {message}");
            }
        }
    }

    /// Gives the answer to one property, unless it has one.
    pub fn print(&mut self, index: usize, mut finding: Finding) {
        if let Some(Err(error)) = self.rers.as_mut().map(|rers| rers.record(index, &finding)) {
            report(&error);
            (self.lost_a_file, self.rers) = (true, None);
        }
        let Some((name, None)) = self.answers.get(index) else { return };
        if self.format.stats {
            finding.stats.extend(budget::usage_so_far());
        } else {
            finding.stats.clear();
        }
        if let Err(error) = self.format.files.write(&self.stems[index], &mut finding) {
            report(&error);
            self.lost_a_file = true;
        }
        if self.format.invariants
            && finding.verdict == Verdict::True
            && finding.invariants.is_empty()
        {
            note("the proof has no loop invariant: it ran every lap of every loop that it reached");
        }
        if !self.format.json {
            if !self.repeats_warning(&finding) {
                print_explanation(&finding);
            }
            self.format.files.announce(&finding);
            print_text((self.answers.len() > 1).then_some(name), &finding);
        }
        self.answers[index].1 = Some(finding);
        if !self.is_complete() {
            return;
        }
        if let Err(error) = self.format.files.finish(self.findings()) {
            report(&error);
            self.lost_a_file = true;
        }
        if self.format.json {
            say!("{}", json::document(self.findings(), &self.messages));
        } else if self.sums_up && self.answers.len() > 1 {
            say!("Verification result: {}", self.overall());
        }
    }

    /// The first FALSE, or else the first UNKNOWN, or else TRUE.
    fn overall(&self) -> &Verdict {
        let verdicts = || self.findings().map(|(_, finding)| &finding.verdict);
        let violated = verdicts().find(|verdict| matches!(verdict, Verdict::False(_)));
        violated.or(verdicts().find(|verdict| **verdict != Verdict::True)).unwrap_or(&Verdict::True)
    }

    pub fn is_complete(&self) -> bool {
        self.answers.iter().all(|(_, finding)| finding.is_some())
    }

    /// Answers UNKNOWN wherever an answer is missing, and returns the exit status.
    pub fn give_up(&mut self, reason: &str) -> u8 {
        (0..self.answers.len()).for_each(|index| self.print(index, Finding::unknown(reason)));
        self.exit_status()
    }

    pub fn exit_status(&self) -> u8 {
        match self.overall() {
            _ if self.lost_a_file => BAD_INPUT,
            Verdict::False(_) => SOME_FALSE,
            Verdict::Unknown(_) => SOME_UNKNOWN,
            Verdict::True => 0,
        }
    }

    /// Whether its undefined behaviour has been shown with an earlier answer.
    fn repeats_warning(&self, finding: &Finding) -> bool {
        let (Verdict::Unknown(_), Some(warning)) = (&finding.verdict, &finding.explanation) else {
            return false;
        };
        let mut shown = self.findings().filter_map(|(_, earlier)| earlier.explanation.as_ref());
        shown.any(|earlier| earlier.is_same_fault(warning))
    }

    fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.answers.iter().filter_map(|(name, finding)| Some((name.as_str(), finding.as_ref()?)))
    }
}

fn print_explanation(finding: &Finding) {
    let plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    if let Some(explanation) = finding.render(if plain { Colour::Never } else { Colour::Always }) {
        say!("{explanation}\n");
    }
}

fn print_text(name: Option<&String>, finding: &Finding) {
    if !finding.assumed_functions.is_empty() {
        say!("Assumed to return any value: {}", finding.assumed_functions.join(", "));
    }
    for Invariant { place, cases, .. } in &finding.invariants {
        say!("Invariant at {place}:\n     {}", cases.join("\n  or "));
    }
    for (name, value) in &finding.stats {
        say!("{name}: {value}");
    }
    if let Some(judgement) = finding.judgement {
        say!("The witness is {judgement}.");
    }
    let subject = name.map(|name| format!(" for {name}")).unwrap_or_default();
    say!("Verification result{subject}: {}", finding.verdict);
}
