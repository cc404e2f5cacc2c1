//! Where pointers may point: Andersen's analysis, which ignores order, callers and offsets.
//!
//! It follows a pointer exactly as far as the fast machine does: through sums and differences,
//! memory, calls and threads. The machine refuses an access through any other value.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{
    BinaryOp, Callee, Expr, FuncId, GlobalId, Instr, Location, Pc, Place, Program, Reg, SlotId,
    ThreadOp,
};

/// How often a site may be passed from one node to another before the analysis gives up.
const MOST_STEPS: usize = 1 << 22;

/// What makes an object. It stands for all that it makes, in any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Site {
    Function(FuncId),
    Global(GlobalId),
    Slot(FuncId, SlotId),
    Allocation(Location),
}

/// Something that holds pointers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Address(Site),
    Contents(Site),
    Register(FuncId, Reg),
    Result(FuncId),
    /// The bytes that a `Copy` moves.
    Copied(Location),
    ThreadResult,
    /// All that more than one thread may come by.
    Shared,
}

/// What follows for each site that a node points to.
#[derive(Clone, Copy)]
enum Use {
    Flow(Node),
    LoadInto(Node),
    StoreFrom(Node),
    Call(Location),
}

#[derive(Default)]
struct Facts {
    sites: FxHashSet<Site>,
    uses: Vec<Use>,
}

pub struct Pointers<'p> {
    program: &'p Program,
    nodes: FxHashMap<Node, Facts>,
    flows: FxHashSet<(Node, Node)>,
    pending: Vec<(Use, Site)>,
}

impl<'p> Pointers<'p> {
    /// `None` if it takes too long.
    pub fn of(program: &'p Program) -> Option<Self> {
        let (nodes, flows, pending) = Default::default();
        let mut this = Self { program, nodes, flows, pending };
        this.add_use(Node::Shared, Use::LoadInto(Node::Shared));
        this.flow(Node::ThreadResult, Node::Shared);
        for (id, global) in (0..).map(GlobalId).zip(&program.globals) {
            if !global.is_thread_local {
                this.add_site(Node::Shared, Site::Global(id));
            }
            for (_, value) in global.initial.iter().flatten() {
                this.assign(program.start, value, Node::Contents(Site::Global(id)));
            }
        }
        for (function, body) in program.numbered_functions() {
            (0..body.code.len() as u32).for_each(|pc| this.read(Location { function, pc: Pc(pc) }));
        }
        for _ in 0..MOST_STEPS {
            match (this.pending.pop(), &mut this) {
                (None, _) => return Some(this),
                (Some((Use::Flow(to), site)), this) => this.add_site(to, site),
                (Some((Use::LoadInto(to), site)), this) => this.flow(Node::Contents(site), to),
                (Some((Use::StoreFrom(from), site)), this) => this.flow(from, Node::Contents(site)),
                (Some((Use::Call(at), Site::Function(callee))), this) => this.call(at, callee),
                (Some((Use::Call(_), _)), _) => {}
            }
        }
        None
    }

    /// The sites into whose objects an expression of a function may point.
    pub fn targets(&self, function: FuncId, expr: &Expr) -> impl Iterator<Item = Site> {
        self.sources(function, expr).into_iter().flat_map(|node| self.sites(node))
    }

    /// The sites whose objects more than one thread may access.
    pub fn shared(&self) -> impl Iterator<Item = Site> {
        self.sites(Node::Shared)
    }

    fn sites(&self, node: Node) -> impl Iterator<Item = Site> {
        let own = if let Node::Address(site) = node { Some(site) } else { None };
        self.nodes.get(&node).into_iter().flat_map(|facts| facts.sites.iter().copied()).chain(own)
    }

