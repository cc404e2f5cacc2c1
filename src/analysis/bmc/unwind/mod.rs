//! Runs all paths of a program at once, up to a bound on each loop, and collects a [`Formula`].
//!
//! Within a function, the state that stands earliest in its [`Flow`] runs next, so all paths to an
//! instruction have arrived and are merged before any goes on. A call is run to its end first.

mod access;
mod calls;
mod candidates;
mod generalise;
mod laps;
mod leaks;
mod shared;
mod shared_leaks;
mod step;
mod threads;
mod variables;
mod waiting;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

pub use generalise::Hypothesis;
pub use laps::Bounds;

use super::flow::{Flow, Position, Station};
use super::formula::{Formula, Obligation};
use super::guard::{Guard, Guards};
use super::memory::{Bytes, Value};
use super::state::{Frame, State};
use super::symbols::Symbols;
use super::threads::{Sharing, Thread, Trace};
use crate::analysis::budget::Budget;
use crate::analysis::execution::{Context, Trouble};
use crate::analysis::observer::{Observer, Places};
use crate::analysis::tuning::Tuning;
use crate::ir::{Body, FuncId, Instr, Location, Pc, Program};
use crate::solver::Term;
use calls::Call;
use laps::Visit;
use shared::Threads;
use shared_leaks::Holdings;

/// A formula with more terms, or with more writes on top of each other, is given up.
const MOST_TERMS: u64 = 2_000_000;
const MOST_LAYERS: u32 = 3000;
const MOST_CALLS: usize = 100_000;
const WORK_PER_TERM: u64 = 3;

/// What all unwindings of a program share.
pub struct Subject<'a> {
    pub program: &'a Program,
    pub observer: &'a Observer,
    pub budget: &'a Budget,
    pub tuning: Tuning,
    sharing: RefCell<Sharing>,
    flows: Vec<OnceCell<Rc<Flow>>>,
}

impl<'a> Subject<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let Context { program, observer, budget, targets, .. } = *context;
        let tuning = targets.search.tuning;
        let flows = program.functions.iter().map(|_| OnceCell::new()).collect();
        let sharing = Sharing::new(tuning.reduces).into();
        Self { program, observer, budget, tuning, sharing, flows }
    }

    fn watches_leaks(&self) -> bool {
        self.observer.watches_lost_blocks() || self.observer.watches_unfreed_blocks()
    }

    fn flow(&self, id: FuncId) -> Rc<Flow> {
        self.flows[id.index()].get_or_init(|| Flow::of(self.program.function(id)).into()).clone()
    }

    /// The line of the user's program at which an obligation stands.
    pub fn describe(&self, at: Option<Location>) -> String {
        at.map_or("the start or the end of the program".into(), |at| {
            self.program.sources.describe(self.program.edge(at).origin.start)
        })
    }
}

/// One call of a function, on all the paths through it.
struct Activation {
    /// The instruction that runs; in a caller, the call.
    at: Location,
    flow: Rc<Flow>,
    waiting: BTreeMap<Position, Vec<State>>,
    /// The loops that are being unwound, the innermost last.
    visits: Vec<Visit>,
    /// The calls at `at` that are yet to be run.
    calls: Vec<Call>,
    /// Each holds its result in [`calls::RESULT`], and nothing else in its frame.
    returned: Vec<State>,
    /// Pointers to its `alloca` blocks.
    blocks: Vec<Value>,
    caller: Frame,
    /// The innermost of the calls in the user's program that lead here.
    called_from: Option<Location>,
}

/// How far a turn has taken an unwinding.
pub enum Progress {
    Unfinished,
    Finished,
    /// Threads share more than it has taken them to. It proves nothing, but the next will know better.
    Stale,
    TooLarge,
}

