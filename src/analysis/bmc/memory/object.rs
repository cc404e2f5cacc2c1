//! What is the same about an object on every path, and where objects may lie.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::SourceId;
use crate::ir::{FuncId, GlobalId, Location};
use crate::solver::Term;

/// No object lies this close to either end of the address space.
pub const MARGIN: u64 = 4096;
/// Objects up to this size are known to be disjoint; larger ones might not all fit.
const MODEST_SIZE: u64 = 1 << 20;
/// How many other objects one is kept apart from. Leaving some out only adds solutions.
const MOST_NEIGHBOURS: usize = 32;

/// Objects are numbered as they are made: the functions, the globals, and then the others.
pub type ObjectId = usize;

/// What kind of object it is, and where it comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    Function(FuncId),
    Global(GlobalId),
    Slot(Location),
    Alloca(Location),
    Heap(Location),
    Table(Table),
}

/// What threads must know of each other and of shared objects. The program cannot point to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Table {
    /// Flags by the id of an object.
    Born,
    Dead,
    /// Flags by the handle of a thread. It is released by a join, or when it is detached.
    Made,
    Finished,
    Released,
    /// A pointer by the handle of a thread.
    Result,
}

impl Table {
    pub const ALL: [Self; 6] =
        [Self::Born, Self::Dead, Self::Made, Self::Finished, Self::Released, Self::Result];
}

pub struct Object {
    pub id: ObjectId,
    pub storage: Storage,
    pub source: SourceId,
    pub size: Term,
    pub align: u32,
    pub writable: bool,
    pub address: Term,
    /// Whether any term mentions the address.
    pub exposed: Cell<bool>,
    /// The condition under which it is made.
    pub birth: Term,
    /// The conditions under which it dies, each with the id of the next object to be made. Among
    /// threads that is 0, as any object may be made later.
    pub deaths: RefCell<Vec<(Term, ObjectId)>>,
}

impl Object {
    /// A compiler may let equal literals share their bytes.
    pub fn is_literal(&self) -> bool {
        !self.writable && matches!(self.storage, Storage::Global(_))
    }

    /// Whether so many bytes at an offset lie within it.
    pub fn holds(&self, offset: &Term, length: &Term) -> Term {
        length.at_most(&self.size).and(&offset.at_most(&self.size.minus(length)))
    }

    fn is_modest(&self) -> Term {
        self.size.at_most(&self.size.like(MODEST_SIZE))
    }

    fn lies_before(&self, other: &Self) -> Term {
        // An empty array takes no room, but an empty block has an address of its own.
        let starts_before = match self.storage {
            Storage::Heap(_) | Storage::Function(_) => self.address.below(&other.address),
            _ => self.address.at_most(&other.address),
        };
        starts_before.and(&self.address.plus(&self.size).at_most(&other.address))
    }
}

/// What holds of the exposed objects in every execution: they keep away from null, and those that
/// live at the same time keep apart.
pub fn layout(objects: &[Rc<Object>]) -> Vec<Term> {
    let exposed: Vec<_> = objects.iter().filter(|object| object.exposed.get()).collect();
    let mut facts = Vec::new();
    for (index, new) in exposed.iter().enumerate() {
        let (address, top) = (&new.address, new.address.like(MARGIN.wrapping_neg()));
        facts.push(address.like(MARGIN).at_most(address).and(&address.at_most(&top)));
        facts.push(new.is_modest().not().or(&address.below(&top.minus(&new.size))));
        let older = exposed[..index].iter().rev().take(MOST_NEIGHBOURS);
        for old in older.filter(|old| !old.is_literal() || !new.is_literal()) {
            let both = old.birth.and(&new.birth).and(&old.is_modest()).and(&new.is_modest());
            let deaths = [old, new].map(|object| object.deaths.borrow());
            let earlier =
                deaths.iter().flat_map(|deaths| deaths.iter()).filter(|(_, next)| *next <= new.id);
            let meet = earlier.fold(both, |meet, (death, _)| meet.and(&death.not()));
            facts.push(meet.not().or(&old.lies_before(new).or(&new.lies_before(old))));
        }
    }
    facts
}