    fn sources(&self, function: FuncId, expr: &Expr) -> SmallVec<[Node; 2]> {
        let node = match *expr {
            _ if expr.width() != self.program.pointer_width() => return SmallVec::new(),
            Expr::Reg(_, reg) => Node::Register(function, reg),
            Expr::Address(_, Place::Function(id)) => Node::Address(Site::Function(id)),
            Expr::Address(_, Place::Global(id)) => Node::Address(Site::Global(id)),
            Expr::Address(_, Place::Slot(slot)) => Node::Address(Site::Slot(function, slot)),
            Expr::Binary(_, BinaryOp::Sub, ref pair) => return self.sources(function, &pair[0]),
            Expr::Binary(_, BinaryOp::Add, ref pair) => {
                return pair.iter().flat_map(|each| self.sources(function, each)).collect();
            }
            _ => return SmallVec::new(),
        };
        SmallVec::from_slice(&[node])
    }

    fn read(&mut self, at: Location) {
        let here = at.function;
        let register = |reg: &Reg| Node::Register(here, *reg);
        match &self.program.edge(at).instr {
            Instr::Assign { to, value } => self.assign(here, value, register(to)),
            Instr::Load { to, address } => self.apply(here, address, Use::LoadInto(register(to))),
            Instr::Store { address, value } => {
                for from in self.sources(here, value) {
                    self.apply(here, address, Use::StoreFrom(from));
                }
            }
            Instr::Copy { to, from, .. } => {
                self.apply(here, from, Use::LoadInto(Node::Copied(at)));
                self.apply(here, to, Use::StoreFrom(Node::Copied(at)));
            }
            Instr::Allocate { to, .. } => self.add_site(register(to), Site::Allocation(at)),
            Instr::Call { callee: Callee::Direct(callee), .. } => self.call(at, *callee),
            Instr::Call { callee: Callee::Indirect(pointer, _), .. } => {
                self.apply(here, pointer, Use::Call(at));
            }
            Instr::Return(Some(value)) => self.assign(here, value, Node::Result(here)),
            Instr::Thread(ThreadOp::Spawn { function, arguments, .. }) => {
                self.pass(here, arguments, *function);
                arguments.iter().for_each(|argument| self.assign(here, argument, Node::Shared));
            }
            Instr::Thread(ThreadOp::Finish(result)) => {
                self.assign(here, result, Node::ThreadResult);
            }
            Instr::Thread(ThreadOp::Join { to, .. }) => self.flow(Node::ThreadResult, register(to)),
            _ => {}
        }
    }

    fn call(&mut self, at: Location, callee: FuncId) {
        if let Instr::Call { arguments, result, .. } = &self.program.edge(at).instr {
            self.pass(at.function, arguments, callee);
            if let Some(result) = result {
                self.flow(Node::Result(callee), Node::Register(at.function, *result));
            }
        }
    }

    fn pass(&mut self, caller: FuncId, arguments: &[Expr], callee: FuncId) {
        for (argument, &parameter) in
            arguments.iter().zip(&self.program.function(callee).parameters)
        {
            self.assign(caller, argument, Node::Register(callee, parameter));
        }
    }

    fn assign(&mut self, function: FuncId, value: &Expr, to: Node) {
        self.sources(function, value).into_iter().for_each(|from| self.flow(from, to));
    }

    fn apply(&mut self, function: FuncId, pointer: &Expr, what: Use) {
        self.sources(function, pointer).into_iter().for_each(|node| self.add_use(node, what));
    }

    fn flow(&mut self, from: Node, to: Node) {
        if self.flows.insert((from, to)) {
            self.add_use(from, Use::Flow(to));
        }
    }

    fn add_use(&mut self, node: Node, what: Use) {
        let known: Vec<_> = self.sites(node).map(|site| (what, site)).collect();
        self.pending.extend(known);
        self.nodes.entry(node).or_default().uses.push(what);
    }

    fn add_site(&mut self, node: Node, site: Site) {
        let facts = self.nodes.entry(node).or_default();
        if facts.sites.insert(site) {
            self.pending.extend(facts.uses.iter().map(|&what| (what, site)));
        }
    }
}