pub struct Unwinder<'a> {
    subject: Rc<Subject<'a>>,
    pub formula: Formula,
    pub bounds: Bounds,
    /// With one, the formula is the proof by induction.
    pub hypothesis: Option<Hypothesis>,
    /// The loops that have gone round.
    pub visited: FxHashSet<Location>,
    guards: Guards,
    stack: Vec<Activation>,
    /// By function, for each of its activations: the guard at its entry, and what the recursion has
    /// spent of its bound.
    recursions: Vec<Vec<(Guard, u64)>>,
    /// How many loops are in the laps that induction takes to be correct.
    assuming: usize,
    threads: Threads,
    holdings: Holdings,
}

impl<'a> Unwinder<'a> {
    pub fn new(
        subject: &Rc<Subject<'a>>,
        symbols: Symbols,
        bounds: Bounds,
        hypothesis: Option<Hypothesis>,
    ) -> Self {
        let program = subject.program;
        let formula = Formula {
            obligations: Vec::new(),
            cuts: Vec::new(),
            candidates: Vec::new(),
            events: Vec::new(),
            objects: Vec::new(),
            bytes: Bytes::new(symbols.recycled(), program.pointer_width()),
            trace: Trace {
                threads: vec![Thread { name: 0, origin: None, first_event: 0 }],
                ..Trace::default()
            },
            steps: 0,
        };
        let mut unwinder = Self {
            subject: subject.clone(),
            formula,
            bounds,
            hypothesis,
            visited: FxHashSet::default(),
            guards: Guards::new(),
            stack: Vec::new(),
            recursions: vec![Vec::new(); program.functions.len()],
            assuming: 0,
            threads: Threads::default(),
            holdings: Holdings::default(),
        };
        unwinder.threads.starts.push(Default::default());
        let state = unwinder.initial_state();
        unwinder.enter(Call { state, callee: program.start, arguments: Vec::new() });
        unwinder
    }

    /// The work so far, in units of about one instruction.
    pub fn work(&self) -> u64 {
        self.formula.steps + self.formula.bytes.terms * WORK_PER_TERM
    }

    /// Does about this much more work.
    pub fn advance(&mut self, work: u64) -> Progress {
        let until = self.work().saturating_add(work);
        while self.work() < until && self.subject.budget.exhausted().is_none() {
            let bytes = &self.formula.bytes;
            if bytes.terms > MOST_TERMS
                || bytes.depth > MOST_LAYERS
                || self.stack.len() > MOST_CALLS
            {
                return Progress::TooLarge;
            }
            let Some(top) = self.stack.last_mut() else {
                match self.tie_threads() {
                    Progress::Unfinished => continue,
                    progress => return progress,
                }
            };
            if let Some(call) = top.calls.pop() {
                self.enter(call);
            } else if let Some((position, states)) = top.waiting.pop_first() {
                self.resume(position, states);
            } else {
                self.leave();
            }
        }
        Progress::Unfinished
    }

    /// Takes one step of what is left to do when a thread has come to its end.
    fn tie_threads(&mut self) -> Progress {
        if self.begin_next_thread() {
            return Progress::Unfinished;
        } else if self.formula.trace.last.is_none() {
            self.look_for_shared_leaks();
        }
        match (self.resolve_read(), self.threads.version == self.subject.sharing.borrow().version) {
            (true, _) => Progress::Unfinished,
            (false, true) => Progress::Finished,
            (false, false) => Progress::Stale,
        }
    }

    fn resume(&mut self, position: Position, states: Vec<State>) {
        let station = self.top().flow.stations[position];
        let (Station::Instr(pc) | Station::Lap(pc)) = station;
        self.top_mut().at.pc = pc;
        self.visit_loops(position);
        let states = self.merge(states, pc);
        match station {
            Station::Lap(_) => self.lap(states),
            Station::Instr(_) => {
                self.begin_lap(pc, &states);
                for mut state in states {
                    self.formula.steps += 1;
                    let next = match self.subject.program.has_threads {
                        true => self.step_in_thread(&mut state),
                        false => self.step(&mut state),
                    };
                    if let Some(next) = next {
                        self.go_to(next, state);
                    }
                }
            }
        }
    }

