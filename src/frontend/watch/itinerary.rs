//! Builds an interleaving into a program with threads.
//!
//! Threads switch in the middle of statements, where there are no sites. So a call goes before
//! each instruction that another thread could notice, if it is on one of the lines that are named.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::lower::retarget;
use crate::ir::{
    Body, Callee, Construct, Edge, Expr, FileId, FuncId, Instr, Origin, Pc, Program, ThreadOp,
    Width,
};

/// Is called once all moves have been made, and the automaton has given its signal.
pub const ARRIVAL: &str = "__heapmark_witness_arrival";
const MOVE: &str = "__heapmark_witness_move";

pub type Line = (FileId, u32);

/// Which thread uses memory on which line, in this order.
pub struct Itinerary {
    /// Each has a thread, counted from 0, and the number of a line. No two in a row are equal.
    moves: Vec<(u32, u32)>,
    /// From 1 on.
    numbers: FxHashMap<Line, u32>,
    /// Whether a thread waits at these lines while the next move is another's.
    pub waits: bool,
}

impl Itinerary {
    /// Leaves out the moves on lines at which no thread could tell the order.
    pub fn new(program: &Program, moves: impl IntoIterator<Item = (u32, Line)>) -> Self {
        let lines: FxHashSet<_> = visible_lines(program).into_iter().flatten().flatten().collect();
        let mut this = Self { moves: Vec::new(), numbers: FxHashMap::default(), waits: true };
        for (thread, line) in moves.into_iter().filter(|(_, line)| lines.contains(line)) {
            let next = this.numbers.len() as u32 + 1;
            this.moves.push((thread, *this.numbers.entry(line).or_insert(next)));
        }
        this.moves.dedup();
        this
    }

    /// The C text that defines [`MOVE`].
    pub(super) fn runtime(&self) -> String {
        let (threads, lines): (String, String) = self
            .moves
            .iter()
            .map(|(thread, line)| (format!(",{thread}"), format!(",{line}")))
            .unzip();
        format!(
            "enum {{ LENGTH = {}, WAITS = {} }};\n\
            static const int threads[] = {{0{threads}}}, lines[] = {{0{lines}}};\n{}",
            self.moves.len(),
            u8::from(self.waits),
            include_str!("itinerary.c")
        )
    }

    pub(super) fn insert(&self, program: &mut Program) {
        // It is missing if the automaton can never give its signal.
        let Some(index) = program.functions.iter().position(|it| it.name == MOVE) else { return };
        let lines = visible_lines(program);
        for (function, lines) in program.functions.iter_mut().zip(lines) {
            let (mut code, mut moved) = (Vec::new(), Vec::new());
            for (edge, line) in std::mem::take(&mut function.code).into_iter().zip(lines) {
                moved.push(Pc(code.len() as u32));
                match line.and_then(|line| self.numbers.get(&line)) {
                    Some(&number) => code.extend(announced(edge, FuncId(index as u32), number)),
                    None => code.push(edge),
                }
            }
            retarget(&mut code, |pc| moved[pc.index()]);
            function.code = code;
        }
    }
}

/// By function and instruction: its line, if it is the user's and another thread could notice it.
fn visible_lines(program: &Program) -> Vec<Vec<Option<Line>>> {
    let may_be_noticed = |Edge { instr, .. }: &Edge| {
        instr.accesses_memory()
            || matches!(instr, Instr::Call { .. } | Instr::Thread(ThreadOp::Detach(_)))
    };
    let line = |Edge { instr, origin }: &Edge| {
        let is_visible = match *instr {
            Instr::Call { callee: Callee::Direct(id), .. } => {
                let callee = program.function(id);
                callee.body == Body::Model && callee.code.iter().any(may_be_noticed)
            }
            _ => instr.accesses_memory(),
        };
        (is_visible && !origin.is_probe).then_some((origin.step.file, origin.step.line))
    };
    let lines = program.functions.iter().map(|function| {
        function
            .code
            .iter()
            .map(|edge| line(edge).filter(|_| function.body == Body::Source))
            .collect()
    });
    lines.collect()
}

/// An access is one step with its move. A library function may wait, and move again after that.
fn announced(Edge { instr, origin }: Edge, callee: FuncId, line: u32) -> Vec<Edge> {
    let part = Origin { construct: Construct::Part, ..origin };
    let probe = |instr| Edge { instr, origin: Origin { is_probe: true, ..part } };
    let call = |starts_call: bool| {
        let arguments = [line, starts_call.into()].map(|n| Expr::Const(Width(32), n.into())).into();
        probe(Instr::Call { callee: Callee::Direct(callee), arguments, result: None })
    };
    let (start, edge) = (Edge { instr: Instr::Skip, origin }, Edge { instr, origin: part });
    if let Instr::Call { .. } = edge.instr {
        return vec![start, call(true), edge, call(false)];
    }
    let [begin, end] = [ThreadOp::BeginAtomic, ThreadOp::EndAtomic].map(Instr::Thread).map(probe);
    vec![start, begin, call(false), edge, end]
}
