//! Several questions about one program, under one budget.
//!
//! Those that forbid nothing but calls share one search, and any other has a search of its own.
//! Either way, a question is answered as if it were alone.

mod agenda;
mod threads;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use agenda::Agenda;
pub use threads::on_large_stack;

use super::VerifyOptions;
use super::evidence::{Case, Evidence};
use crate::analysis::budget::Budget;
use crate::analysis::machine::{Cause, Failure};
use crate::analysis::observer::Observer;
use crate::analysis::observer::targets::{Report, Search};
use crate::analysis::{Config, Invariant, Outcome, Stats};
use crate::frontend;
use crate::ir::{Body, Callee, Edge, Instr, Program};
use crate::task::{Property, Verdict, one_line};
use crate::witness::{Colour, Explanation, Passage};

/// A property of the executions that start in a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub property: Property,
    pub entry: String,
}

/// The answer to a [`Question`].
#[derive(Debug)]
pub struct Finding {
    /// A reason in it is one line, whatever file names or messages it quotes.
    pub verdict: Verdict,
    /// The violation or, with UNKNOWN, undefined behaviour outside the property.
    pub explanation: Option<Explanation>,
    pub assumed_functions: Vec<String>,
    pub stats: Stats,
    pub graphs: Vec<String>,
    pub invariants: Vec<Invariant>,
    /// What the verdict makes of a witness that is being validated.
    pub judgement: Option<&'static str>,
    pub evidence: Evidence,
}

impl Finding {
    pub fn unknown(reason: impl ToString) -> Self {
        let verdict = Verdict::Unknown(one_line(&reason.to_string()));
        Self {
            verdict,
            explanation: None,
            assumed_functions: Vec::new(),
            stats: Stats::new(),
            graphs: Vec::new(),
            invariants: Vec::new(),
            judgement: None,
            evidence: Evidence::default(),
        }
    }

    pub fn render(&self, colour: Colour) -> Option<String> {
        let violation = match self.verdict {
            Verdict::False(violation) => Some(violation),
            _ => None,
        };
        self.explanation.as_ref().map(|explanation| explanation.render(violation, colour))
    }
}

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub files: &'a [PathBuf],
    pub options: &'a VerifyOptions,
    pub config: Config,
    pub budget: &'a Budget,
}

/// Is given the index of a question and its answer, on whichever thread has found that.
pub type Deliver<'a> = &'a (dyn Fn(usize, Finding) + Sync);

/// Is given a message of an automaton that is no violation, when a replay has reached it.
pub type Say<'a> = &'a (dyn Fn(&str) + Sync);

impl<'a> Session<'a> {
    /// Reads the program for these questions.
    pub fn agenda(self, questions: &[Question]) -> Result<Agenda, frontend::Error> {
        on_large_stack(|| Agenda::new(questions, |question| self.load(question)))
            .unwrap_or_else(|reason| Ok(Agenda::failed(questions, reason)))
    }

    /// Delivers each answer as soon as it is known. If the options ask for short violations, a
    /// FALSE may be followed by others with fewer inputs, which have no evidence.
    pub fn answer(self, agenda: Agenda, deliver: Deliver, say: Say) {
        match &agenda.programs {
            Ok(programs) => {
                let decide = |group: &[usize], deliver: Deliver| {
                    let asked: Vec<_> =
                        group.iter().map(|&index| &agenda.questions[index].1).collect();
                    let deliver = |index: usize, finding| deliver(group[index], finding);
                    self.decide(&programs[agenda.chosen(group[0])], &asked, &deliver, say);
                };
                threads::share_time(&agenda.groups(), self.budget, &decide, deliver);
            }
            Err(reason) => {
                (0..agenda.questions.len()).for_each(|i| deliver(i, Finding::unknown(reason)));
            }
        }
        self.budget.dispose(agenda);
    }

    /// The program as it is analysed for this question. It needs [`on_large_stack`].
    pub fn load(self, question: &Question) -> Result<Program, frontend::Error> {
        frontend::load(self.files, &self.options.reading(question))
    }