    fn merge(&mut self, states: Vec<State>, pc: Pc) -> Vec<State> {
        if states.len() == 1 {
            return states;
        }
        let (flow, function) =
            (self.top().flow.clone(), self.subject.program.function(self.at().function));
        let has_roots = self.subject.observer.watches_lost_blocks();
        State::merge_all(states, (&mut self.guards, &mut self.formula.bytes), |reg| {
            flow.liveness.is_live(pc, reg)
                || has_roots && function.registers[reg.index()].variable.is_some()
        })
    }

    /// Sends a state along an edge from the running instruction.
    fn go_to(&mut self, target: Pc, state: State) {
        let top = self.top_mut();
        let position = top.flow.follow(top.at.pc, target);
        let mut may_leave = true;
        for visit in top.visits.iter_mut().rev().take_while(|visit| visit.end < position) {
            may_leave &= visit.leave();
        }
        if may_leave {
            top.waiting.entry(position).or_default().push(state);
        }
    }

    fn top(&self) -> &Activation {
        self.stack.last().expect("a function is running")
    }

    fn top_mut(&mut self) -> &mut Activation {
        self.stack.last_mut().expect("a function is running")
    }

    fn at(&self) -> Location {
        self.top().at
    }

    /// Where the user's program stands.
    fn user_location(&self) -> Option<Location> {
        let top = self.stack.last()?;
        let is_users = self.subject.program.function(top.at.function).body == Body::Source;
        if is_users { Some(top.at) } else { top.called_from }
    }

    /// The condition under which an execution is in the state, and something else holds too.
    fn together(&mut self, state: &State, condition: &Term) -> Option<Term> {
        let guard = self.guards.and(state.guard, condition)?;
        self.formula.bytes.terms += 1;
        Some(self.guards.term(guard).clone())
    }

    /// Goes on with the executions on which the condition holds, if there may be any.
    fn assume(&mut self, state: &mut State, condition: &Term) -> Option<()> {
        state.guard = self.guards.and(state.guard, condition)?;
        Some(())
    }

    /// Ends the executions on which the condition does not hold, for this trouble.
    fn require(
        &mut self,
        state: &mut State,
        holds: &Term,
        trouble: impl Into<Trouble>,
    ) -> Option<()> {
        if holds.as_constant() != Some(1) {
            self.object(state, &holds.not(), trouble.into());
        }
        self.assume(state, holds)
    }

    fn object(&mut self, state: &State, when: &Term, trouble: Trouble) {
        let at = self.user_location();
        let is_at = |places: &Places| at.is_none_or(|at| places.contains(&at));
        match trouble {
            Trouble::Fault(fault)
                if self.subject.observer.passes_over(state.observed, fault, is_at)
                    && !self.overreaches() =>
            {
                self.look_for_leaks(state, when);
            }
            // What is unsupported may be so only because induction has forgotten a pointer.
            Trouble::Fault(_) if self.assuming > 0 => {}
            _ => {
                let Some(fails) = self.together(state, when) else { return };
                self.fail_step(state, &fails);
                let thread = Some(self.threads.running);
                self.formula.obligations.push(Obligation { fails, trouble, at, thread });
            }
        }
    }

    /// Whether a fault of the running instruction may be only the model's.
    fn overreaches(&self) -> bool {
        let instr = self.stack.last().map(|top| &self.subject.program.edge(top.at).instr);
        matches!(instr, Some(Instr::FindZero { overreaches: true, .. }))
    }

    /// Ends the executions on which the condition holds, as the bound at this place is used up.
    fn cut(&mut self, state: &State, when: &Term, at: Location) {
        self.look_for_leaks(state, when);
        let Some(cut) = self.together(state, when) else { return };
        self.fail_step(state, &cut);
        self.formula.cuts.push((at, cut));
    }
}
