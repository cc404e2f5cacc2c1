//! Reduces the contents of an object to what an abstract state keeps of them: its pointers, a
//! bounded number of fields, a few zeros at symbolic offsets, which end strings, and the spans
//! that have been gathered. All that is kept holds at the same time; other bytes become unknown.

use std::collections::BTreeMap;

use super::contents::{Contents, Ground, Layer};
use super::span::Span;
use super::{Graph, ObjectId, Value};
use crate::ir::Width;
use crate::solver::{Store, Term, View};

/// An object with more numbers than this is an array, of which only the two ends are kept.
const MOST_NUMBERS: usize = 48;
const KEPT_AT_EACH_END: usize = 4;
/// With more literals than this, they no longer keep states apart.
const MOST_LITERALS: usize = 12;
/// How many of the oldest and of the newest writes are looked at for zeros.
const LAYERS_AT_EACH_END: usize = 4;

/// Settled contents.
#[derive(Clone, Default)]
pub(super) struct Summary {
    /// Whether the bytes outside the fields are zero. Otherwise they are unknown.
    pub zeroed: bool,
    /// Ascending and disjoint.
    pub fields: Vec<(u64, Value)>,
    pub zeros: Vec<(Term, Width)>,
    pub spans: Vec<Span>,
}

impl Summary {
    /// The value at a place, if that lies within one field or in zeroed space.
    pub fn peek(&self, offset: u64, width: Width) -> Option<Value> {
        let end = offset + width.bytes();
        let next = self.fields.partition_point(|(start, value)| start + value.bytes() <= offset);
        match self.fields.get(next).filter(|field| field.0 < end) {
            None => self.zeroed.then(|| Value::number(Term::constant(width, 0))),
            Some((start, value)) if *start == offset && value.term.width() == width => {
                Some(value.clone())
            }
            Some((start, value)) => {
                let within =
                    *start <= offset && end <= start + value.bytes() && value.target.is_none();
                within.then(|| value.with(value.term.extract(8 * (offset - start) as u32, width)))
            }
        }
    }

    pub fn to_contents(&self, mut rename: impl FnMut(&Value) -> Value) -> Contents {
        let mut contents = Contents::new(if self.zeroed { Ground::Zero } else { Ground::Unknown });
        contents.spans = self.spans.clone();
        self.fields.iter().for_each(|(offset, value)| contents.put(*offset, rename(value)));
        for (offset, width) in &self.zeros {
            let offset = rename(&Value::number(offset.clone())).term;
            contents
                .cover(Layer::Write { offset, value: Value::number(Term::constant(*width, 0)) });
        }
        contents
    }
}

impl Graph {
    pub(super) fn settle(&self, store: &Store, id: ObjectId) -> Summary {
        let object = self.get(id);
        let contents = &object.contents;
        // The fields of a segment are its links, which are no elements of an array.
        let is_flexible = object.header.is_flexible && object.segment.is_none();
        let is_plain = contents.layers.is_empty();
        let mut summary =
            Summary { zeroed: is_plain && contents.ground == Ground::Zero, ..Summary::default() };
        summary.fields = match is_plain {
            true => {
                contents.fields().iter().map(|(&offset, value)| (offset, value.clone())).collect()
            }
            false => self.surviving_fields(store, id),
        };
        summary.spans = object.gathered.clone();
        if is_flexible || !summary.spans.is_empty() {
            // The first few elements of an array of unknown size would only crowd its invariant.
            let count = summary.fields.len();
            let is_element = |offset: u64| offset >= u64::from(object.header.elements_from);
            summary.fields.retain(|(offset, value)| !is_element(*offset) || value.target.is_some());
            summary.zeroed &= summary.fields.len() == count;
        }
        if !summary.zeroed && (is_flexible || !is_plain) {
            let mut zeros = self.known_zeros(store, id);
            zeros.retain(|zero| summary.spans.is_empty() || zero.1 == Width::BYTE);
            zeros.retain(|(offset, width)| {
                offset.as_u64().is_none_or(|offset| summary.peek(offset, *width).is_none())
            });
            let newest = zeros.pop();
            summary.zeros = zeros.into_iter().take(1).chain(newest).collect();
        }
        summary.zeroed &= thin_out(&mut summary.fields, |field| field.1.target.is_none());
        for (_, value) in &mut summary.fields {
            value.term = store.simplify(&value.term);
        }
        let literals = summary.fields.iter().filter(|field| field.1.literal().is_some()).count();
        if literals > MOST_LITERALS || is_flexible {
            summary
                .fields
                .iter_mut()
                .for_each(|field| field.1.computed |= field.1.target.is_none());
        }
        summary
    }

