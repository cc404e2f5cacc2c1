//! k-induction as a way to unwind a loop, so that loops in sequence and in each other need nothing
//! more.
//!
//! After k laps as usual, whatever a lap changes becomes arbitrary, within the candidates for an
//! invariant. Then come k laps in which faults are assumed away and nothing leaves the loop, and a
//! last lap as usual. The first fault of any execution is in one of the laps that are checked.
//!
//! That argument needs every lap to be one of the same program, so a library model must make the
//! same choice between exactness and approximation in all of them.
//!
//! A forgotten pointer may be stood in for by a plain number with its bits. A candidate about objects
//! and offsets then only says that the state *can* be written so that it holds. So it is assumed of
//! the arbitrary state alone, which can be written in any way.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unwinder;
use super::candidates::{Guesses, Thresholds};
use super::variables::{Part, Variable};
use crate::analysis::bmc::formula::Candidate;
use crate::analysis::bmc::state::State;
use crate::analysis::shape::{Claims, Integer};
use crate::ir::{Location, Program, Width};
use crate::solver::Term;

/// The most variables of one loop that candidates speak of.
const MOST_VARIABLES: usize = 64;

/// How a proof by induction is attempted.
pub struct Hypothesis {
    pub k: usize,
    /// The loops that are unwound to their bounds instead, as they seem to end by then.
    pub finite: FxHashSet<Location>,
    /// Whether a lap has changed something that was not made arbitrary, or a model has changed its
    /// choice. Then the formula proves nothing, but the next will know better.
    pub is_stale: bool,
    /// Whether a loop has been generalised.
    pub is_used: bool,
    /// What the abstract analysis has found, if it has finished. They are candidates too.
    pub claims: Rc<BTreeMap<Location, Claims>>,
    changing: FxHashMap<Location, BTreeSet<Part>>,
    /// The answer of each `IsKnown`, by the user's call and the instruction in the model.
    known: FxHashMap<(Option<Location>, Location), bool>,
    thresholds: Thresholds,
}

impl Hypothesis {
    pub fn new(program: &Program) -> Self {
        let (finite, claims, changing, known) = Default::default();
        let thresholds = Thresholds::of(program);
        Self { k: 1, finite, is_stale: false, is_used: false, claims, changing, known, thresholds }
    }

    /// Goes on to a greater k, with what is now known of the loops.
    pub fn deepen(&mut self, finite: FxHashSet<Location>) {
        self.k += self.k.div_ceil(2);
        self.finite = finite;
        self.known.clear();
    }

    pub(super) fn covers(&self, head: Location) -> bool {
        !self.finite.contains(&head)
    }
}

/// How far one visit of a loop has come.
pub struct Induction {
    k: usize,
    /// The states at the head: k + 1 real ones, and then the arbitrary one and those after it.
    heads: Vec<State>,
    arbitrary: BTreeSet<Part>,
    /// The variables that candidates speak of.
    watched: Vec<Variable>,
    guesses: Guesses,
    switches: Vec<Term>,
}

impl Induction {
    pub fn is_assuming(&self) -> bool {
        (self.k + 1..2 * self.k + 1).contains(&self.heads.len())
    }
}

