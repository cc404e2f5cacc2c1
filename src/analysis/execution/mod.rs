//! The transfer relation that symbolic execution and the shape analysis share: what each
//! instruction does to a state over the memory graph.
//!
//! The successors of a state together cover every execution that the state covers. A path ends
//! only where the program does, at a fault, at something unsupported, or when it is infeasible.

mod detach;
mod evaluate;
mod roots;
mod state;
mod step;
mod untracked;

use std::cell::OnceCell;
use std::rc::Rc;

pub use detach::Caller;
pub use roots::Variable;
pub use state::{Control, Decision, Input, State, SummaryId};

use super::budget::Budget;
use super::inspect::{Gallery, Graphs, Inspection};
use super::observer::targets::{Search, Targets};
use super::observer::{Fault, Observer, Places};
use crate::ir::{Body, FuncId, GlobalId, Instr, Landmark, Liveness, Location, Program};
use crate::smg::{Hitch, Target};
use crate::solver::{Reasoning, Solver, Store};

/// A problem to solve, with what has been found out about its functions.
pub struct Context<'a> {
    pub program: &'a Program,
    pub observer: &'a Observer,
    pub targets: &'a Targets<'a>,
    pub budget: &'a Budget,
    /// How many threads an engine may use.
    pub threads: usize,
    pub inspection: Inspection,
    pub gallery: Gallery,
    functions: Vec<OnceCell<Flow>>,
}

struct Flow {
    liveness: Liveness,
    landmarks: Vec<Option<Landmark>>,
    named_globals: OnceCell<Vec<GlobalId>>,
}

/// Runs states, with a solver of its own.
pub struct Executor<'a> {
    pub context: &'a Context<'a>,
    pub solver: Rc<Solver>,
    /// Whether states keep their decisions, so that their path can be run again.
    pub records_decisions: bool,
    /// Whether memory is modelled. If not, only scalar variables are.
    pub tracks_memory: bool,
    /// Whether source variables are kept even if they are not read again.
    pub keeps_variables: bool,
    /// Whether a state stops after each call, so that the call can be summarised.
    pub pauses_at_calls: bool,
}

/// Why a state has stopped running.
pub enum Pause {
    /// It is about to run an instruction at which paths meet.
    Landmark(Landmark),
    /// It goes on as these states, of which there may be none.
    Fork(Vec<State>),
    /// It has entered a function.
    Called,
    /// It has left the function that it works towards a summary of.
    Returned,
    /// It has done the work that it was given.
    Yield,
    /// The program has ended, or will do nothing more.
    Ended,
    Trouble(Trouble),
}

/// The trouble of a model that scans further than the real function may, and leaves its object.
pub const ENDLESS_SCAN: &str = "a scan of text that has no terminator";

/// What stands between a path and TRUE.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Fault(Fault),
    Unsupported(String),
}

/// What ends a step early.
enum Stop {
    Hitch(Hitch),
    Pause(Pause),
}

impl From<Hitch> for Stop {
    fn from(hitch: Hitch) -> Self {
        Self::Hitch(hitch)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Pause(Pause::Trouble(Trouble::Fault(fault)))
    }
}

impl<'a> Context<'a> {
    pub fn new(targets: &'a Targets<'a>) -> Self {
        let Search { program, budget, inspection, threads, .. } = targets.search;
        let functions = program.functions.iter().map(|_| OnceCell::new()).collect();
        let (observer, gallery) = (targets.observer, Gallery::default());
        Self { program, observer, targets, budget, threads, inspection, gallery, functions }
    }

    fn flow(&self, id: FuncId) -> &Flow {
        self.functions[id.index()].get_or_init(|| {
            let function = self.program.function(id);
            Flow {
                liveness: Liveness::of(function),
                landmarks: Landmark::all(function),
                named_globals: OnceCell::new(),
            }
        })
    }
}

impl<'a> Executor<'a> {
    pub fn new(context: &'a Context<'a>, reasoning: Reasoning) -> Self {
        let budget = context.budget.clone();
        let solver = Solver::new(reasoning, move || budget.exhausted().is_some());
        Self {
            context,
            solver,
            records_decisions: false,
            tracks_memory: true,
            keeps_variables: false,
            pauses_at_calls: false,
        }
    }

    /// A store that knows nothing.
    pub fn blank(&self) -> Store {
        Store::new(Rc::clone(&self.solver))
    }

