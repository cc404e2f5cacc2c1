//! Attempts at a proof by k-induction, for growing k.
//!
//! Candidates for invariants are dropped until the rest imply each other, as in Houdini. If no
//! obligation can then fail and nothing is cut off, the program is correct. Once that is hard to
//! show of them all, it is shown only of those that the unsatisfiable cores ask for.
//!
//! An attempt that fails says nothing. Between attempts the abstract analysis has a turn, and adds
//! candidates once it ends.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::deepening::Deepening;
use super::symbols::Symbols;
use super::unwind::{Bounds, Hypothesis, Progress, Subject, Unwinder};
use crate::analysis::execution::Context;
use crate::analysis::shape::Survey;
use crate::solver::{Prover, Reply, Term};

/// The abstract analysis may do this much work, or a third of all if that is more.
const FIRST_SURVEY: u64 = 50_000;
/// The conflicts after which a question about all candidates counts as hard.
const HARD: u64 = 300;
/// The work after which that is looked at.
const SHORT_TURN: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Surveying,
    Unwinding,
    Candidates,
    Obligations,
}

/// How an attempt stands.
pub enum Standing {
    Open,
    Proved,
    /// No greater k can help.
    Hopeless,
}

pub struct Induction<'a> {
    subject: Rc<Subject<'a>>,
    unwinder: Unwinder<'a>,
    prover: Prover,
    /// Until it has finished.
    survey: Option<Survey<'a>>,
    stage: Stage,
    /// The switches of the candidates that can fail.
    dropped: FxHashSet<Term>,
    /// The switches of those that the proof so far relies on, and of those that the kept ones imply.
    needed: FxHashSet<Term>,
    shown: FxHashSet<Term>,
    /// While all candidates are asked about: the conflicts at which that stops.
    patience: Option<u64>,
    /// The work of earlier unwindings, and of the survey.
    spent: u64,
}

