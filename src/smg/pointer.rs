//! Operators on values that may be pointers, and the passage between pointers and numbers.
//!
//! Most operations need only the offsets. For the others an object's address becomes a symbol,
//! about which nothing is assumed but what holds of every address space.

use super::graph::Choice;
use super::{Graph, Hitch, Object, ObjectId, Storage, Value, assume};
use crate::ir::BinaryOp;
use crate::solver::{Reasoning, Store, Term, View};

/// No object lies this close to either end of the address space.
pub(super) const MARGIN: u64 = 4096;
/// Objects up to this size are known to be disjoint; larger ones might not all fit.
const MODEST_SIZE: u64 = 1 << 20;
/// How many other addresses a new one is kept apart from. Leaving some out only adds solutions.
const MOST_NEIGHBOURS: usize = 32;

impl Graph {
    pub fn binary(
        &mut self,
        store: &mut Store,
        op: BinaryOp,
        a: &Value,
        b: &Value,
    ) -> Result<Value, Hitch> {
        use BinaryOp::{Add, And, Or, Sub, Xor};
        let on_terms = || Term::binary(op, &a.term, &b.term);
        let varies = |number: &Value| number.computed || number.term.as_constant().is_none();
        let moved = |pointer: &Value, by: &Value| Value {
            computed: pointer.computed || varies(by),
            ..pointer.with(on_terms())
        };
        let shortcut = match (op, a.target, b.target) {
            (_, None, None) => {
                let keeps_few = op.is_predicate() || matches!(op, And | Or | Xor);
                let computed = !op.is_predicate() && (a.computed || b.computed || !keeps_few);
                Some(Value { computed, ..Value::number(on_terms()) })
            }
            (Add | Sub, Some(_), None) if !self.holds_address(&b.term) => Some(moved(a, b)),
            (Add, None, Some(_)) if !self.holds_address(&a.term) => Some(moved(b, a)),
            (Sub, Some(left), Some(right)) if left == right => Some(Value::computed(on_terms())),
            (And | Or | Xor, Some(_), None) => self.on_low_bits(op, a, b),
            _ if op.is_predicate() => self.compare(store, op, a, b).map(Value::number),
            _ => None,
        };
        match shortcut {
            Some(value) => Ok(value),
            None => {
                let result = Term::binary(op, &self.number(store, a)?, &self.number(store, b)?);
                Ok(self.resolve(Value::computed(result)))
            }
        }
    }

    /// Sets, clears or reads the bits of a pointer that alignment leaves to its offset.
    fn on_low_bits(&self, op: BinaryOp, pointer: &Value, mask: &Value) -> Option<Value> {
        let align = u128::from(self.get(pointer.target?.object).header.align);
        let (bits, offset) =
            (mask.term.as_constant()?, Term::binary(op, &pointer.term, &mask.term));
        match op {
            BinaryOp::And if bits < align => Some(Value::number(offset)),
            BinaryOp::And => {
                (mask.term.width().mask() - bits < align).then(|| pointer.with(offset))
            }
            _ => (bits < align).then(|| pointer.with(offset)),
        }
    }

