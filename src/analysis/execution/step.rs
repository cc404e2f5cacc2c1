//! What each instruction does. An instruction changes the state only after its last possible
//! hitch, so it can be tried again once that is resolved.

use super::state::{Decision, Frame, Input, State};
use super::{Executor, Pause, Stop, Trouble, Variable};
use crate::analysis::observer::Fault;
use crate::ir::{Allocation, Callee, Expr, FuncId, InputKind, Instr, Pc, Reg, SlotId};
use crate::smg::{Hitch, Storage, Value, decide};
use crate::solver::Term;

/// How many registers a frame collects before its dead ones are dropped.
const REGISTERS_BETWEEN_SWEEPS: usize = 32;

impl Executor<'_> {
    pub(super) fn step(&self, state: &mut State) -> Result<(), Stop> {
        let at = state.location();
        let instr = &self.context.program.edge(at).instr;
        match instr {
            Instr::Jump(target) => state.go_to(*target),
            Instr::Branch { condition, then, otherwise } => {
                self.branch(state, condition, [*then, *otherwise])?
            }
            Instr::Call { callee, arguments, result } => {
                self.call(state, callee, arguments, *result)?;
                if self.pauses_at_calls {
                    return Err(Stop::Pause(Pause::Called));
                }
            }
            Instr::Return(value) => self.leave_function(state, value.as_ref())?,
            // The callers of a summarised call may hold blocks that it does not see.
            Instr::Halt(_)
                if self.context.observer.watches_unfreed_blocks()
                    && (state.graph.holds_blocks() || state.summary.is_some()) =>
            {
                return Err(Fault::UnfreedBlock.into());
            }
            Instr::Halt(_) => return Err(Stop::Pause(Pause::Ended)),
            Instr::Thread(_) => {
                return Err(Stop::Pause(Pause::Trouble(Trouble::Unsupported("threads".into()))));
            }
            Instr::Unsupported(what) => {
                return Err(Stop::Pause(Pause::Trouble(Trouble::Unsupported(what.clone()))));
            }
            _ => {
                let result = match self.tracks_memory || !self.touches_memory(instr) {
                    true => self.perform(state, instr)?,
                    false => self.bypass(state, instr)?,
                };
                let count = state.frame().registers.len();
                if let Some((reg, value)) = instr.written().zip(result) {
                    let value = value.with(state.store.shallow(&value.term));
                    state.frame_mut().set(reg, value);
                }
                state.go_to(at.pc.next());
                if state.frame().registers.len() > count
                    && (count + 1).is_multiple_of(REGISTERS_BETWEEN_SWEEPS)
                {
                    self.drop_temporaries(state);
                }
            }
        }
        Ok(())
    }

    /// Any value of a register of the running function.
    pub(super) fn arbitrary(&self, state: &State, reg: Reg) -> Term {
        let function = state.location().function;
        Term::symbol(
            self.register(function, reg).width,
            self.view(Variable::Register(function, reg)),
        )
    }

    /// Runs an instruction that leads to the next, and returns the value that it gives.
    fn perform(&self, state: &mut State, instr: &Instr) -> Result<Option<Value>, Stop> {
        match instr {
            Instr::Assign { to, value } => {
                let mut value = self.evaluate(state, value)?;
                if let Some(old) = value.target.and_then(|_| state.frame().get(*to).cloned()) {
                    state.graph.note_cursor(&old, &mut value);
                }
                return Ok(Some(value));
            }
            Instr::Input { to, kind } => {
                let value = self.arbitrary(state, *to);
                if *kind != InputKind::Approximation {
                    state.inputs.push(Input {
                        at: state.location(),
                        value: value.clone(),
                        repeats: None,
                    });
                }
                return Ok(Some(Value::number(value)));
            }
            Instr::IsKnown { value, .. } => {
                let known = self.is_known(state, value)?;
                let width = self
                    .register(state.location().function, instr.written().expect("it has a result"))
                    .width;
                return Ok(Some(Value::number(Term::constant(width, known.into()))));
            }
            Instr::Expire(regs) => {
                state.frame_mut().registers.retain(|entry| !regs.contains(&entry.0))
            }
            Instr::Enter { slot, size } => self.enter(state, *slot, size)?,
            Instr::Leave(slot) => leave(state, *slot),
            Instr::Assume(condition) if !self.holds(state, condition)? => {
                return Err(Stop::Pause(Pause::Ended));
            }
            Instr::Require { condition, otherwise } if !self.holds(state, condition)? => {
                return Err(Fault::Undefined(*otherwise).into());
            }
            _ => return Ok(self.access(state, instr)?),
        }
        Ok(None)
    }

    fn holds(&self, state: &mut State, condition: &Expr) -> Result<bool, Hitch> {
        let condition = self.number(state, condition)?;
        decide(&state.store, &condition)
    }

    /// Runs an instruction if it is one on memory.
    fn access(&self, state: &mut State, instr: &Instr) -> Result<Option<Value>, Hitch> {
        match instr {
            Instr::Load { to, address } => {
                let (address, function) =
                    (self.evaluate(state, address)?, state.location().function);
                let kind = (
                    self.register(function, *to).width,
                    self.view(Variable::Register(function, *to)),
                );
                return state.graph.load(&mut state.store, &address, kind).map(Some);
            }
            Instr::Store { address, value } => {
                let (address, value) =
                    (self.evaluate(state, address)?, self.evaluate(state, value)?);
                state.graph.store(&mut state.store, &address, value)?;
            }
            Instr::Allocate { size, kind, .. } => {
                return self.allocate(state, size, *kind).map(Some);
            }
            Instr::Free(address) => {
                let address = self.evaluate(state, address)?;
                state.graph.free(&state.store, &address)?;
            }
            Instr::BlockSize { address, .. } => {
                let address = self.evaluate(state, address)?;
                return Ok(Some(Value::computed(state.graph.block(&state.store, &address)?.1)));
            }
            Instr::Copy { to, from, length } => {
                let ((to, length), from) =
                    (self.range(state, to, length)?, self.evaluate(state, from)?);
                state.graph.copy(&mut state.store, &to, &from, &length)?;
            }
            Instr::Fill { to, byte, length } => {
                let ((to, length), byte) =
                    (self.range(state, to, length)?, self.number(state, byte)?);
                state.graph.fill(&mut state.store, &to, &byte, &length)?;
            }
            Instr::Scramble { to, length } => {
                let (to, length) = self.range(state, to, length)?;
                state.graph.scramble(&mut state.store, &to, &length)?;
            }
            Instr::FindZero { address, limit, unit, .. } => {
                let (address, limit) = self.range(state, address, limit)?;
                let index =
                    state.graph.find_zero(&mut state.store, &address, &limit, u64::from(*unit))?;
                return Ok(Some(Value::computed(index)));
            }
            Instr::Probe { address, length, .. } | Instr::Output { address, length } => {
                let (address, length) = self.range(state, address, length)?;
                let write = matches!(instr, Instr::Probe { write: true, .. });
                state.graph.probe(&state.store, &address, &length, write)?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn range(
        &self,
        state: &mut State,
        address: &Expr,
        length: &Expr,
    ) -> Result<(Value, Term), Hitch> {
        Ok((self.evaluate(state, address)?, self.number(state, length)?))
    }

    fn allocate(&self, state: &mut State, size: &Expr, kind: Allocation) -> Result<Value, Hitch> {
        let (size, site) = (self.number(state, size)?, state.site());
        let object = match kind {
            Allocation::Heap { align } => state.graph.allocate(Storage::Heap, size, align, site),
            Allocation::Stack { align } => {
                let object = state.graph.allocate(Storage::Stack, size, align, site);
                state.frame_mut().blocks.push(object);
                object
            }
        };
        state.graph.note_dimensions(&state.store, object);
        Ok(Value::pointer(object, state.graph.word(0)))
    }

    fn enter(&self, state: &mut State, slot: SlotId, size: &Expr) -> Result<(), Hitch> {
        let (size, site) = (self.number(state, size)?, state.site());
        leave(state, slot);
        let align =
            self.context.program.function(state.location().function).slots[slot.index()].align;
        let object = state.graph.allocate(Storage::Stack, size, align, site);
        state.graph.note_dimensions(&state.store, object);
        let slots = &mut state.frame_mut().slots;
        slots.insert(slots.partition_point(|entry| entry.0 < slot), (slot, object));
        Ok(())
    }

    fn branch(&self, state: &mut State, condition: &Expr, targets: [Pc; 2]) -> Result<(), Stop> {
        let condition = self.number(state, condition)?;
        let take = |state: &mut State, target: Pc| {
            if self.records_decisions {
                state.decisions.push(Decision::Branch(state.location(), target));
            }
            state.go_to(target);
        };
        let target = match condition.as_constant() {
            Some(bits) => targets[usize::from(bits == 0)],
            None => match state.store.split(&condition) {
                [Some(then), Some(otherwise)] => {
                    let sides =
                        [then, otherwise].into_iter().zip(targets).map(|(store, target)| {
                            let mut side = self.fork(state, store);
                            take(&mut side, target);
                            side
                        });
                    return Err(Stop::Pause(Pause::Fork(sides.collect())));
                }
                [then, _] => targets[usize::from(then.is_none())],
            },
        };
        take(state, target);
        Ok(())
    }

    fn call(
        &self,
        state: &mut State,
        callee: &Callee,
        arguments: &[Expr],
        result: Option<Reg>,
    ) -> Result<(), Stop> {
        let id = self.callee(state, callee)?;
        let observed = match state.passes_call {
            true => state.observed,
            false => self.context.observer.on_call(state.observed, id)?,
        };
        let function = self.context.program.function(id);
        if let Callee::Indirect(_, floats) = *callee {
            let expected = result.map(|reg| self.register(state.location().function, reg).width);
            if !function.fits(floats, arguments, expected) {
                return Err(Hitch::Unsupported(
                    "a call through a pointer to a function of another type",
                )
                .into());
            }
        }
        let mut frame = Frame::new(id);
        for (&reg, argument) in function.parameters.iter().zip(arguments) {
            let value = self.evaluate(state, argument)?;
            frame.set(reg, value.with(state.store.shallow(&value.term)));
        }
        (state.observed, state.passes_call) = (observed, false);
        let stack = &mut state.stacks[0];
        let mut caller = std::mem::replace(&mut stack.top, frame);
        self.suspend(&mut caller);
        stack.callers.push(caller);
        stack.depth += 1;
        state.go_to(Pc::ENTRY);
        Ok(())
    }

    /// If the trouble is a forbidden call in a search that other targets share, lets the state go
    /// on through it, and returns the callee.
    pub fn pass_call(&self, state: &mut State, trouble: &Trouble) -> Option<FuncId> {
        let is_shared = self.context.targets.are_several();
        match (&self.context.program.edge(state.location()).instr, trouble) {
            (Instr::Call { callee, .. }, Trouble::Fault(Fault::ForbiddenCall)) if is_shared => {
                state.passes_call = true;
                self.callee(state, callee).ok()
            }
            _ => None,
        }
    }

    fn callee(&self, state: &mut State, callee: &Callee) -> Result<FuncId, Hitch> {
        let pointer = match callee {
            Callee::Direct(id) => return Ok(*id),
            Callee::Indirect(pointer, _) => self.evaluate(state, pointer)?,
        };
        let (object, offset) = state.graph.object_of(&state.store, &pointer)?;
        let at_start = decide(&state.store, &offset.equals(&offset.like(0)))?;
        state.graph.as_function(object).filter(|_| at_start).ok_or(Hitch::InvalidAccess)
    }

    fn leave_function(&self, state: &mut State, value: Option<&Expr>) -> Result<(), Stop> {
        let value = value.map(|value| self.evaluate(state, value)).transpose()?;
        let value = value.map(|value| value.with(state.store.shallow(&value.term)));
        let bare = Frame::new(state.location().function);
        let finished = std::mem::replace(state.frame_mut(), bare);
        let slots = finished.slots.iter().map(|entry| entry.1);
        slots.chain(finished.blocks).for_each(|object| state.graph.kill(object));
        if state.depth() == 0 {
            state.ghosts.push(value.unwrap_or_else(|| Value::number(Term::truth(false))));
            return Err(Stop::Pause(Pause::Returned));
        }
        self.return_to_caller(state, value);
        Ok(())
    }

    /// Drops the running frame, and completes the call below it.
    pub(super) fn return_to_caller(&self, state: &mut State, result: Option<Value>) {
        let stack = &mut state.stacks[0];
        stack.top = stack.callers.pop().expect("a function that returns has been called");
        stack.depth -= 1;
        let call = state.location();
        if let Some((reg, value)) = self.context.program.edge(call).instr.written().zip(result) {
            state.frame_mut().set(reg, value);
        }
        state.go_to(call.pc.next());
    }
}

fn leave(state: &mut State, slot: SlotId) {
    if let Some(object) = state.frame().slot(slot) {
        state.frame_mut().slots.retain(|entry| entry.0 != slot);
        state.graph.kill(object);
    }
}