    /// All the work so far, in units of about one instruction.
    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    /// Runs at most this many instructions.
    pub fn run(&self, state: &mut State, instructions: u32) -> Pause {
        for _ in 0..instructions {
            let at = state.location();
            let landmark = self.context.flow(at.function).landmarks[at.pc.index()];
            if let Some(landmark) = landmark.filter(|_| state.has_just_arrived) {
                state.has_just_arrived = false;
                return Pause::Landmark(landmark);
            }
            if let Some(Graphs::AtLine(line)) = self.context.inspection.graphs {
                self.draw_at_line(state, line);
            }
            self.solver.charge(1);
            if let Err(stop) = self.step(state) {
                return self.pause(state, stop);
            }
            if self.context.budget.exhausted().is_some() {
                break;
            }
        }
        Pause::Yield
    }

    fn pause(&self, state: &mut State, stop: Stop) -> Pause {
        let pause = match stop {
            Stop::Pause(pause) => pause,
            Stop::Hitch(Hitch::Split(condition)) => {
                let stores = state.store.split(&condition).into_iter().flatten();
                Pause::Fork(stores.map(|store| self.fork(state, store)).collect())
            }
            Stop::Hitch(Hitch::Materialise(target)) => Pause::Fork(self.materialise(state, target)),
            Stop::Hitch(Hitch::Infeasible) => Pause::Fork(Vec::new()),
            Stop::Hitch(Hitch::InvalidAccess) if self.may_hide_executions(state) => {
                Pause::Trouble(Trouble::Unsupported(ENDLESS_SCAN.into()))
            }
            Stop::Hitch(Hitch::InvalidAccess) => self.stray(state, Fault::InvalidAccess),
            Stop::Hitch(Hitch::InvalidFree) => self.stray(state, Fault::InvalidFree),
            Stop::Hitch(Hitch::Unsupported(what)) => {
                Pause::Trouble(Trouble::Unsupported(what.into()))
            }
        };
        // A lost block stays lost, so it is enough to look for one at loop heads and here.
        match pause {
            Pause::Ended | Pause::Trouble(Trouble::Fault(Fault::Undefined(_)))
                if self.has_lost_a_block(state) =>
            {
                Pause::Trouble(Trouble::Fault(Fault::LostBlock))
            }
            Pause::Trouble(Trouble::Fault(fault)) if self.passes_over(state, fault) => Pause::Ended,
            pause => pause,
        }
    }

    /// Whether an invalid access would end the path unreported, though only the model may make it.
    fn may_hide_executions(&self, state: &State) -> bool {
        let instr = &self.context.program.edge(state.location()).instr;
        matches!(instr, Instr::FindZero { overreaches: true, .. })
            && (self.context.assumes_away(&Trouble::Fault(Fault::InvalidAccess))
                || self.passes_over(state, Fault::InvalidAccess))
    }

    /// A model that is analysed by itself may have been called from anywhere.
    fn passes_over(&self, state: &State, fault: Fault) -> bool {
        let Context { program, observer, .. } = self.context;
        let is_users = |at: &Location| program.function(at.function).body == Body::Source;
        let may_be_at = |places: &Places| {
            state.call_stack().find(is_users).is_none_or(|at| places.contains(&at))
        };
        observer.passes_over(state.observed, fault, may_be_at)
    }

    /// A pointer has missed its object. If addresses have been numbers, its offset may be the
    /// distance to another object, so TRUE must not take for granted that this does not happen.
    fn stray(&self, state: &State, fault: Fault) -> Pause {
        let trouble = Trouble::Fault(fault);
        let may_hit = state.graph.has_exposed_addresses() && self.context.assumes_away(&trouble);
        let unknown = || Trouble::Unsupported("a pointer whose object is not known".into());
        Pause::Trouble(if may_hit { unknown() } else { trouble })
    }

    /// The states in which the node at one end of a segment is an object of its own.
    pub fn materialise(&self, state: &mut State, target: Target) -> Vec<State> {
        let cases = state.graph.materialise(&state.store, target).into_iter();
        cases.map(|(graph, store)| State { graph, ..self.fork(state, store) }).collect()
    }

    fn fork(&self, state: &mut State, store: Store) -> State {
        self.solver.charge(10);
        self.drop_temporaries(state);
        State { store, forks: state.forks + 1, ..state.clone() }
    }
}
