//! Initialisers: braces, given or left out, and designators become a flat list of values.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use lang_c::ast::{Designator, Expression, Initializer, InitializerListItem};
use lang_c::span::Node;
use rustc_hash::FxHashMap;

use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::limits;
use crate::frontend::syntax::StandIn;
use crate::frontend::tree::{Data, Definition, Expr, ExprKind, Initial, Initialiser};
use crate::frontend::types::{Bits, Kind, Length, Record, Type};
use crate::ir::Position;

#[derive(Clone, Copy)]
pub enum Source<'n> {
    Expression(&'n Node<Expression>),
    List(&'n [Node<InitializerListItem>]),
}

impl<'n> From<&'n Initializer> for Source<'n> {
    fn from(initializer: &'n Initializer) -> Self {
        match initializer {
            Initializer::Expression(expression) => Self::Expression(expression),
            Initializer::List(items) => Self::List(items),
        }
    }
}

/// A part of the object that is being initialised.
#[derive(Clone)]
struct Part {
    ty: Type,
    offset: u64,
    bits: Option<Bits>,
}

/// The aggregates that enclose the next part within one pair of braces, each with the index of
/// that part in it.
type Cursor = Vec<(Part, u64)>;

/// The values so far. A later one replaces all that it overlaps.
struct Values {
    /// By their first bit, with the bit after their last.
    by_start: BTreeMap<u64, (u64, Initial)>,
    /// For each union, by its offset and type, the member that has its values.
    members: FxHashMap<(u64, *const Record), u64>,
    /// The byte after the last part that was named, even if only by empty braces.
    end: u64,
    /// How many parts have been named.
    count: u64,
    /// How many values were neither constants nor variables.
    computed: usize,
    at: Position,
}

impl Values {
    fn make_room(&self, more: u64) -> Result<()> {
        let limit = limits::INITIALISER_VALUES;
        if self.count.saturating_add(more) > limit {
            return invalid(
                self.at,
                format!("the initialiser has more values than the limit of {limit}"),
            );
        }
        Ok(())
    }

    fn clear(&mut self, bits: &Range<u64>) {
        while let Some((&start, &(end, _))) = self.by_start.range(..bits.end).next_back() {
            if end <= bits.start {
                break;
            }
            self.by_start.remove(&start);
        }
    }
}