    /// A comparison with a pointer, if it does not depend on where objects lie.
    fn compare(&self, store: &Store, op: BinaryOp, a: &Value, b: &Value) -> Option<Term> {
        match (op, a.target, b.target) {
            (BinaryOp::Eq, left, right) if left == right => Some(a.term.equals(&b.term)),
            (BinaryOp::Eq, Some(left), Some(right)) => {
                let [x, y] = [left, right].map(|target| self.get(target.object));
                let storage = [x, y].map(|object| object.header.storage);
                let reused =
                    storage[0] == storage[1] && (self.is_reusable(x) || self.is_reusable(y));
                // A compiler may let equal literals share their bytes.
                let merged = storage == [Storage::ReadOnly; 2];
                let inside = |pointer: &Value, object: &Object| {
                    // An empty array takes no room, but an empty block has an address of its own.
                    let takes_room =
                        matches!(object.header.storage, Storage::Heap | Storage::Function);
                    takes_room && pointer.term.is_zero()
                        || store.implies(&pointer.term.below(&object.size))
                };
                let distinct = !reused && !merged && inside(a, x) && inside(b, y);
                distinct.then(|| Term::truth(false))
            }
            (BinaryOp::Eq, None, _) => self.compare(store, op, b, a),
            (BinaryOp::Eq, Some(target), None) => {
                let size = &self.get(target.object).size;
                let distance = b.term.width().signed(b.term.as_constant()?).unsigned_abs();
                let offset = a.term.as_constant().map(|bits| a.term.width().signed(bits));
                let near = offset
                    .is_some_and(|offset| distance + offset.unsigned_abs() < u128::from(MARGIN));
                let inside =
                    || distance < u128::from(MARGIN) && store.implies(&a.term.at_most(size));
                (near || inside()).then(|| Term::truth(false))
            }
            (BinaryOp::ULt | BinaryOp::ULe, Some(left), Some(right)) if left == right => {
                let size = &self.get(left.object).size;
                let both = |holds: &dyn Fn(&Term) -> Term| {
                    [a, b].iter().all(|p| store.implies(&holds(&p.term)))
                };
                if both(&|offset| offset.at_most(size)) {
                    return Some(Term::binary(op, &a.term, &b.term));
                }
                let (margin, half) = (size.like(MARGIN), size.like(1 << (size.width().bits() - 1)));
                let reach = size.plus(&margin).plus(&margin);
                let near = store.implies(&size.below(&half))
                    && both(&|offset| offset.plus(&margin).below(&reach));
                near.then(|| Term::binary(op, &a.term.plus(&margin), &b.term.plus(&margin)))
            }
            _ => None,
        }
    }

    /// The bits of a value: for a pointer, its object's address plus its offset.
    pub fn number(&mut self, store: &mut Store, value: &Value) -> Result<Term, Hitch> {
        let Some(target) = value.target else { return Ok(value.term.clone()) };
        let object = self.get(target.object);
        match &object.base {
            _ if object.segment.is_some() => Err(Hitch::Materialise(target)),
            Some(base) => Ok(base.plus(&value.term)),
            None => Ok(self.expose(store, target.object)?.plus(&value.term)),
        }
    }

    fn expose(&mut self, store: &mut Store, id: ObjectId) -> Result<Term, Hitch> {
        let object = self.get(id).clone();
        let base = Term::symbol(self.statics.pointer, View::Unsigned);
        let modest = |size: &Term| size.at_most(&size.like(MODEST_SIZE));
        let top = base.like(MARGIN.wrapping_neg());
        assume(store, &base.like(MARGIN).at_most(&base))?;
        assume(store, &base.at_most(&top))?;
        assume(store, &modest(&object.size).not().or(&base.below(&top.minus(&object.size))))?;
        if store.reasoning() == Reasoning::Exact {
            let low_bits = base.like(u64::from(object.header.align.max(1)) - 1);
            assume(store, &base.and(&low_bits).equals(&base.like(0)))?;
            for (other_base, &other) in self.exposed.iter().rev().take(MOST_NEIGHBOURS) {
                let other = self.get(other);
                let merged =
                    [&object, other].map(|each| each.header.storage) == [Storage::ReadOnly; 2];
                if !merged && !self.is_reusable(&object) && !self.is_reusable(other) {
                    let before = base.plus(&object.size).at_most(other_base);
                    let after = other_base.plus(&other.size).at_most(&base);
                    let fit = modest(&object.size).and(&modest(&other.size));
                    assume(store, &fit.not().or(&before.or(&after)))?;
                }
            }
        }
        if let Some(origin) = object.origin {
            self.choices.push(Choice::Address { origin, address: base.clone() });
        }
        self.exposed.insert(base.clone(), id);
        self.past.has_exposed = true;
        self.get_mut(id).base = Some(base.clone());
        Ok(base)
    }

    /// Whether any address has been a number on this path, even if it is forgotten which.
    pub fn has_exposed_addresses(&self) -> bool {
        self.past.has_exposed
    }

    fn holds_address(&self, term: &Term) -> bool {
        !self.exposed.is_empty()
            && term.symbols().iter().any(|symbol| self.exposed.contains_key(symbol))
    }

    /// A number that is one object's address plus an offset, as a pointer. Any other value as it is.
    pub fn resolve(&self, value: Value) -> Value {
        if value.target.is_some() || self.exposed.is_empty() {
            return value;
        }
        let pointer = value.term.summands().0.into_iter().find_map(|(base, factor)| {
            let (&id, offset) = (self.exposed.get(&base)?, value.term.minus(&base));
            (factor == 1 && !self.holds_address(&offset)).then(|| Value::pointer(id, offset))
        });
        pointer.unwrap_or(value)
    }
}
