//! The interpreter's loop, and the instructions that are about control and single objects.

use super::failure::{Access, Cause, Overflow, Source, Storage};
use super::state::{Machine, Step, Stop};
use super::value::{Tag, Value};
use crate::analysis::budget::Budget;
use crate::ir::{Allocation, BinaryOp, Expr, Halt, InputKind, Instr, Reg, SlotId, Undefined};

/// The steps between two looks at the budget.
const STRIDE: u64 = 256;

impl Machine<'_> {
    /// Runs until `goal` steps have been taken in all.
    pub fn run_until(&mut self, goal: u64, budget: &Budget) -> Step {
        while self.steps < goal {
            if let Some(exhausted) = budget.exhausted() {
                return Err(Box::new(Stop::Exhausted(exhausted)));
            }
            for _ in 0..STRIDE.min(goal - self.steps) {
                if self.program.has_threads { self.step_in_turn() } else { self.step() }?;
                self.steps += 1;
            }
        }
        Ok(())
    }

    /// Runs one instruction. Only the most frequent ones are in the loop itself.
    #[inline(always)]
    pub fn step(&mut self) -> Step {
        let pc = self.stack.top.at.pc;
        let mut next = pc.next();
        match &self.stack.top.function.code[pc.index()].instr {
            Instr::Skip => {}
            Instr::Assign { to, value } => *self.stack.register(*to) = self.evaluate(value),
            Instr::Jump(target) => next = *target,
            Instr::Branch { condition, then, otherwise } => {
                next = if self.holds(condition) { *then } else { *otherwise };
            }
            Instr::Require { condition, otherwise } => {
                if !self.holds(condition) {
                    return Err(self.undefined(condition, *otherwise));
                }
            }
            Instr::Load { to, address } => self.load_register(*to, address)?,
            Instr::Store { address, value } => self.store(address, value)?,
            Instr::Call { callee, arguments, result } => {
                return self.call(callee, arguments, *result);
            }
            Instr::Return(value) => return self.return_to_caller(value.as_ref()),
            other => self.run_rare(other)?,
        }
        self.stack.top.at.pc = next;
        Ok(())
    }

    #[inline(never)]
    fn run_rare(&mut self, instr: &Instr) -> Step {
        match instr {
            Instr::Input { to, kind } => self.input(*to, *kind)?,
            Instr::Expire(regs) => {
                regs.iter().for_each(|&reg| *self.stack.register(reg) = Value::ZERO);
            }
            Instr::Enter { slot, size } => self.enter(*slot, size)?,
            Instr::Leave(slot) => self.leave(*slot),
            Instr::Halt(halt) => return Err(self.halt(halt)),
            Instr::Assume(condition) if self.holds(condition) => {}
            Instr::Assume(_) => return Err(Box::new(Stop::Blocked)),
            Instr::Unsupported(what) => return Err(Stop::stuck(what)),
            Instr::Allocate { to, size, kind } => self.allocate(*to, size, *kind)?,
            Instr::Free(address) => self.free(address)?,
            Instr::BlockSize { to, address } => {
                let pointer = self.evaluate(address);
                let size = self.memory.access(pointer, Access::Free, |at| at.object.block.size)?;
                *self.stack.register(*to) = Value::plain(size.into());
            }
            Instr::Copy { to, from, length } => self.copy(to, from, length)?,
            Instr::Fill { to, byte, length } => self.fill(to, byte, length)?,
            Instr::Scramble { to, length } => self.scramble(to, length)?,
            Instr::FindZero { to, address, limit, unit, .. } => {
                let index = self.find_zero(address, limit, u64::from(*unit))?;
                *self.stack.register(*to) = Value::plain(index.into());
            }
            Instr::Probe { address, length, write } => self.probe(address, length, *write)?,
            Instr::Output { address, length } => self.print(address, length)?,
            Instr::IsKnown { to, .. } => *self.stack.register(*to) = Value::plain(1),
            Instr::Thread(op) => self.thread_op(op)?,
            Instr::Skip
            | Instr::Assign { .. }
            | Instr::Jump(_)
            | Instr::Branch { .. }
            | Instr::Require { .. }
            | Instr::Load { .. }
            | Instr::Store { .. }
            | Instr::Call { .. }
            | Instr::Return(_) => unreachable!("`step` runs the frequent instructions"),
        }
        Ok(())
    }

    fn input(&mut self, to: Reg, kind: InputKind) -> Step {
        let register = &self.stack.top.function.registers[to.index()];
        let tag = match kind {
            InputKind::Environment => Tag::PLAIN,
            InputKind::Uninitialised => Tag::UNINITIALISED,
            InputKind::Approximation => {
                return Err(Stop::stuck("a library function whose result is only approximated"));
            }
        };
        let bits = self.take_value(register.width);
        if kind == InputKind::Environment {
            let source = Source::Environment(self.stack.top.at);
            self.note_reading(source, bits, register.width, register.kind);
        }
        *self.stack.register(to) = Value { bits, tag };
        Ok(())
    }

    fn enter(&mut self, slot: SlotId, size: &Expr) -> Step {
        let size = self.number(size);
        self.leave(slot);
        let frame = self.stack.top;
        let align = frame.function.slots[slot.index()].align;
        *self.stack.slot(slot) =
            Some(self.create(Storage::Slot(frame.at.function, slot), size, align)?);
        Ok(())
    }

    fn leave(&mut self, slot: SlotId) {
        if let Some(start) = self.stack.slot(slot).take() {
            self.memory.kill(start.object, self.stack.user_locations().next());
        }
    }

    fn allocate(&mut self, to: Reg, size: &Expr, kind: Allocation) -> Step {
        let size = self.number(size);
        let start = match kind {
            Allocation::Heap { align } => self.create(Storage::Heap, size, align)?,
            Allocation::Stack { align } => {
                let start = self.create(Storage::Alloca, size, align)?;
                self.stack.adopt_alloca(start.object);
                start
            }
        };
        *self.stack.register(to) = start.into();
        Ok(())
    }

    fn free(&mut self, address: &Expr) -> Step {
        let pointer = self.evaluate(address);
        if pointer.bits == 0 {
            self.memory.expose(pointer.tag);
        } else {
            let block = self.memory.access(pointer, Access::Free, |target| target.id)?;
            self.memory.kill(block, self.stack.user_locations().next());
        }
        Ok(())
    }

    pub fn halt(&mut self, halt: &Halt) -> Box<Stop> {
        if self.observer.watches_unfreed_blocks() {
            let blocks = || self.memory.objects.iter().filter(|(_, o)| o.is_live_heap_block());
            if let Some((_, oldest)) = blocks().min_by_key(|&(id, _)| id) {
                let others = blocks().count() - 1;
                return Stop::fault(Cause::Unfreed { block: oldest.block, others });
            }
        }
        Box::new(match halt {
            Halt::Exit(status) => Stop::Exit(self.number(status) as u32),
            Halt::Abort => Stop::Abort,
        })
    }

    #[cold]
    fn undefined(&mut self, condition: &Expr, undefined: Undefined) -> Box<Stop> {
        use BinaryOp::{AddOverflows, MulOverflows, SubOverflows};
        let mut overflow = None;
        condition.walk(&mut |expr| {
            if let Expr::Binary(_, test @ (AddOverflows | SubOverflows | MulOverflows), pair) = expr
                && self.holds(expr)
            {
                let width = pair[0].width();
                let operands = pair.each_ref().map(|expr| width.signed(self.evaluate(expr).bits));
                overflow = Some(Overflow { test: *test, width, operands });
            }
        });
        Stop::fault(Cause::Undefined(undefined, overflow))
    }
}
