//! What threads share, and what of it a thread may yet read or write from each instruction on.
//!
//! Each site whose objects are shared and may change is a *resource*, a bit in a word. Sites that
//! have to share a bit only seem to conflict more often.

use std::ops::{BitOr, BitOrAssign};

use rustc_hash::FxHashMap;

use super::pointers::{Pointers, Site};
use crate::analysis::observer::Observer;
use crate::ir::{
    Allocation, Callee, Expr, FuncId, Function, GlobalId, Instr, Location, Pc, Program, SlotId,
    ThreadOp,
};

/// The number of a bit, or [`PRIVATE`].
pub type Resource = u8;
pub const PRIVATE: Resource = Resource::MAX;

/// Which threads there are, and which of them are joined or detached.
const HANDLES: Resource = 0;
/// What matters at the end of the program: whether a block is left.
const ENDING: Resource = 1;
const FIRST_SITE: Resource = 2;

/// The resources that something reads and writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    reads: u128,
    writes: u128,
}

impl Footprint {
    pub const NONE: Self = Self { reads: 0, writes: 0 };
    pub const ALL: Self = Self { reads: u128::MAX, writes: u128::MAX };

    #[inline]
    pub fn of(resource: Resource, is_written: bool) -> Self {
        let bit = 1_u128.checked_shl(resource.into()).unwrap_or(0);
        if is_written { Self { reads: 0, writes: bit } } else { Self { reads: bit, writes: 0 } }
    }

    /// Whether the other may notice it.
    #[inline]
    pub fn affects(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0
    }

    /// Whether the order of the two may matter.
    #[inline]
    pub fn conflicts_with(self, other: Self) -> bool {
        self.affects(other) || other.affects(self)
    }

    #[inline]
    pub fn reads(self, resource: Resource) -> bool {
        self.reads & Self::of(resource, false).reads != 0
    }
}

impl BitOr for Footprint {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

impl BitOrAssign for Footprint {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// What is known of one instruction.
#[derive(Clone, Copy)]
pub struct Reach {
    /// What it touches whatever its operands are. For a `Finish`, that leaves out the callers.
    pub fixed: Footprint,
    /// All that may be touched from it to the end of its function, also by threads made on the way.
    pub future: Footprint,
    /// Whether it may access a resource through a pointer.
    pub is_shared: bool,
}

pub struct Sharing {
    /// `None` takes all objects as one resource, and every thread as touching it at any time.
    resources: Option<FxHashMap<Site, Resource>>,
    /// By function and instruction.
    reaches: Vec<Vec<Reach>>,
    /// By function: what leaving it ends.
    exits: Vec<Footprint>,
}

impl Sharing {
    pub fn new(program: &Program, observer: &Observer, reduces: bool) -> Self {
        let pointers = reduces.then(|| Pointers::of(program)).flatten();
        let resources = pointers.as_ref().map(|pointers| resources(program, pointers));
        let mut this = Self { resources, reaches: Vec::new(), exits: Vec::new() };
        let functions = || program.numbered_functions();
        this.exits =
            functions().map(|(id, function)| this.ending(frame_sites(id, function))).collect();
        let mut callees = FxHashMap::default();
        for (function, body) in functions() {
            let reaches = (0..).map(Pc).zip(&body.code).map(|(pc, edge)| {
                let (at, instr) = (Location { function, pc }, &edge.instr);
                let fixed = this.fixed(program, observer, at);
                let Some(pointers) = &pointers else {
                    return Reach { fixed, future: Footprint::ALL, is_shared: true };
                };
                let mut accessed = Footprint::NONE;
                for (address, is_written) in accesses(instr) {
                    for site in pointers.targets(function, address) {
                        accessed |= Footprint::of(this.resource(site), is_written);
                    }
                }
                let called = started(pointers, function, instr);
                callees.extend((!called.is_empty()).then_some((at, called)));
                let future = fixed | accessed | this.exit(function);
                Reach { fixed, future, is_shared: accessed != Footprint::NONE }
            });
            let reaches = reaches.collect();
            this.reaches.push(reaches);
        }
        while this.spread_futures(program, &callees) {}
        this
    }

    /// Whether it tells resources apart.
    pub fn reduces(&self) -> bool {
        self.resources.is_some()
    }

    pub fn resource(&self, site: Site) -> Resource {
        self.resources.as_ref().map_or(FIRST_SITE, |all| all.get(&site).copied().unwrap_or(PRIVATE))
    }

    #[inline]
    pub fn reach(&self, at: Location) -> &Reach {
        &self.reaches[at.function.index()][at.pc.index()]
    }

    pub fn exit(&self, function: FuncId) -> Footprint {
        self.exits[function.index()]
    }

    /// The end of an object's life is a write.
    fn ending(&self, sites: impl IntoIterator<Item = Site>) -> Footprint {
        let each = sites.into_iter().map(|site| Footprint::of(self.resource(site), true));
        each.fold(Footprint::NONE, BitOr::bitor)
    }