impl Unwinder<'_> {
    /// Takes the states at the end of a lap one step further in the induction. Tells whether they
    /// go round again; if not, those that are left are cut off.
    pub(super) fn induce(
        &mut self,
        induction: &mut Option<Induction>,
        states: &mut Vec<State>,
    ) -> bool {
        let (at, k) = (self.at(), self.hypothesis().k);
        let [state] = &mut states[..] else { return false };
        let (heads, arbitrary, watched, guesses, switches) = Default::default();
        let induction =
            induction.get_or_insert(Induction { k, heads, arbitrary, watched, guesses, switches });
        if let Some(previous) = induction.heads.last() {
            let Some(changes) = self.changes(previous, state) else { return false };
            let hypothesis = self.hypothesis();
            hypothesis.is_stale |= induction.heads.len() > k
                && !changes.iter().all(|part| part.is_within(&induction.arbitrary));
            hypothesis.changing.entry(at).or_default().extend(changes);
        }
        let laps = induction.heads.len();
        if laps == k {
            self.generalise(induction, state);
        }
        let goes_on = if laps == 2 * k + 1 {
            self.check_candidates(induction, state);
            false
        } else {
            laps < k || self.assume_candidates(induction, state).is_some()
        };
        if goes_on {
            induction.heads.push(state.clone())
        } else {
            states.clear()
        }
        goes_on
    }

    /// The answer of the running `IsKnown`. In an induction, it is yes only if it always is.
    pub(super) fn counts_as_known(&mut self, is_constant: bool) -> bool {
        let site = (self.user_location(), self.at());
        let Some(hypothesis) = &mut self.hypothesis else { return is_constant };
        let answer = hypothesis.known.entry(site).or_insert(is_constant);
        hypothesis.is_stale |= *answer && !is_constant;
        *answer &= is_constant;
        *answer
    }

    fn hypothesis(&mut self) -> &mut Hypothesis {
        self.hypothesis.as_mut().expect("only induction generalises")
    }

    /// Guesses at invariants, checks them in the laps so far, and forgets all that changes.
    fn generalise(&mut self, induction: &mut Induction, state: &mut State) {
        let at = self.at();
        let hypothesis = self.hypothesis();
        hypothesis.is_used = true;
        induction.arbitrary = hypothesis.changing.entry(at).or_default().clone();
        let real = state.clone();
        let heads: Vec<_> = induction.heads.iter().chain([&real]).collect();
        let mut variables = self.variables(&induction.arbitrary, &heads);
        self.forget(state, &induction.arbitrary, &mut variables);
        variables.truncate(MOST_VARIABLES);
        let quantities: Vec<_> = variables.iter().map(|each| self.quantity(each, &heads)).collect();
        induction.watched = variables;
        induction.guesses = Guesses::new(&quantities, &self.hypothesis().thresholds);
        let count = self.candidates(induction, &real).len();
        induction.switches =
            (0..count).map(|_| self.formula.bytes.symbols.fresh(at, Width::BOOL)).collect();
        for head in induction.heads.iter().chain([&real]) {
            self.check_candidates(induction, head);
        }
    }

    /// Whether each candidate holds in a state, and whether it speaks of objects or offsets.
    fn candidates(&mut self, induction: &Induction, state: &State) -> Vec<(Term, bool)> {
        let (mut holds, mut numbers) = (Vec::new(), Vec::new());
        for variable in &induction.watched {
            let value = self.value_of(state, variable);
            holds.extend(variable.claims(&value).into_iter().map(|claim| (claim, true)));
            numbers.push(variable.number(&value));
        }
        let guesses = &induction.guesses;
        holds.extend(guesses.about(&numbers).into_iter().zip(guesses.have_offsets.iter().copied()));
        holds.extend(self.claims(state).into_iter().map(|claim| (claim, false)));
        self.formula.bytes.terms += 3 * holds.len() as u64;
        holds
    }

    /// Whether each claim of the abstract analysis holds in a state.
    fn claims(&mut self, state: &State) -> Vec<Term> {
        let all = Rc::clone(&self.hypothesis().claims);
        let Some(claims) = all.get(&self.at()) else { return Vec::new() };
        let mut values = FxHashMap::default();
        for (&integer, symbol) in &claims.symbols {
            let value = match integer {
                // A dead register is not forgotten.
                Integer::Register(reg) => {
                    state.frame.registers.get(&reg).filter(|_| self.is_live(reg)).cloned()
                }
                Integer::Global(id) => {
                    let contents = &state.blocks[&self.global(id)].contents;
                    Some(self.formula.bytes.read_at(contents, 0, symbol.width()))
                }
            };
            values.insert(symbol.clone(), value.map_or(symbol.like(0), |value| value.bits()));
        }
        let holds = claims.conditions.iter().map(|each| each.substitute(&mut values)).collect();
        self.formula.bytes.terms += values.len() as u64;
        holds
    }

    fn check_candidates(&mut self, induction: &Induction, state: &State) {
        for ((holds, _), is_on) in
            self.candidates(induction, state).into_iter().zip(induction.switches.clone())
        {
            let fails = self.guards.term(state.guard).and(&holds.not());
            self.formula.candidates.push(Candidate { is_on, fails });
        }
    }

    fn assume_candidates(&mut self, induction: &Induction, state: &mut State) -> Option<()> {
        let each = self.candidates(induction, state).into_iter().zip(&induction.switches);
        let is_arbitrary = induction.heads.len() == induction.k;
        let each = each.filter(|&((_, has_offsets), _)| is_arbitrary || !has_offsets);
        let each = each.map(|((holds, _), is_on)| is_on.not().or(&holds));
        self.assume(state, &each.fold(Term::truth(true), |all, holds| all.and(&holds)))
    }
}
