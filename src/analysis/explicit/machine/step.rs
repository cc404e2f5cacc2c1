//! The slow path: one instruction of the IR, on values of any kind.

use super::memory::Storage;
use super::{Fork, Machine, Step, Stop};
use crate::analysis::execution::ENDLESS_SCAN;
use crate::analysis::explicit::code::Site;
use crate::analysis::explicit::value::{Datum, Tag, Value};
use crate::analysis::observer::Fault;
use crate::ir::{Allocation, Expr, Halt, Instr, Location, Reg, SlotId, ThreadOp, Width};

impl<'p> Machine<'_, 'p> {
    /// Runs the instruction that the current operation is part of.
    pub(super) fn step(&mut self, limit: u64) -> Step<'p> {
        let code = &self.model.code;
        let at = code.origin(self.control.pc);
        self.control.pc = code.restart(at);
        let next = match &code.program.edge(at).instr {
            Instr::Jump(to) => *to,
            Instr::Branch { condition, then, otherwise } => {
                if self.holds(condition)? {
                    *then
                } else {
                    *otherwise
                }
            }
            Instr::Call { callee, arguments, result } => {
                let callee = self.call(at, callee, arguments, *result)?;
                return match self.model.is_shared && self.model.observer.watches(callee) {
                    true => Err(Stop::Called(callee)),
                    false if self.work >= limit => Err(Stop::Paused),
                    false => Ok(()),
                };
            }
            Instr::Return(value) => return self.return_from(at, value.as_ref()),
            Instr::Thread(ThreadOp::Finish(result)) => return self.finish(at, result),
            other => {
                if let Some((reg, datum)) = other.written().zip(self.perform(at, other)?) {
                    self.assign(at, reg, datum);
                }
                at.pc.next()
            }
        };
        self.control.pc = code.label(Location { pc: next, ..at });
        Ok(())
    }

    pub(super) fn width_of(&self, at: Location, reg: Reg) -> Width {
        self.model.code.program.function(at.function).registers[reg.index()].width
    }

    pub(super) fn assign(&mut self, at: Location, reg: Reg, datum: Datum) {
        let cell = self.model.code.layout.frame(at.function).registers[reg.index()];
        self.set_datum(cell, self.width_of(at, reg), datum);
    }

    /// Runs an instruction that leads to the next, and returns the value that it gives.
    fn perform(&mut self, at: Location, instr: &'p Instr) -> Step<'p, Option<Datum>> {
        let layout = &self.model.code.layout;
        let slot_cell = |slot: SlotId| layout.frame(at.function).slots.start + slot.0;
        match instr {
            Instr::Assign { value, .. } => return self.evaluate(value).map(Some),
            Instr::Input { to, kind } => {
                let datum = self.fresh(self.width_of(at, *to));
                self.note_input(datum.low(), *kind);
                return Ok(Some(datum));
            }
            Instr::Load { to, address } => {
                return Ok(Some(match layout.global_at(address) {
                    Some(cell) => self.get(cell).into(),
                    None => {
                        let pointer = self.pointer(address)?;
                        self.load(pointer, self.width_of(at, *to))?
                    }
                }));
            }
            Instr::Allocate { size, kind, .. } => {
                let storage = match kind {
                    Allocation::Heap { .. } => Storage::Heap,
                    Allocation::Stack { .. } => self.alloca(),
                };
                let size = self.number(size)?;
                return Ok(Some(self.create(storage, Site::Allocation(at), size)?.into()));
            }
            Instr::BlockSize { address, .. } => {
                let pointer = self.pointer(address)?;
                let (_, size) = self.control.memory.block(&self.model.image, pointer)?;
                return Ok(Some(Datum::plain(size)));
            }
            Instr::FindZero { address, limit, unit, overreaches, .. } => {
                return match self.find_zero(address, limit, *unit) {
                    Err(Stop::Fault(_)) if *overreaches => Err(Stop::Unsupported(ENDLESS_SCAN)),
                    index => Ok(Some(Datum::plain(index?))),
                };
            }
            Instr::IsKnown { value, .. } => {
                let is_known = self
                    .evaluate(value)
                    .is_ok_and(|datum| datum.tag == Tag::PLAIN || datum.tag.object().is_some());
                return Ok(Some(Datum::plain(is_known)));
            }
            Instr::Store { address, value } => self.store(address, value)?,
            Instr::Enter { slot, size } => {
                let size = self.number(size)?;
                self.leave(slot_cell(*slot));
                let start = self.create(Storage::Slot, Site::Slot(at.function, *slot), size)?;
                self.set(slot_cell(*slot), start);
            }
            Instr::Leave(slot) => self.leave(slot_cell(*slot)),
            Instr::Free(address) => {
                let pointer = self.pointer(address)?;
                if pointer != Value::ZERO {
                    let (block, _) = self.control.memory.block(&self.model.image, pointer)?;
                    self.control.memory.kill(&self.model.image, block);
                }
            }
            Instr::Copy { to, from, length } => self.copy(to, from, length)?,
            Instr::Fill { to, byte, length } => self.fill(to, byte, length)?,
            Instr::Scramble { to, length } => self.scramble(to, length)?,
            Instr::Probe { address, length, write } => self.probe(address, length, *write)?,
            Instr::Output { address, length } => self.probe(address, length, false)?,
            Instr::Assume(condition) if self.holds(condition)? => {}
            Instr::Assume(_) => return Err(Stop::Ended),
            Instr::Require { condition, otherwise } => {
                self.require(condition, Fault::Undefined(*otherwise))?
            }
            Instr::Halt(halt) => return Err(self.halt(halt)),
            Instr::Unsupported(what) => return Err(Stop::Unsupported(what)),
            Instr::Thread(op) => return self.thread_op(op),
            Instr::Skip
            | Instr::Expire(_)
            | Instr::Jump(_)
            | Instr::Branch { .. }
            | Instr::Call { .. }
            | Instr::Return(_) => unreachable!("these are compiled, or run by `step`"),
        }
        Ok(None)
    }

    /// TRUE assumes that there is no undefined behaviour but what the property speaks of, so a
    /// guess that there is some is not worth making.
    fn require(&mut self, condition: &Expr, fault: Fault) -> Step<'p> {
        match self.holds(condition) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Stop::Fault(fault)),
            Err(Stop::Fork(Fork::Guess)) if self.model.observer.violation(fault).is_none() => {
                Ok(())
            }
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn halt(&mut self, halt: &Halt) -> Stop<'p> {
        if self.model.observer.watches_unfreed_blocks() && self.control.memory.holds_blocks() {
            return Stop::Fault(Fault::UnfreedBlock);
        }
        let Halt::Exit(status) = halt else { return Stop::Ended };
        let status = self.evaluate(status).ok().filter(|status| status.tag == Tag::PLAIN);
        Stop::Exited(status.map(|status| status.bits as u32))
    }

    /// The storage of the running function's `alloca` blocks.
    pub(super) fn alloca(&self) -> Storage {
        Storage::Alloca(self.control.running, self.control.calls.len() as u32)
    }

    pub(super) fn create(&mut self, storage: Storage, site: Site, size: u64) -> Step<'p, Value> {
        let first = self.recorder.as_mut().map_or(0, |recorder| recorder.source(size));
        let kind = (storage, self.model.code.resource(site));
        let start = self.control.memory.create(&self.model.image, kind, size, first)?;
        self.work += size / 8;
        Ok(start)
    }

    pub(super) fn leave(&mut self, slot: u32) {
        if let Some(object) = self.get(slot).tag.object() {
            self.control.memory.kill(&self.model.image, object);
            self.set(slot, Value::ZERO);
        }
    }
}
