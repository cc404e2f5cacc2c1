//! Bounded model checking: all paths of the unwound program as one formula for the SAT solver.
//!
//! `unwind` makes the formula, exact to the bit. `deepening` asks it for violations and raises the
//! bounds, and `induction` tries to do without them. TRUE needs one of the two to have shown that
//! no execution has a fault of any kind, reaches something unsupported, or is cut off.

mod deepening;
mod flow;
mod formula;
mod guard;
mod induction;
mod memory;
mod state;
mod symbols;
mod threads;
mod unwind;

use std::rc::Rc;

use super::engine::{Engine, Findings};
use super::execution::Context;
use super::{Outcome, Stats};
use crate::ir::{Allocation, Body, Instr, Program, Register, Scalar};
use deepening::Deepening;
use induction::{Induction, Standing};
use threads::Interleavings;
use unwind::Subject;

/// Induction begins once so many rounds have not come to the end of the program.
const ROUNDS_BEFORE_INDUCTION: u64 = 3;
/// Deepening gets so many parts of the work, and induction one.
const DEEPENING_PARTS: u64 = 2;
/// Where it leads, it is expected to finish soon until it has done this much.
const OPENING_WORK: u64 = 500_000;

pub struct Bmc<'a> {
    context: &'a Context<'a>,
    subject: Rc<Subject<'a>>,
    deepening: Deepening<'a>,
    induction: Option<Induction<'a>>,
    /// Whether induction may still lead to a proof.
    has_hope: bool,
    findings: Findings,
}

/// Its part of the work in a portfolio. The other engines are made for the heap, and have no
/// abstraction for floats or threads.
pub fn share(program: &Program) -> u64 {
    match allocates(program) {
        false if leads(program) => 16,
        true if !program.has_threads => 2,
        _ => 6,
    }
}

/// Whether it goes first in a portfolio: a question about floats can hold up each of the other
/// engines for seconds, and they cannot be interrupted within one.
pub fn leads(program: &Program) -> bool {
    let is_float = |register: &Register| matches!(register.kind, Scalar::Float(_));
    let mut users = program.functions.iter().filter(|function| function.body == Body::Source);
    users.any(|function| function.registers.iter().any(is_float)) && !allocates(program)
}

fn allocates(program: &Program) -> bool {
    let mut code = program.functions.iter().flat_map(|function| &function.code);
    code.any(|edge| matches!(edge.instr, Instr::Allocate { kind: Allocation::Heap { .. }, .. }))
}

impl<'a> Bmc<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let subject = Rc::new(Subject::new(context));
        // A loop that never ends has no place at which to look for a lost block.
        let has_hope = !context.observer.watches_lost_blocks() || !allocates(context.program);
        let has_hope = has_hope && !context.program.has_threads;
        let deepening = Deepening::new(&subject);
        Self {
            context,
            subject,
            deepening,
            induction: None,
            has_hope,
            findings: Findings::default(),
        }
    }

    fn is_turn_of_induction(&self) -> bool {
        let spent = self.induction.as_ref().map_or(0, Induction::work);
        self.has_hope
            && self.findings.doubt.is_none()
            && self.deepening.rounds >= ROUNDS_BEFORE_INDUCTION
            && spent * DEEPENING_PARTS < self.deepening.work()
    }
}

impl Engine for Bmc<'_> {
    fn advance(&mut self, until: u64) -> Option<Outcome> {
        while self.work() < until && self.subject.budget.exhausted().is_none() {
            let work = (until - self.work()).min(10_000 + self.work() / 4);
            if self.is_turn_of_induction() {
                let base = &self.deepening;
                let induction = self
                    .induction
                    .get_or_insert_with(|| Induction::new(self.context, &self.subject, base));
                match induction.advance(work, base) {
                    Standing::Open => {}
                    Standing::Proved => return Some(self.findings.conclude()),
                    Standing::Hopeless => self.has_hope = false,
                }
            } else if !self.deepening.advance(work, &mut self.findings) {
                return Some(self.findings.conclude());
            }
        }
        None
    }

    fn work(&self) -> u64 {
        self.deepening.work() + self.induction.as_ref().map_or(0, Induction::work)
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.findings
    }

    fn is_on_course(&self) -> bool {
        self.work() < OPENING_WORK && leads(self.context.program)
    }

    fn stats(&self) -> Stats {
        let counts = [
            ("rounds", self.deepening.rounds + 1),
            ("greatest bound", self.deepening.bounds().greatest()),
            ("conflicts", self.deepening.prover.conflicts()),
            ("k of the induction", self.induction.as_ref().map_or(0, Induction::k) as u64),
        ];
        let threads = self.deepening.interleavings.iter().flat_map(Interleavings::stats);
        counts
            .map(|(name, count)| (name.into(), count.to_string()))
            .into_iter()
            .chain(threads)
            .collect()
    }
}