impl<'a> Induction<'a> {
    pub fn new(context: &'a Context<'a>, subject: &Rc<Subject<'a>>, base: &Deepening) -> Self {
        let mut hypothesis = Hypothesis::new(subject.program);
        hypothesis.finite = base.finite.clone();
        let budget = subject.budget.clone();
        Self {
            subject: Rc::clone(subject),
            unwinder: Unwinder::new(
                subject,
                Symbols::default(),
                base.bounds().clone(),
                Some(hypothesis),
            ),
            prover: Prover::new(move || budget.exhausted().is_some()),
            survey: Some(Survey::new(context)),
            stage: Stage::Unwinding,
            dropped: FxHashSet::default(),
            needed: FxHashSet::default(),
            shown: FxHashSet::default(),
            patience: None,
            spent: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.spent + self.unwinder.work() + self.prover.work()
    }

    pub fn k(&self) -> usize {
        self.hypothesis().k
    }

    /// Does up to about this much work.
    pub fn advance(&mut self, work: u64, base: &Deepening) -> Standing {
        if self.stage == Stage::Surveying {
            self.survey(work, base);
            return Standing::Open;
        } else if self.stage == Stage::Unwinding {
            match self.unwinder.advance(work) {
                Progress::Unfinished => {}
                Progress::Finished if self.hypothesis().is_stale => {
                    self.retry(self.unwinder.bounds.clone(), |_| {});
                }
                Progress::Finished => self.ask_about_all(),
                Progress::Stale | Progress::TooLarge => return Standing::Hopeless,
            }
            return Standing::Open;
        }
        let work = if self.patience.is_some() { work.min(SHORT_TURN) } else { work };
        match (self.prover.pursue(work), self.stage) {
            (Reply::Open, _) => {
                if self.patience.take_if(|limit| self.prover.conflicts() >= *limit).is_some() {
                    self.ask(Stage::Obligations);
                }
            }
            (Reply::TooLarge, _) => return Standing::Hopeless,
            (Reply::Satisfiable, Stage::Candidates) => self.drop_failing(),
            (Reply::Satisfiable, _) => return self.strengthen(base),
            (Reply::Unsatisfiable, _) => return self.move_on(),
        }
        Standing::Open
    }

    fn drop_failing(&mut self) {
        for candidate in &self.unwinder.formula.candidates {
            if !self.dropped.contains(&candidate.is_on) && self.prover.holds(&candidate.fails) {
                self.dropped.insert(candidate.is_on.clone());
            }
        }
        self.shown.clear();
        if self.patience.is_some() { self.ask_about_all() } else { self.ask(Stage::Obligations) }
    }

    /// Goes on after a question that has no solution.
    fn move_on(&mut self) -> Standing {
        if self.stage == Stage::Candidates {
            self.shown.extend(self.needed.iter().cloned());
        } else {
            self.needed.clear();
        }
        if self.patience.take().is_some() {
            self.ask(Stage::Obligations);
            return Standing::Open;
        }
        self.needed.extend(self.prover.core());
        if self.needed.is_subset(&self.shown) {
            return Standing::Proved;
        }
        self.ask(Stage::Candidates);
        Standing::Open
    }

    fn ask_about_all(&mut self) {
        let candidates = self.unwinder.formula.candidates.iter();
        self.needed = candidates.map(|each| each.is_on.clone()).collect();
        self.patience = Some(self.prover.conflicts() + HARD);
        self.ask(Stage::Candidates);
    }

    fn hypothesis(&self) -> &Hypothesis {
        self.unwinder.hypothesis.as_ref().expect("it is an unwinding for induction")
    }

    fn ask(&mut self, stage: Stage) {
        let formula = &self.unwinder.formula;
        let kept = || formula.candidates.iter().filter(|each| !self.dropped.contains(&each.is_on));
        let mut switches: Vec<_> = kept().map(|each| each.is_on.clone()).collect();
        switches.sort_unstable();
        switches.dedup();
        let failures: Vec<_> = if stage == Stage::Candidates {
            let is_open = |switch| self.needed.contains(switch) && !self.shown.contains(switch);
            kept().filter(|each| is_open(&each.is_on)).map(|each| each.fails.clone()).collect()
        } else {
            let obligations = formula.obligations.iter().map(|each| &each.fails);
            obligations.chain(formula.cuts.iter().map(|cut| &cut.1)).cloned().collect()
        };
        self.prover.ask(switches, failures);
        self.stage = stage;
    }

    /// Prepares another attempt after one has failed.
    fn strengthen(&mut self, base: &Deepening) -> Standing {
        let mut cuts = self.unwinder.formula.cuts.iter();
        match cuts.find(|cut| self.prover.holds(&cut.1)).map(|cut| cut.0) {
            Some(at) if self.hypothesis().finite.contains(&at) => {
                self.retry(base.bounds().clone(), |hypothesis| _ = hypothesis.finite.remove(&at));
            }
            None if self.hypothesis().is_used => self.stage = Stage::Surveying,
            // Recursion, or a loop that makes or frees objects.
            _ => return Standing::Hopeless,
        }
        Standing::Open
    }

    /// Goes on to the next attempt with the survey's claims, or with a greater k if its turn is over.
    fn survey(&mut self, work: u64, base: &Deepening) {
        let allowed = FIRST_SURVEY.max(self.work() / 3);
        let Some(survey) = self.survey.as_mut().filter(|survey| survey.work() < allowed) else {
            return self
                .retry(base.bounds().clone(), |hypothesis| hypothesis.deepen(base.finite.clone()));
        };
        let before = survey.work();
        let claims = survey.advance(work.min(allowed - before));
        self.spent += survey.work().saturating_sub(before);
        let Some(claims) = claims else { return };
        self.survey = None;
        if claims.values().any(|each| !each.conditions.is_empty()) {
            self.retry(base.bounds().clone(), |hypothesis| hypothesis.claims = claims.into());
        }
    }

    fn retry(&mut self, bounds: Bounds, change: impl FnOnce(&mut Hypothesis)) {
        let mut hypothesis = self.unwinder.hypothesis.take();
        if let Some(hypothesis) = &mut hypothesis {
            (hypothesis.is_stale, hypothesis.is_used) = (false, false);
            change(hypothesis);
        }
        self.spent += self.unwinder.work();
        self.unwinder = Unwinder::new(&self.subject, Symbols::default(), bounds, hypothesis);
        self.prover.forget();
        self.dropped.clear();
        self.shown.clear();
        self.stage = Stage::Unwinding;
    }
}