    fn fixed(&self, program: &Program, observer: &Observer, at: Location) -> Footprint {
        let ending_if = |is_watched| Footprint::of(if is_watched { ENDING } else { PRIVATE }, true);
        match program.edge(at).instr {
            Instr::Enter { slot, .. } | Instr::Leave(slot) => {
                self.ending([Site::Slot(at.function, slot)])
            }
            Instr::Return(_) => self.exit(at.function),
            Instr::Allocate { kind: Allocation::Heap { .. }, .. }
            | Instr::Free(_)
            | Instr::Halt(_) => ending_if(observer.watches_unfreed_blocks()),
            Instr::Thread(ThreadOp::Finish(_)) => {
                self.exit(at.function) | self.ending(thread_sites(program))
            }
            Instr::Thread(ThreadOp::Spawn { .. } | ThreadOp::Join { .. } | ThreadOp::Detach(_)) => {
                Footprint::of(HANDLES, true)
            }
            _ => Footprint::NONE,
        }
    }

    /// One backward pass over all functions. Tells whether it has changed anything.
    fn spread_futures(
        &mut self,
        program: &Program,
        callees: &FxHashMap<Location, Vec<FuncId>>,
    ) -> bool {
        let mut has_changed = false;
        for (index, body) in program.functions.iter().enumerate().rev() {
            for (pc, edge) in body.code.iter().enumerate().rev() {
                let at = Location { function: FuncId(index as u32), pc: Pc(pc as u32) };
                let onward = edge.instr.successors(at.pc).map(|pc| Location { pc, ..at });
                let entries = callees.get(&at).into_iter().flatten();
                let entries = entries.map(|&function| Location { function, pc: Pc::ENTRY });
                let known = self.reach(at).future;
                let future =
                    onward.chain(entries).fold(known, |all, to| all | self.reach(to).future);
                has_changed |= future != known;
                self.reaches[index][pc].future = future;
            }
        }
        has_changed
    }
}

/// The addresses at which an instruction accesses memory, and whether it changes what is there.
#[inline]
pub fn accesses(instr: &Instr) -> impl Iterator<Item = (&Expr, bool)> {
    let both = match instr {
        Instr::Load { address, .. }
        | Instr::BlockSize { address, .. }
        | Instr::FindZero { address, .. }
        | Instr::Probe { address, .. }
        | Instr::Output { address, .. } => [Some((address, false)), None],
        Instr::Store { address: to, .. }
        | Instr::Free(to)
        | Instr::Fill { to, .. }
        | Instr::Scramble { to, .. } => [Some((to, true)), None],
        Instr::Copy { to, from, .. } => [Some((to, true)), Some((from, false))],
        _ => [None, None],
    };
    both.into_iter().flatten()
}

/// The functions that an instruction may call, in its own thread or in a new one.
fn started(pointers: &Pointers, function: FuncId, instr: &Instr) -> Vec<FuncId> {
    match instr {
        Instr::Call { callee: Callee::Direct(id), .. }
        | Instr::Thread(ThreadOp::Spawn { function: id, .. }) => vec![*id],
        Instr::Call { callee: Callee::Indirect(pointer, _), .. } => {
            let sites = pointers.targets(function, pointer);
            sites
                .filter_map(|site| if let Site::Function(id) = site { Some(id) } else { None })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The sites whose objects end with a call of the function.
fn frame_sites(id: FuncId, function: &Function) -> impl Iterator<Item = Site> {
    let allocas = (0..).map(Pc).zip(&function.code);
    let allocas = allocas
        .filter(|(_, edge)| {
            matches!(edge.instr, Instr::Allocate { kind: Allocation::Stack { .. }, .. })
        })
        .map(move |(pc, _)| Site::Allocation(Location { function: id, pc }));
    (0..function.slots.len() as u32).map(move |slot| Site::Slot(id, SlotId(slot))).chain(allocas)
}

/// The sites whose objects end with a thread.
fn thread_sites(program: &Program) -> impl Iterator<Item = Site> {
    let globals = (0..).map(GlobalId).zip(&program.globals);
    globals.filter(|(_, global)| global.is_thread_local).map(|(id, _)| Site::Global(id))
}

/// Gives a bit to each shared site, but for the functions and the globals that never change.
fn resources(program: &Program, pointers: &Pointers) -> FxHashMap<Site, Resource> {
    let mut changing: Vec<_> = thread_sites(program).collect();
    for (id, function) in program.numbered_functions() {
        let all = function.code.iter().flat_map(|edge| accesses(&edge.instr));
        let written = all.filter(|(_, is_written)| *is_written);
        changing.extend(written.flat_map(|(address, _)| pointers.targets(id, address)));
    }
    changing.sort_unstable();
    let shared = pointers.shared().filter(|site| match site {
        Site::Function(_) => false,
        Site::Global(_) => changing.binary_search(site).is_ok(),
        Site::Slot(..) | Site::Allocation(_) => true,
    });
    let mut shared: Vec<_> = shared.collect();
    shared.sort_unstable();
    shared.into_iter().zip((FIRST_SITE..u128::BITS as Resource).cycle()).collect()
}