impl Checker<'_> {
    pub(super) fn initialise_automatic(
        &mut self,
        ty: &Type,
        source: Source,
        at: Position,
    ) -> Result<(Type, Initialiser)> {
        let (ty, initial, size) = self.initialiser(ty, source, at)?;
        if Some(size) != self.target.size(&ty) {
            return invalid(at, "only a static object can initialise a flexible array member");
        }
        Ok((ty, initial))
    }

    /// The type, completed if it is an array of unknown length; the values; the object's size.
    pub(super) fn initialiser(
        &mut self,
        ty: &Type,
        source: Source,
        at: Position,
    ) -> Result<(Type, Initialiser, u64)> {
        if !ty.is_unsized_array() {
            self.require_complete(ty, at)?;
        }
        let (by_start, members) = Default::default();
        let mut values = Values { by_start, members, end: 0, count: 0, computed: 0, at };
        let whole = Part { ty: ty.clone(), offset: 0, bits: None };
        match source {
            Source::List(items) => self.braced(whole, items, &mut values)?,
            Source::Expression(node) => {
                let value = self.expression(node)?;
                self.put(&whole, value, &mut values)?;
            }
        }
        let ty = match ty.as_array().filter(|_| ty.is_unsized_array()) {
            Some(array) => {
                let length =
                    values.end.div_ceil(self.target.size(&array.element).unwrap_or(1).max(1));
                self.within_limits(array.element.clone().array(Length::Fixed(length)), at)?
            }
            None => ty.clone(),
        };
        let size = self.target.size(&ty).unwrap_or(0).max(values.end);
        Ok((ty, values.by_start.into_values().map(|(_, initial)| initial).collect(), size))
    }

    /// Clears a part for its new value, and returns its bits.
    fn claim(&self, part: &Part, values: &mut Values) -> Result<Range<u64>> {
        let size = self.target.size(&part.ty).unwrap_or(0);
        values.make_room(1)?;
        values.count += 1;
        if part.offset.saturating_add(size) > self.target.largest_object() {
            return invalid(values.at, "the object is too large for the address space");
        }
        let start = 8 * part.offset + part.bits.map_or(0, |bits| bits.shift.into());
        let bits = start..start + part.bits.map_or(8 * size, |bits| bits.width.into());
        values.end = values.end.max(bits.end.div_ceil(8));
        values.clear(&bits);
        Ok(bits)
    }

    fn put(&mut self, part: &Part, value: Expr, values: &mut Values) -> Result<()> {
        let bits = self.claim(part, values)?;
        if let Some((data, element)) = self.string_for(&part.ty, &value) {
            let end = self.target.size(&part.ty).unwrap_or(data.size);
            values.end = values.end.max(part.offset + end);
            for (at, unit) in data.values.iter().take_while(|(at, _)| *at < end) {
                let (offset, kind) =
                    (part.offset + at, ExprKind::Const(unit.as_const().unwrap_or(0)));
                let initial = Initial {
                    offset,
                    bits: None,
                    value: Expr::new(kind, element.clone(), value.extent),
                };
                values
                    .by_start
                    .insert(8 * offset, (8 * offset + u64::from(unit.width().bits()), initial));
            }
            return Ok(());
        }
        let is_variable = matches!(value.kind, ExprKind::Local(_) | ExprKind::Symbol(_));
        let value = self.value_of(value);
        let is_plain = self.is_static || is_variable || self.constant(&value).is_some();
        values.computed += usize::from(!is_plain);
        let initial = Initial {
            offset: part.offset,
            bits: part.bits,
            value: self.assignable(value, &part.ty)?,
        };
        values.by_start.insert(bits.start, (bits.end, initial));
        Ok(())
    }

    /// The characters of a string literal and their type, if it can initialise this type.
    fn string_for(&self, ty: &Type, value: &Expr) -> Option<(&Data, Type)> {
        let ExprKind::Symbol(id) = value.kind else { return None };
        let (symbol, element) = (self.unit.symbol(id), &ty.as_array()?.element);
        let Definition::Data(data) = &symbol.definition else { return None };
        let fits = self.target.size(element) == self.target.size(&symbol.ty.as_array()?.element);
        (symbol.is_string && element.is_integer() && fits)
            .then(|| (data, element.clone().unqualified()))
    }

    fn braced(
        &mut self,
        part: Part,
        items: &[Node<InitializerListItem>],
        values: &mut Values,
    ) -> Result<()> {
        self.claim(&part, values)?;
        let is_omitted = |item: &Node<_>| self.map.stand_in(item.span) == Some(StandIn::Omitted);
        let Some(first) = items.first().filter(|item| !is_omitted(item)) else { return Ok(()) };
        let is_aggregate = matches!(part.ty.kind, Kind::Array(_) | Kind::Record(_));
        match Source::from(&first.node.initializer.node) {
            _ if let Some(opaque) = part.ty.as_opaque() => {
                let value =
                    Expr::unsupported(opaque.family, part.ty.clone(), self.extent(first.span));
                return self.put(&part, value, values);
            }
            Source::List(inner) if !is_aggregate => return self.braced(part, inner, values),
            Source::Expression(node)
                if !is_aggregate || matches!(node.node, Expression::StringLiteral(_)) =>
            {
                let value = self.expression(node)?;
                if !is_aggregate || self.string_for(&part.ty, &value).is_some() {
                    return self.put(&part, value, values);
                }
            }
            _ => {}
        }
        let mut cursor = vec![(part, 0)];
        for item in items {
            if !item.node.designation.is_empty() {
                cursor.truncate(1);
            }
            let source = Source::from(&item.node.initializer.node);
            self.designated(&mut cursor, &item.node.designation, source, values)?;
        }
        Ok(())
    }

    /// Follows designators from the innermost aggregate of the cursor, and initialises that part.
    fn designated(
        &mut self,
        cursor: &mut Cursor,
        designators: &[Node<Designator>],
        source: Source,
        values: &mut Values,
    ) -> Result<()> {
        let Some((designator, rest)) = designators.split_first() else {
            return self.initialise_next(cursor, source, values);
        };
        let at = self.map.start(designator.span);
        let (first, last) = match &designator.node {
            Designator::Member(name) => [self.member_index(cursor, &name.node.name, at)?; 2].into(),
            Designator::Index(index) => [self.element_index(cursor, index)?; 2].into(),
            Designator::Range(range) => (
                self.element_index(cursor, &range.node.from)?,
                self.element_index(cursor, &range.node.to)?,
            ),
        };
        values.make_room(last.saturating_sub(first))?;
        let (depth, computed) = (cursor.len(), values.computed);
        for index in first..=last {
            // A range repeats its initialiser, which gcc evaluates only once.
            if values.computed > computed {
                self.unit.unsupported = Some(("a range of elements with a computed value", at));
                break;
            }
            cursor.truncate(depth);
            cursor[depth - 1].1 = index;
            if !rest.is_empty() {
                cursor.extend(self.part_at(&cursor[depth - 1]).map(|part| (part, 0)));
            }
            self.designated(cursor, rest, source, values)?;
        }
        Ok(())
    }

    /// The index of a member, after moving the cursor into the anonymous members that hold it.
    fn member_index(&self, cursor: &mut Cursor, name: &str, at: Position) -> Result<u64> {
        loop {
            let depth = cursor.len() - 1;
            let ty = &cursor[depth].0.ty;
            let layout = ty.as_record().and_then(|record| record.layout());
            let Some((index, layout)) =
                layout.and_then(|layout| Some((layout.index_of(name)?, layout)))
            else {
                return invalid(at, format!("`{ty}` has no member {}", quoted(name)));
            };
            if layout.fields[index].name.is_some() {
                return Ok(index as u64);
            }
            cursor[depth].1 = index as u64;
            cursor.extend(self.part_at(&cursor[depth]).map(|part| (part, 0)));
        }
    }

    fn element_index(&mut self, cursor: &Cursor, node: &Node<Expression>) -> Result<u64> {
        let (number, ty) = (self.integer_constant(node)?, &cursor[cursor.len() - 1].0.ty);
        match (u64::try_from(number), ty.as_array().map(|array| array.length)) {
            (Ok(index), Some(Length::Fixed(length))) if index < length => Ok(index),
            (Ok(index), Some(Length::Unknown)) if index < self.target.largest_object() => Ok(index),
            _ => invalid(self.map.start(node.span), format!("`{ty}` has no element {number}")),
        }
    }

    fn part_at(&self, (whole, index): &(Part, u64)) -> Option<Part> {
        let (ty, offset, bits) = match &whole.ty.kind {
            Kind::Array(array) if !matches!(array.length, Length::Fixed(length) if *index >= length) => {
                (
                    array.element.clone(),
                    index.saturating_mul(self.target.size(&array.element)?),
                    None,
                )
            }
            Kind::Record(record) => {
                let layout = record.layout()?;
                let field = layout.fields.get(usize::try_from(*index).ok()?)?;
                (field.ty.clone(), field.offset, field.bits)
            }
            _ => return None,
        };
        Some(Part { ty, offset: whole.offset.saturating_add(offset), bits })
    }

    /// The next part, once the cursor has left the aggregates that are full.
    fn next_part(&self, cursor: &mut Cursor) -> Option<Part> {
        loop {
            match self.part_at(cursor.last()?) {
                None if cursor.len() > 1 => drop(cursor.pop()),
                part => return part,
            }
            advance(cursor);
        }
    }

    /// Like gcc, it ignores values for which there is no part left.
    fn initialise_next(
        &mut self,
        cursor: &mut Cursor,
        source: Source,
        values: &mut Values,
    ) -> Result<()> {
        let Some(mut part) = self.next_part(cursor) else { return Ok(()) };
        match source {
            Source::List(items) => {
                self.choose_members(cursor, values)?;
                self.braced(part, items, values)?;
            }
            Source::Expression(node) => {
                let value = self.expression(node)?;
                while !self.is_initialised_whole(&part.ty, &value) {
                    let inner = (part, 0);
                    let Some(first) = self.part_at(&inner) else {
                        advance(cursor);
                        return Ok(());
                    };
                    cursor.push(inner);
                    part = first;
                }
                self.choose_members(cursor, values)?;
                self.put(&part, value, values)?;
            }
        }
        advance(cursor);
        Ok(())
    }

    /// Clears each union around the next part that so far has values for another member.
    fn choose_members(&self, cursor: &Cursor, values: &mut Values) -> Result<()> {
        for &(ref whole, index) in cursor {
            if let Some(union) = whole.ty.as_record().filter(|record| record.is_union)
                && let Some(earlier) =
                    values.members.insert((whole.offset, Rc::as_ptr(union)), index)
                && earlier != index
            {
                self.claim(whole, values)?;
            }
        }
        Ok(())
    }

    fn is_initialised_whole(&self, ty: &Type, value: &Expr) -> bool {
        match &ty.kind {
            Kind::Array(_) => self.string_for(ty, value).is_some(),
            Kind::Record(_) => ty.matches(&value.ty),
            _ => true,
        }
    }
}

/// Moves on to the next part of the innermost aggregate. A union has only one.
fn advance(cursor: &mut Cursor) {
    if let Some((whole, index)) = cursor.last_mut() {
        let is_union = whole.ty.as_record().is_some_and(|record| record.is_union);
        *index = if is_union { u64::MAX } else { *index + 1 };
    }
}
