//! Gives a cell to each scalar global, register and slot. The globals that are written come first.

use super::{CallGraph, Cell};
use crate::ir::{
    Allocation, Expr, FuncId, Function, GlobalId, Instr, Liveness, Pc, Place, Program, Reg,
};

/// How far a load may be from its last use to be left out.
const LOOK_AHEAD: usize = 32;

pub struct Layout {
    /// By global, for those that are only ever loaded and stored whole. The others are in memory.
    pub globals: Vec<Option<Cell>>,
    /// How many of them are written.
    pub variables: usize,
    /// If there are threads: the thread-local globals. Each cell points to the running thread's object.
    pub locals: Vec<(GlobalId, Cell)>,
    /// By function.
    pub frames: Vec<Frame>,
    pub cell_count: Cell,
}

/// The cells of one function.
pub struct Frame {
    /// By register. A temporary that only holds a copy of a global has the cell of that global.
    pub registers: Vec<Cell>,
    /// Each holds a pointer to its object, or zero.
    pub slots: std::ops::Range<Cell>,
    /// If blocks can be lost: the variables that keep them reachable even when they are dead.
    pub holders: Vec<Reg>,
    /// Whether it saves its cells around a call.
    pub saves: bool,
    pub has_allocas: bool,
    liveness: Liveness,
}

impl Layout {
    pub fn new(program: &Program, graph: &CallGraph, watches_leaks: bool) -> Self {
        let (is_scalar, is_written) = uses_of_globals(program);
        let mut layout = Self {
            globals: vec![None; program.globals.len()],
            variables: 0,
            locals: Vec::new(),
            frames: Vec::new(),
            cell_count: 0,
        };
        for written in [true, false] {
            layout.variables = layout.cell_count as usize;
            for id in (0..is_scalar.len()).filter(|&id| is_scalar[id] && is_written[id] == written)
            {
                layout.globals[id] = Some(layout.take(1));
            }
        }
        for (id, global) in (0..).map(GlobalId).zip(&program.globals) {
            if program.has_threads && global.is_thread_local {
                let cell = layout.take(1);
                layout.locals.push((id, cell));
            }
        }
        for (function, &saves) in program.functions.iter().zip(&graph.may_recur) {
            let mut frame = layout.frame_for(function, saves, program.has_threads);
            let registers = (0..).map(Reg).zip(&function.registers);
            let may_hold = registers.filter(|(_, register)| {
                watches_leaks
                    && register.variable.is_some()
                    && register.width == program.pointer_width()
            });
            frame.holders = may_hold.map(|(reg, _)| reg).collect();
            layout.frames.push(frame);
        }
        layout
    }

    #[inline]
    pub fn frame(&self, function: FuncId) -> &Frame {
        &self.frames[function.index()]
    }

    /// The cell that an access to this address means, if it is that of a scalar global.
    #[inline]
    pub fn global_at(&self, address: &Expr) -> Option<Cell> {
        self.globals[bare_global(address)?.index()]
    }

    /// The cell that points to a thread-local global.
    pub fn local(&self, global: GlobalId) -> Option<Cell> {
        self.locals.iter().find(|(id, _)| *id == global).map(|&(_, cell)| cell)
    }

    fn take(&mut self, count: usize) -> Cell {
        self.cell_count += count as Cell;
        self.cell_count - count as Cell
    }

    fn frame_for(&mut self, function: &Function, saves: bool, has_threads: bool) -> Frame {
        let liveness = Liveness::of(function);
        let mut writes = vec![0_u32; function.registers.len()];
        let written = function.code.iter().filter_map(|edge| edge.instr.written());
        written.chain(function.parameters.iter().copied()).for_each(|reg| writes[reg.index()] += 1);
        let mut shared = vec![None; function.registers.len()];
        for (pc, edge) in (0..).map(Pc).zip(&function.code) {
            if let Instr::Load { to, address } = &edge.instr
                && !has_threads
                && writes[to.index()] == 1
                && function.registers[to.index()].variable.is_none()
            {
                shared[to.index()] = self
                    .global_at(address)
                    .filter(|&cell| self.stays_a_copy(function, &liveness, pc, (*to, cell)));
            }
        }
        let registers = shared.into_iter().zip(&function.registers).map(|(shared, register)| {
            shared.unwrap_or_else(|| self.take(register.width.bits().div_ceil(64) as usize))
        });
        let registers = registers.collect();
        let first_slot = self.take(function.slots.len());
        let has_allocas = (function.code.iter()).any(|edge| {
            matches!(edge.instr, Instr::Allocate { kind: Allocation::Stack { .. }, .. })
        });
        let slots = first_slot..self.cell_count;
        Frame { registers, slots, holders: Vec::new(), saves, has_allocas, liveness }
    }

