//! Translates the IR to bytecode, one instruction at a time.

use rustc_hash::FxHashMap;

use super::{
    CallGraph, Cell, Code, Condition, DeadGlobals, Frame, Label, Layout, Op, Operands, Sharing,
    Trees, counters,
};
use crate::analysis::explicit::value::{ObjectId, Solutions, Tag, Value};
use crate::analysis::observer::Observer;
use crate::ir::{
    BinaryOp, Callee, Expr, FuncId, Function, InputKind, Instr, Location, Pc, Place, Program, Reg,
    UnaryOp, Width,
};

/// The cells for the parts of one instruction's expressions. One that needs more is not compiled.
const SCRATCH_CELLS: Cell = 64;
/// How many jumps in a row are cut short.
const JUMPS: usize = 8;

impl<'p> Code<'p> {
    pub fn compile(program: &'p Program, observer: &Observer, reduces: bool) -> Self {
        let sharing = program.has_threads.then(|| Sharing::new(program, observer, reduces));
        let graph = CallGraph::of(program);
        let layout = Layout::new(program, &graph, observer.watches_lost_blocks());
        let mut compiler = Compiler {
            program,
            observer,
            layout: &layout,
            sharing: sharing.as_ref(),
            id: program.start,
            ops: Vec::new(),
            cells: vec![Value::ZERO; (layout.cell_count + SCRATCH_CELLS) as usize],
            constants: FxHashMap::default(),
            fixed: fixed_globals(program, &layout),
            scratch: 0,
        };
        let (mut origins, mut labels) = (Vec::new(), Vec::new());
        for (id, function) in program.numbered_functions() {
            compiler.id = id;
            labels.push(compiler.function(function, &graph, &mut origins));
        }
        let Compiler { mut ops, mut cells, .. } = compiler;
        for &(global, cell) in &layout.locals {
            cells[cell as usize] = Value::start_of(ObjectId::of_global(program, global));
        }
        link(&mut ops, &origins, &labels);
        let heads = ops.iter().zip(&origins[1..]);
        let stops = heads.filter(|(op, _)| **op == Op::Head { reads_input: true });
        let stops = stops.filter(|_| !program.has_threads);
        let stops: Vec<_> = stops.map(|(_, after)| *after).collect();
        let dead_globals = DeadGlobals::new(program, &graph, &layout, &stops);
        let thresholds = counters::thresholds(&ops);
        let trees = Trees::plant(&mut ops, layout.variables as Cell);
        let moves = gather_moves(&mut ops);
        Self {
            program,
            ops,
            origins,
            labels,
            layout,
            dead_globals,
            sharing,
            cells,
            thresholds,
            trees,
            moves,
        }
    }
}

/// Until they are linked, branches name instructions and calls name functions.
struct Compiler<'a> {
    program: &'a Program,
    observer: &'a Observer,
    layout: &'a Layout,
    sharing: Option<&'a Sharing>,
    id: FuncId,
    ops: Vec<Op>,
    cells: Vec<Value>,
    constants: FxHashMap<(u64, u32), Cell>,
    /// The numbers in the globals that are never written.
    fixed: FxHashMap<Cell, u64>,
    /// How many scratch cells the instruction has taken.
    scratch: Cell,
}

impl<'a> Compiler<'a> {
    fn function(
        &mut self,
        function: &Function,
        graph: &CallGraph,
        origins: &mut Vec<Location>,
    ) -> Vec<Label> {
        let (heads, marks) = (graph.loop_heads(function), marks(function));
        let mut labels = Vec::with_capacity(function.code.len());
        for (pc, edge) in function.code.iter().enumerate() {
            labels.push(self.ops.len() as Label);
            self.ops.extend(heads[pc].map(|reads_input| Op::Head { reads_input }));
            self.ops.extend(marks[pc].then_some(Op::Mark));
            let first = self.ops.len();
            self.scratch = 0;
            let at = Location { function: self.id, pc: Pc(pc as u32) };
            let is_shared = edge.instr.accesses_memory()
                && self.sharing.is_some_and(|sharing| sharing.reach(at).is_shared);
            if is_shared || self.instruction(&edge.instr).is_none() {
                self.ops.truncate(first);
                self.ops.push(Op::Slow);
            }
            origins.resize(self.ops.len(), at);
        }
        labels
    }

