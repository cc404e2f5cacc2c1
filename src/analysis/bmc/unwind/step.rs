//! What each instruction does to a state.

use super::Unwinder;
use crate::analysis::bmc::formula::Event;
use crate::analysis::bmc::memory::{self, Storage, Value};
use crate::analysis::bmc::state::State;
use crate::analysis::execution::Trouble;
use crate::analysis::observer::Fault;
use crate::ir::{Allocation, Expr, InputKind, Instr, Pc, Place, Reg, SlotId, Width};
use crate::solver::Term;

/// A sum of more terms than this counts as one from then on.
const LONGEST_SUM: usize = 8;

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Unwinder<'_> {
    /// Runs one instruction, and tells where the state goes on within the function, if it does.
    pub(super) fn step(&mut self, state: &mut State) -> Option<Pc> {
        let at = self.at();
        let instr = &self.subject.program.edge(at).instr;
        match instr {
            Instr::Jump(target) => return Some(*target),
            Instr::Branch { condition, then, otherwise } => {
                return self.branch(state, condition, [*then, *otherwise]);
            }
            Instr::Call { callee, arguments, result } => {
                self.call(state, callee, arguments, *result);
            }
            Instr::Return(result) => self.finish_path(state, result.as_ref()),
            Instr::Halt(_) => self.halt(state),
            Instr::Unsupported(what) => {
                self.object(state, &Term::truth(true), Trouble::Unsupported(what.clone()));
            }
            Instr::Thread(op) => return self.thread_op(state, op).map(|()| at.pc.next()),
            _ => {
                match instr.written() {
                    Some(reg) => {
                        let value = self.compute(state, instr, self.width(reg))?;
                        state.frame.registers.insert(reg, value);
                    }
                    None => self.perform(state, instr)?,
                }
                return Some(at.pc.next());
            }
        }
        None
    }

    /// Runs an instruction that gives a value.
    fn compute(&mut self, state: &mut State, instr: &Instr, width: Width) -> Option<Value> {
        let at = self.at();
        Some(match instr {
            Instr::Assign { value, .. } => self.evaluate(state, value),
            Instr::Input { kind, .. } => {
                let value = self.formula.bytes.symbols.fresh(at, width);
                if *kind != InputKind::Approximation {
                    self.record(state, Event::Value(value.clone()));
                }
                value.into()
            }
            Instr::IsKnown { value, .. } => {
                let value = self.evaluate(state, value);
                let is_constant = value.targets.is_empty() && value.number.as_constant().is_some();
                Term::constant(width, self.counts_as_known(is_constant).into()).into()
            }
            Instr::Load { address, .. } => {
                let pointer = self.evaluate(state, address);
                self.load(state, &pointer, width)?
            }
            Instr::Allocate { size, kind: Allocation::Heap { align }, .. } => {
                let size = self.number(state, size);
                self.create(state, Storage::Heap(at), size, *align)
            }
            Instr::Allocate { size, kind: Allocation::Stack { align }, .. } => {
                let size = self.number(state, size);
                let block = self.create(state, Storage::Alloca(at), size, *align);
                self.top_mut().blocks.push(block.clone());
                block
            }
            Instr::BlockSize { address, .. } => self.block_size(state, address)?.into(),
            Instr::FindZero { address, limit, unit, .. } => {
                self.find_zero(state, address, limit, u64::from(*unit))?.into()
            }
            _ => unreachable!("{instr:?} gives no value here"),
        })
    }

    /// Runs an instruction that leads to the next and gives no value.
    fn perform(&mut self, state: &mut State, instr: &Instr) -> Option<()> {
        match instr {
            Instr::Skip => {}
            Instr::Expire(regs) => {
                regs.iter().for_each(|reg| drop(state.frame.registers.remove(reg)))
            }
            Instr::Enter { slot, size } => {
                let (size, at) = (self.number(state, size), self.at());
                self.vacate(state, *slot);
                let align = self.subject.program.function(at.function).slots[slot.index()].align;
                let pointer = self.create(state, Storage::Slot(at), size, align);
                state.frame.slots.insert(*slot, pointer);
            }
            Instr::Leave(slot) => self.vacate(state, *slot),
            Instr::Assume(condition) => {
                let holds = self.number(state, condition);
                self.look_for_leaks(state, &holds.not());
                self.assume(state, &holds)?;
            }
            Instr::Require { condition, otherwise } => {
                let holds = self.number(state, condition);
                self.require(state, &holds, Fault::Undefined(*otherwise))?;
            }
            _ => self.access(state, instr)?,
        }
        Some(())
    }

    fn branch(
        &mut self,
        state: &mut State,
        condition: &Expr,
        [then, otherwise]: [Pc; 2],
    ) -> Option<Pc> {
        let condition = self.number(state, condition);
        if let Some(holds) = self.guards.decide(state.guard, &condition) {
            let (taken, shunned) = if holds { (then, otherwise) } else { (otherwise, then) };
            self.note_shunned(shunned);
            return Some(taken);
        }
        self.formula.bytes.terms += 3;
        if let Some(guard) = self.guards.and(state.guard, &condition) {
            self.go_to(then, State { guard, ..state.clone() });
        }
        self.assume(state, &condition.not()).map(|()| otherwise)
    }

    fn vacate(&mut self, state: &mut State, slot: SlotId) {
        if let Some(pointer) = state.frame.slots.remove(&slot) {
            self.kill(state, &pointer);
        }
    }

    pub(super) fn record(&mut self, state: &State, event: Event) {
        self.formula.bytes.terms += 1;
        self.formula.events.push((self.guards.term(state.guard).clone(), event));
    }

    /// The width of a register of the running function.
    pub(super) fn width(&self, reg: Reg) -> Width {
        self.subject.program.function(self.at().function).registers[reg.index()].width
    }

    pub(super) fn number(&mut self, state: &State, expr: &Expr) -> Term {
        self.evaluate(state, expr).bits()
    }

    pub(super) fn evaluate(&mut self, state: &State, expr: &Expr) -> Value {
        let held =
            |value: Option<&Value>| value.cloned().unwrap_or_else(|| Value::zero(expr.width()));
        let mut value = match expr {
            Expr::Const(width, bits) => return Term::constant(*width, *bits).into(),
            Expr::Reg(_, reg) => return held(state.frame.registers.get(reg)),
            Expr::Address(_, Place::Slot(slot)) => return held(state.frame.slots.get(slot)),
            Expr::Address(_, Place::Function(id)) => {
                return Value::pointer(&self.formula.objects[id.index()]);
            }
            Expr::Address(_, Place::Global(id)) => {
                let id = self.global(*id);
                let own = self.threads.starts[self.threads.running].1.get(&id).cloned();
                return own.unwrap_or_else(|| Value::pointer(&self.formula.objects[id]));
            }
            Expr::Unary(width, op, operand) => {
                Term::unary(*op, *width, &self.number(state, operand)).into()
            }
            Expr::Binary(_, op, operands) => {
                let [a, b] = operands.each_ref().map(|operand| self.evaluate(state, operand));
                self.formula.bytes.terms +=
                    (a.targets.len() + b.targets.len()).saturating_sub(1) as u64 * 3;
                memory::binary(*op, &a, &b, |object| self.is_alive(state, object))
            }
        };
        self.formula.bytes.terms += value.number.arity() as u64;
        if value.number.arity() > LONGEST_SUM {
            value.number = value.number.sealed();
        }
        value
    }
}