    /// Answers the questions in one search.
    fn decide(self, program: &Program, questions: &[&Question], deliver: Deliver, say: Say) {
        let first = &questions[0].property;
        if let Property::Unsupported(name) = first {
            return deliver(0, Finding::unknown(format!("unsupported property: {name}")));
        }
        let emissions = program.monitor.emissions.iter();
        let (callees, messages): (Vec<_>, Vec<_>) = emissions
            .filter(|(_, each)| first.automaton().is_some_and(|it| !it.forbids(&each.signal)))
            .filter_map(|(callee, each)| Some((*callee, each.signal.text()?)))
            .unzip();
        let asked = questions.iter().map(|question| Observer::new(program, &question.property));
        let watched = callees.into_iter().map(|callee| Observer::forbidding(program, [callee]));
        let observers: Vec<_> = asked.chain(watched).collect();
        let answered: Vec<_> = questions.iter().map(|_| AtomicBool::new(false)).collect();
        self.search(program).decide(&observers, questions.len(), &|index, report| {
            let Some(question) = questions.get(index) else {
                return say(messages[index - questions.len()]);
            };
            let sharers = (!answered[index].swap(true, Relaxed)).then_some(questions.len());
            deliver(index, self.finding(program, question, &observers[index], report, sharers));
        });
    }

    /// Answers a question by what this observer calls a violation.
    pub fn observe(self, program: &Program, question: &Question, observer: &Observer) -> Finding {
        let report = self.search(program).decide_one(observer);
        self.finding(program, question, observer, report, Some(1))
    }

    fn search(self, program: &'a Program) -> Search<'a> {
        let VerifyOptions { tuning, inspection, threads, shortens, .. } = *self.options;
        Search {
            program,
            config: self.config,
            tuning,
            inspection,
            budget: self.budget,
            threads,
            shortens,
        }
    }

    /// It has evidence if there are `sharers`: the questions that have shared its search.
    fn finding(
        self,
        program: &Program,
        question: &Question,
        observer: &Observer,
        mut report: Report,
        sharers: Option<usize>,
    ) -> Finding {
        if let (Property::UnreachCall(_), Outcome::Violated(found)) =
            (&question.property, &report.outcome)
            && let Some(reason) = call_among_models(program, found.failure())
        {
            report.outcome = Outcome::unknown(reason);
        }
        let (verdict, failure) = match &report.outcome {
            Outcome::Proved => (Verdict::True, None),
            Outcome::Violated(found) => (Verdict::False(found.violation()), Some(found.failure())),
            Outcome::Unknown { reason, undefined } => {
                (Verdict::Unknown(one_line(reason)), undefined.as_deref())
            }
        };
        let assumed = program.functions.iter().filter(|function| function.body == Body::Assumed);
        let case = |sharers| Case {
            sharers,
            program,
            question,
            observer,
            files: self.files,
            options: self.options,
            outcome: &report.outcome,
            budget: self.budget,
        };
        let explain = |failure| match (&question.property, &verdict) {
            (Property::Automaton(claim), Verdict::False(_)) => {
                let passage = Passage::new(program, observer, failure, self.budget);
                Explanation::new(program, failure).for_claim(program, claim, passage)
            }
            _ => Explanation::new(program, failure),
        };
        Finding {
            explanation: failure.map(explain),
            verdict,
            evidence: sharers.map(|sharers| case(sharers).evidence()).unwrap_or_default(),
            assumed_functions: assumed.map(|function| function.name.clone()).collect(),
            stats: report.stats,
            graphs: report.graphs,
            invariants: report.invariants,
            judgement: None,
        }
    }
}

/// Why a forbidden call shows nothing, if one library model may have made it of another: the real
/// library need not be written in the same way.
fn call_among_models(program: &Program, failure: &Failure) -> Option<String> {
    let (&Cause::ForbiddenCall(callee), Some(caller)) = (&failure.cause, failure.library) else {
        return None;
    };
    let models = program.functions.iter().filter(|function| function.body == Body::Model);
    let is_call = |edge: &Edge| matches!(edge.instr, Instr::Call { callee: Callee::Direct(id), .. } if id == callee);
    let (caller, called) = (&program.function(caller).name, program.function(callee));
    (called.body == Body::Model && models.flat_map(|model| &model.code).any(is_call)).then(|| {
        format!(
            "the model of `{caller}` calls `{}`; --spec watches only the program's own calls",
            called.name
        )
    })
}
