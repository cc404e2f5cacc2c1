//! What a lap changes, how induction forgets it, and the numbers that candidates speak of.

use std::collections::BTreeSet;
use std::rc::Rc;

use imbl::ordmap::DiffItem;

use super::Unwinder;
use super::candidates::Quantity;
use crate::analysis::bmc::memory::{Object, ObjectId, Storage, Value};
use crate::analysis::bmc::state::{Block, State};
use crate::ir::{Reg, Scalar, Width};
use crate::solver::Term;

/// An object in which more cells change counts as changing everywhere.
const MOST_CELLS: usize = 16;

/// Something that a lap may change. An origin stands for all its objects, so that a part means the
/// same in each unwinding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Register(Reg),
    Cell(Storage, u128, Width),
    Objects(Storage),
}

impl Part {
    pub fn is_within(self, parts: &BTreeSet<Self>) -> bool {
        parts.contains(&self)
            || matches!(self, Self::Cell(origin, ..) if parts.contains(&Self::Objects(origin)))
    }
}

#[derive(Clone, Copy)]
enum Home {
    Register(Reg),
    Cell(ObjectId, u128, Width),
}

/// A value at the head of a loop.
pub struct Variable {
    home: Home,
    kind: Scalar,
    changes: bool,
    /// The objects that it has pointed to. If there are any, its number is its offset.
    objects: Vec<Rc<Object>>,
}

impl Variable {
    pub fn number(&self, value: &Value) -> Term {
        if self.objects.is_empty() {
            return value.bits();
        }
        let targets = self.objects.iter().filter_map(|object| value.target_in(object));
        targets.fold(value.number.like(0), |others, each| each.when.select(&each.offset, &others))
    }

    /// Guesses about a pointer: it stays with its objects or is null, and stays within them.
    pub fn claims(&self, value: &Value) -> Vec<Term> {
        if self.objects.is_empty() {
            return Vec::new();
        }
        let is_own = value
            .points(|each| Term::truth(self.objects.iter().any(|own| own.id == each.object.id)));
        let is_null = value.is_plain.and(&value.number.equals(&value.number.like(0)));
        let is_inside = value.points(|each| each.offset.below(&each.object.size));
        let is_near = value.points(|each| each.offset.at_most(&each.object.size));
        let mut claims = vec![is_own.or(&is_null), is_own.clone()];
        claims.extend([is_inside, is_near].map(|holds| is_own.not().or(&holds)));
        claims
    }
}