    fn frame(&self) -> &'a Frame {
        self.layout.frame(self.id)
    }

    fn register(&self, reg: Reg) -> Option<(Cell, Width)> {
        let width = self.program.function(self.id).registers[reg.index()].width;
        (width.bits() <= 64).then_some((self.frame().registers[reg.index()], width))
    }

    /// `None` leaves the instruction to the slow path.
    fn instruction(&mut self, instr: &Instr) -> Option<()> {
        let op = match instr {
            Instr::Skip => return Some(()),
            Instr::Expire(regs) => {
                let (from, frame) = (self.constant(Value::ZERO), self.frame());
                for reg in regs.iter().filter(|reg| frame.holders.contains(reg)) {
                    self.ops.push(Op::Move { to: frame.registers[reg.index()], from });
                }
                return Some(());
            }
            Instr::Assign { to, value } => self.computation(self.register(*to)?.0, value)?,
            Instr::Input { to, kind: InputKind::Environment } => {
                let (to, width) = self.register(*to)?;
                Op::Input { to, width }
            }
            Instr::Load { to, address } => {
                let (to, width) = self.register(*to)?;
                match self.layout.global_at(address) {
                    Some(from) if from == to => return Some(()),
                    Some(from) => Op::Move { to, from },
                    None => {
                        let (base, offset) = self.address(address)?;
                        Op::Load { to, base, offset, length: width.bytes() as u8 }
                    }
                }
            }
            Instr::Store { address, value } => match self.layout.global_at(address) {
                Some(to) => self.computation(to, value)?,
                None => {
                    let ((base, offset), from) = (self.address(address)?, self.operand(value)?);
                    Op::Store { from, base, offset, length: value.width().bytes() as u8 }
                }
            },
            Instr::Jump(to) => Op::Jump(to.0),
            Instr::Branch { condition, then, otherwise } => {
                self.branch(condition, then.0, otherwise.0)?
            }
            Instr::Assume(condition) | Instr::Require { condition, .. } => {
                Op::Check(self.operand(condition)?)
            }
            Instr::Call { callee: Callee::Direct(id), arguments, result } => {
                self.call(*id, arguments, *result)?
            }
            Instr::Return(value) if self.frame().is_bare() => Op::Return(match value {
                Some(value) => self.operand(value)?,
                None => self.constant(Value::ZERO),
            }),
            _ => return None,
        };
        self.ops.push(op);
        Some(())
    }

    fn call(&mut self, id: FuncId, arguments: &[Expr], result: Option<Reg>) -> Option<Op> {
        let callee = self.layout.frame(id);
        if self.frame().saves || !callee.is_bare() || self.observer.watches(id) {
            return None;
        }
        for (parameter, argument) in self.program.function(id).parameters.iter().zip(arguments) {
            let op = self.computation(callee.registers[parameter.index()], argument)?;
            self.ops.push(op);
        }
        let result = match result {
            Some(reg) => Some(self.register(reg)?.0),
            None => None,
        };
        Some(Op::Call { entry: id.0, result })
    }

    fn branch(&mut self, condition: &Expr, then: Label, otherwise: Label) -> Option<Op> {
        match condition {
            Expr::Const(_, holds) => Some(Op::Jump(if *holds == 0 { otherwise } else { then })),
            Expr::Unary(_, UnaryOp::Not, inner) => self.branch(inner, otherwise, then),
            Expr::Binary(_, op, operands) => {
                let width = operands[0].width();
                let (a, b) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                let sides = [(a, b, false), (b, a, true)].into_iter();
                let test =
                    sides.filter(|_| width.bits() <= 32).find_map(|(cell, other, is_right)| {
                        Some((cell, Solutions::of(*op, width, self.number_in(other)?, is_right)?))
                    });
                Some(match test {
                    Some((cell, Solutions::Within(arc)))
                        if width.bits() == 32 || *op == BinaryOp::Eq =>
                    {
                        let condition =
                            Condition { cell, low: arc.low as u32, span: arc.span as u32 };
                        Op::Test { condition, then, otherwise }
                    }
                    _ => Op::Branch { op: *op, width, a, b, then, otherwise },
                })
            }
            _ => {
                let condition = Condition { cell: self.operand(condition)?, low: 1, span: 0 };
                Some(Op::Test { condition, then, otherwise })
            }
        }
    }

    fn number_in(&self, cell: Cell) -> Option<u64> {
        let value = self.cells[cell as usize];
        let is_constant = cell >= self.layout.cell_count + SCRATCH_CELLS && value.tag == Tag::PLAIN;
        if is_constant { Some(value.bits) } else { self.fixed.get(&cell).copied() }
    }

    fn address(&mut self, address: &Expr) -> Option<(Cell, u32)> {
        if let Expr::Binary(_, BinaryOp::Add, operands) = address
            && let Some(offset) = operands[1].as_const().and_then(|bits| u32::try_from(bits).ok())
        {
            return Some((self.operand(&operands[0])?, offset));
        }
        Some((self.operand(address)?, 0))
    }

    /// The last operation of those that put the value into the cell.
    fn computation(&mut self, to: Cell, expr: &Expr) -> Option<Op> {
        Some(match expr {
            _ if expr.width().bits() > 64 => return None,
            Expr::Unary(width, op, a) => {
                Op::Unary { op: *op, widths: [a.width(), *width], to, a: self.operand(a)? }
            }
            Expr::Binary(_, op, operands) => {
                let (a, b) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                let operands = Operands { width: operands[0].width(), to, a, b };
                match op {
                    BinaryOp::Add => Op::Add(operands),
                    BinaryOp::Sub => Op::Sub(operands),
                    BinaryOp::Mul => Op::Mul(operands),
                    BinaryOp::SRem => Op::SRem(operands),
                    _ => Op::Binary(*op, operands),
                }
            }
            leaf => Op::Move { to, from: self.operand(leaf)? },
        })
    }

    fn operand(&mut self, expr: &Expr) -> Option<Cell> {
        Some(match *expr {
            _ if expr.width().bits() > 64 => return None,
            Expr::Const(_, bits) => self.constant(Value::plain(bits as u64)),
            Expr::Reg(_, reg) => self.register(reg)?.0,
            Expr::Address(_, Place::Slot(slot)) => self.frame().slots.start + slot.0,
            Expr::Address(_, Place::Function(id)) => self.constant(Value::start_of(ObjectId(id.0))),
            Expr::Address(_, Place::Global(id)) => self.layout.local(id).unwrap_or_else(|| {
                self.constant(Value::start_of(ObjectId::of_global(self.program, id)))
            }),
            Expr::Unary(..) | Expr::Binary(..) => {
                let to = (self.scratch < SCRATCH_CELLS)
                    .then_some(self.layout.cell_count + self.scratch)?;
                self.scratch += 1;
                let op = self.computation(to, expr)?;
                self.ops.push(op);
                to
            }
        })
    }

    fn constant(&mut self, value: Value) -> Cell {
        *self.constants.entry((value.bits, value.tag.0)).or_insert_with(|| {
            self.cells.push(value);
            self.cells.len() as Cell - 1
        })
    }
}