    /// Whether the register that is loaded at `pc` dies before anything can write the global.
    fn stays_a_copy(
        &self,
        function: &Function,
        liveness: &Liveness,
        pc: Pc,
        (reg, global): (Reg, Cell),
    ) -> bool {
        for pc in (pc.0 + 1..).map(Pc).take(LOOK_AHEAD) {
            let instr = &function.code[pc.index()].instr;
            if !instr.successors(pc).any(|next| liveness.is_live(next, reg)) {
                return true;
            }
            match instr {
                Instr::Jump(_) | Instr::Branch { .. } | Instr::Call { .. } => return false,
                Instr::Store { address, .. } if self.global_at(address) == Some(global) => {
                    return false;
                }
                _ => {}
            }
        }
        false
    }
}

impl Frame {
    /// Whether a call of the function, and the return from it, have nothing to do but to jump.
    pub fn is_bare(&self) -> bool {
        self.slots.is_empty() && self.holders.is_empty() && !self.has_allocas
    }

    /// Visits the cells that are part of a state before the instruction at `pc`, or during the
    /// call there. The flag is set for those that count only if they hold a pointer.
    #[inline]
    pub fn for_each_kept(
        &self,
        function: &Function,
        pc: Pc,
        is_calling: bool,
        mut visit: impl FnMut(Cell, bool),
    ) {
        let result = is_calling.then(|| function.code[pc.index()].instr.written()).flatten();
        let live = self.liveness.at(if is_calling { pc.next() } else { pc });
        for &reg in live.iter().filter(|&&reg| Some(reg) != result) {
            visit(self.registers[reg.index()], false);
            if function.registers[reg.index()].width.bits() > 64 {
                visit(self.registers[reg.index()] + 1, false);
            }
        }
        self.slots.clone().for_each(|cell| visit(cell, false));
        for &reg in &self.holders {
            if Some(reg) == result || !live.contains(&reg) {
                visit(self.registers[reg.index()], true);
            }
        }
    }
}

fn bare_global(address: &Expr) -> Option<GlobalId> {
    if let Expr::Address(_, Place::Global(id)) = *address { Some(id) } else { None }
}

/// By global: whether it can live in a cell, and whether it is stored to.
fn uses_of_globals(program: &Program) -> (Vec<bool>, Vec<bool>) {
    let is_candidate = program.globals.iter().map(|global| match global.initial.as_deref() {
        _ if program.has_threads && global.is_thread_local => false,
        Some([]) => global.size <= 8,
        Some([(0, value)]) => global.size <= 8 && value.width().bytes() == global.size,
        _ => false,
    });
    let mut is_scalar: Vec<_> = is_candidate.collect();
    let mut is_written = vec![false; is_scalar.len()];
    let mut escape = |expr: &Expr| {
        expr.walk(&mut |part| {
            bare_global(part).into_iter().for_each(|id| is_scalar[id.index()] = false)
        });
    };
    let whole = |address, length| {
        bare_global(address).filter(|id| program.globals[id.index()].size == length)
    };
    for function in &program.functions {
        for edge in &function.code {
            match &edge.instr {
                Instr::Load { to, address }
                    if whole(address, function.registers[to.index()].width.bytes()).is_some() => {}
                Instr::Store { address, value } => {
                    let global = whole(address, value.width().bytes());
                    match global.filter(|id| !program.globals[id.index()].read_only) {
                        Some(id) => is_written[id.index()] = true,
                        None => escape(address),
                    }
                    escape(value);
                }
                other => other.for_each_operand(&mut escape),
            }
        }
    }
    let initial = program.globals.iter().flat_map(|global| global.initial.iter().flatten());
    initial.for_each(|(_, expr)| escape(expr));
    (is_scalar, is_written)
}