impl Unwinder<'_> {
    /// What differs between two states at the head, unless it is more than values.
    pub(super) fn changes(&self, before: &State, after: &State) -> Option<BTreeSet<Part>> {
        let mut changes = BTreeSet::new();
        for difference in before.blocks.diff(&after.blocks) {
            let DiffItem::Update { old: (&id, old), new: (_, new) } = difference else {
                return None;
            };
            (old.alive == new.alive).then_some(())?;
            let origin = self.formula.objects[id].storage;
            match old.contents.differences(&new.contents).filter(|cells| cells.len() <= MOST_CELLS)
            {
                Some(cells) => changes
                    .extend(cells.into_iter().map(|(at, width)| Part::Cell(origin, at, width))),
                None => changes.extend([Part::Objects(origin)]),
            }
        }
        for difference in before.frame.registers.diff(&after.frame.registers) {
            let (DiffItem::Add(&reg, _)
            | DiffItem::Remove(&reg, _)
            | DiffItem::Update { old: (&reg, _), .. }) = difference;
            changes.extend(self.is_live(reg).then_some(Part::Register(reg)));
        }
        (before.observed == after.observed && before.frame.slots == after.frame.slots)
            .then_some(changes)
    }

    /// The registers and cells among the parts, and then the scalars that stay as they are. The
    /// last of the `heads` is the running state.
    pub(super) fn variables(&mut self, parts: &BTreeSet<Part>, heads: &[&State]) -> Vec<Variable> {
        let (program, state) = (self.subject.program, heads[heads.len() - 1]);
        let mut homes = Vec::new();
        for (reg, register) in (0..).map(Reg).zip(&program.function(self.at().function).registers) {
            let changes = parts.contains(&Part::Register(reg));
            homes.extend(self.is_live(reg).then_some((
                Home::Register(reg),
                register.kind,
                changes,
            )));
        }
        for &id in state.blocks.keys() {
            let Object { storage, size, .. } = &*self.formula.objects[id];
            let kind = if let Storage::Global(id) = storage {
                program.globals[id.index()].scalar
            } else {
                None
            };
            let cells = parts.range(
                Part::Cell(*storage, 0, Width(0))..Part::Cell(*storage, u128::MAX, Width(0)),
            );
            let count = homes.len();
            for part in cells {
                let &Part::Cell(_, at, width) = part else { continue };
                homes.push((Home::Cell(id, at, width), kind.unwrap_or(Scalar::Signed), true));
            }
            if let (Some(kind @ (Scalar::Signed | Scalar::Unsigned)), Some(size)) =
                (kind, size.as_u64())
            {
                homes.extend(
                    (homes.len() == count)
                        .then(|| (Home::Cell(id, 0, Width::of_bytes(size)), kind, false)),
                );
            }
        }
        homes.sort_by_key(|&(.., changes)| !changes);
        let variables = homes.into_iter().map(|(home, kind, changes)| {
            let mut variable = Variable { home, kind, changes, objects: Vec::new() };
            let values: Vec<_> = heads.iter().map(|head| self.value_of(head, &variable)).collect();
            variable.objects.extend(
                values.iter().flat_map(|value| &value.targets).map(|each| Rc::clone(&each.object)),
            );
            variable.objects.sort_by_key(|object| object.id);
            variable.objects.dedup_by_key(|object| object.id);
            variable
        });
        variables.collect()
    }

    pub(super) fn value_of(&mut self, state: &State, variable: &Variable) -> Value {
        match variable.home {
            Home::Register(reg) => state
                .frame
                .registers
                .get(&reg)
                .cloned()
                .unwrap_or_else(|| Value::zero(self.width(reg))),
            Home::Cell(id, at, width) => {
                self.formula.bytes.read_at(&state.blocks[&id].contents, at, width)
            }
        }
    }

    /// What the first two heads tell about a variable.
    pub(super) fn quantity(&mut self, variable: &Variable, heads: &[&State]) -> Quantity {
        let [first, second] =
            [0, 1].map(|lap| variable.number(&self.value_of(heads[lap], variable)));
        let kind = match variable.kind {
            Scalar::Float(format) if format.width() != first.width() => Scalar::Unsigned,
            kind => kind,
        };
        Quantity {
            kind,
            step: second.minus(&first).as_constant(),
            first,
            changes: variable.changes,
            is_offset: !variable.objects.is_empty(),
        }
    }

    /// Makes the parts arbitrary. A variable that loses its pointer by that, as another part overlaps
    /// it, is a plain number from then on.
    pub(super) fn forget(
        &mut self,
        state: &mut State,
        parts: &BTreeSet<Part>,
        variables: &mut [Variable],
    ) {
        let (at, real) = (self.at(), state.clone());
        for (&id, block) in &real.blocks {
            if parts.contains(&Part::Objects(self.formula.objects[id].storage)) {
                let contents = self.formula.bytes.arbitrary(at).1;
                state.blocks.insert(id, Block { contents, ..block.clone() });
            }
        }
        let (numbers, pointers): (Vec<_>, Vec<_>) =
            variables.iter_mut().partition(|variable| variable.objects.is_empty());
        for variable in numbers.into_iter().filter(|variable| variable.changes) {
            self.scramble(state, variable);
        }
        let meant = pointers.iter().map(|variable| match variable.changes {
            true => self.scramble(state, variable),
            false => self.value_of(&real, variable),
        });
        for (meant, variable) in Vec::from_iter(meant).into_iter().zip(pointers) {
            if self.value_of(state, variable) != meant {
                variable.objects.clear();
            }
        }
    }

    /// Gives a variable any value, and returns that.
    fn scramble(&mut self, state: &mut State, variable: &Variable) -> Value {
        let (at, width) = (self.at(), self.value_of(state, variable).width());
        let symbols = &mut self.formula.bytes.symbols;
        // The plain number also stands for a pointer to any other object. Nothing can be proved
        // about an access through it.
        let number = symbols.fresh(at, width);
        let value = variable.objects.iter().fold(number.clone().into(), |others, object| {
            let pointer = Value::pointer(object).moved(|_| number.clone());
            Value::select(&symbols.fresh(at, Width::BOOL), &pointer, &others)
        });
        match variable.home {
            Home::Register(reg) => drop(state.frame.registers.insert(reg, value.clone())),
            Home::Cell(id, offset, _) => state.blocks[&id].contents.set(offset, value.clone()),
        }
        value
    }

    pub(super) fn is_live(&self, reg: Reg) -> bool {
        self.top().flow.liveness.is_live(self.at().pc, reg)
    }
}