fn fixed_globals(program: &Program, layout: &Layout) -> FxHashMap<Cell, u64> {
    let fixed = program.globals.iter().zip(&layout.globals).filter_map(|(global, cell)| {
        let cell = cell.filter(|&cell| cell as usize >= layout.variables)?;
        let bits = global.initial.as_ref()?.first().map_or(Some(0), |(_, value)| value.as_const());
        Some((cell, bits? as u64))
    });
    fixed.collect()
}

/// By instruction: whether a branch leads to it, and it does more than prepare the next branch.
fn marks(function: &Function) -> Vec<bool> {
    let mut marks = vec![false; function.code.len()];
    for edge in &function.code {
        if let Instr::Branch { then, otherwise, .. } = edge.instr {
            for target in [then, otherwise] {
                let mut rest = function.code[target.index()..].iter().map(|edge| &edge.instr);
                let next = rest.find(|instr| !matches!(instr, Instr::Skip | Instr::Load { .. }));
                marks[target.index()] = !matches!(next, Some(Instr::Branch { .. }));
            }
        }
    }
    marks
}

fn link(ops: &mut [Op], origins: &[Location], labels: &[Vec<Label>]) {
    for (op, origin) in ops.iter_mut().zip(origins) {
        match op {
            Op::Call { entry, .. } => *entry = labels[*entry as usize][0],
            _ => op.retarget(|pc| labels[origin.function.index()][pc as usize]),
        }
    }
    for index in 0..ops.len() {
        let mut op = ops[index];
        op.retarget(|label| {
            (0..JUMPS)
                .fold(label, |at, _| if let Op::Jump(to) = ops[at as usize] { to } else { at })
        });
        ops[index] = op;
    }
}

/// Only the first of each row is replaced, as a jump may lead to the others.
fn gather_moves(ops: &mut [Op]) -> Vec<[Cell; 2]> {
    let cells = |op: &Op| if let Op::Move { to, from } = *op { Some([to, from]) } else { None };
    let mut moves = Vec::new();
    let rows = ops.chunk_by_mut(|a, b| cells(a).and(cells(b)).is_some());
    for row in rows.filter(|row| row.len() > 2) {
        let first = moves.len() as u32;
        moves.extend(row.iter().filter_map(cells));
        row[0] = Op::Moves { first, count: row.len() as u32 };
    }
    moves
}

impl Op {
    fn retarget(&mut self, map: impl Fn(Label) -> Label) {
        match self {
            Self::Jump(to) => *to = map(*to),
            Self::Test { then, otherwise, .. } | Self::Branch { then, otherwise, .. } => {
                (*then, *otherwise) = (map(*then), map(*otherwise));
            }
            _ => {}
        }
    }
}