    /// The fields on top, and the present values of those that layers lie over.
    fn surviving_fields(&self, store: &Store, id: ObjectId) -> Vec<(u64, Value)> {
        let contents = &self.get(id).contents;
        let buried = contents.layers.iter().rev().filter_map(|layer| match &**layer {
            Layer::Fields(fields) => Some(fields),
            _ => None,
        });
        let mut places: BTreeMap<u64, &Value> = BTreeMap::new();
        for (&offset, value) in std::iter::once(contents.fields()).chain(buried).flatten() {
            let previous = places.range(..offset + value.bytes()).next_back();
            if previous.is_none_or(|(start, other)| start + other.bytes() <= offset) {
                places.insert(offset, value);
            }
        }
        let mut places: Vec<_> = places.into_iter().collect();
        thin_out(&mut places, |place| place.1.target.is_none());
        let present = places.into_iter().filter_map(|(offset, old)| {
            let value = self.glance(store, id, &self.word(offset), old.term.width())?;
            (value.target.is_some() || value.term.depth() <= 2).then_some((offset, value))
        });
        present.collect()
    }

    /// The value at a place, read without changing the graph.
    fn glance(&self, store: &Store, id: ObjectId, offset: &Term, width: Width) -> Option<Value> {
        let contents = &self.get(id).contents;
        self.clone().read(&mut store.clone(), contents, offset, (width, View::Signed)).ok()
    }

    /// Places within the object that certainly hold a zero, those of older writes first.
    pub(super) fn known_zeros(&self, store: &Store, id: ObjectId) -> Vec<(Term, Width)> {
        let (size, contents) = (&self.get(id).size, &self.get(id).contents);
        let last_byte = |end: Term| (end.minus(&self.word(1)), Width::BYTE);
        let last_zero = |fields: &super::contents::Fields| {
            let (&offset, value) = fields
                .iter()
                .rev()
                .find(|field| field.1.target.is_none() && field.1.term.is_zero())?;
            Some((self.word(offset), value.term.width()))
        };
        let mut places =
            Vec::from_iter((contents.ground == Ground::Zero).then(|| last_byte(size.clone())));
        let count = contents.layers.len();
        for (index, layer) in contents.layers.iter().enumerate() {
            match &**layer {
                _ if index >= LAYERS_AT_EACH_END && index + LAYERS_AT_EACH_END < count => {}
                Layer::Fields(fields) => places.extend(last_zero(fields)),
                Layer::Write { offset, value } => places.push((offset.clone(), value.term.width())),
                Layer::Fill { offset, length, .. } | Layer::Copy { offset, length, .. } => {
                    places.push(last_byte(offset.plus(length)));
                }
            }
        }
        places.extend(last_zero(contents.fields()));
        let mut zeros: Vec<(Term, Width)> = Vec::new();
        for (offset, width) in places {
            let is_zero = |value: Value| {
                value.target.is_none() && store.implies(&value.term.equals(&value.term.like(0)))
            };
            let is_new = || {
                !zeros.iter().any(|zero| zero.1 == width && store.implies(&zero.0.equals(&offset)))
            };
            if store.implies(&offset.below(size))
                && self.glance(store, id, &offset, width).is_some_and(is_zero)
                && is_new()
            {
                zeros.push((store.simplify(&offset), width));
            }
        }
        zeros
    }
}

/// Drops the numbers in the middle if there are too many, and tells whether all are left.
fn thin_out<T>(fields: &mut Vec<T>, is_number: impl Fn(&T) -> bool) -> bool {
    let count = fields.iter().filter(|field| is_number(field)).count();
    let mut seen = 0;
    fields.retain(|field| {
        seen += usize::from(is_number(field));
        count <= MOST_NUMBERS
            || !is_number(field)
            || seen <= KEPT_AT_EACH_END
            || seen + KEPT_AT_EACH_END > count
    });
    count <= MOST_NUMBERS
}
