//! Structures, unions and enumerations.

use std::cell::RefCell;
use std::rc::Rc;

use lang_c::ast::{
    EnumType, Expression, Identifier, SpecifierQualifier, StructDeclaration, StructDeclarator,
    StructField, StructKind, StructType, TypeSpecifier,
};
use lang_c::span::Node;

use super::attributes::Attributes;
use super::names::Binding;
use super::specifiers::Specifiers;
use super::{Checker, invalid, quoted};
use crate::frontend::error::{Invalid, Result};
use crate::frontend::syntax::unescape;
use crate::frontend::types::{Kind, Layout, Length, Member, Packing, Rank, Record, Type};
use crate::ir::Position;

/// The type of an enumeration that is used before its definition.
const GUESSED_ENUMERATION: Type = Type::int(Rank::Int, false);

impl Checker<'_> {
    pub(super) fn record(
        &mut self,
        node: &Node<StructType>,
        attributes: &Attributes,
        stands_alone: bool,
    ) -> Result<Type> {
        let StructType { kind, identifier, declarations } = &node.node;
        let at = self.map.start(node.span);
        let is_union = kind.node == StructKind::Union;
        let declares = stands_alone || declarations.is_some();
        let record = self.tagged_record(identifier.as_ref(), is_union, declares)?;
        let ty = || Type::from(Kind::Record(Rc::clone(&record)));
        let Some(declarations) = declarations else { return Ok(ty()) };
        let members = self.members(declarations, is_union)?;
        let (is_packed, aligned) = (attributes.is_packed, attributes.aligned);
        let packing = Packing { is_packed, aligned, bound: self.map.packing(node.span) };
        let layout = Layout::new(self.target, members, is_union, packing)
            .map_err(|name| Invalid::new(at, format!("duplicate member {}", quoted(&name))))?;
        if record.layout.replace(Some(Rc::new(layout))).is_some() {
            return invalid(at, format!("redefinition of `{}`", ty()));
        }
        self.within_limits(ty(), at)
    }

    /// The record that a tag names. One that `declares` it hides those of outer scopes.
    fn tagged_record(
        &mut self,
        tag: Option<&Node<Identifier>>,
        is_union: bool,
        declares: bool,
    ) -> Result<Rc<Record>> {
        if let Some(tag) = tag {
            let (tags, name) = (&self.names.tags, &tag.node.name);
            if let Some(known) = if declares { tags.get_here(name) } else { tags.get(name) } {
                let record = known.as_record().filter(|record| record.is_union == is_union);
                return record.cloned().ok_or_else(|| self.wrong_tag(tag));
            }
        }
        let name = tag.map(|tag| unescape(&tag.node.name));
        let record = Rc::new(Record { tag: name, is_union, layout: RefCell::new(None) });
        self.unit.records.push(Rc::clone(&record));
        if let Some(tag) = tag {
            self.names.tags.declare(&tag.node.name, Kind::Record(Rc::clone(&record)).into());
        }
        Ok(record)
    }

    fn wrong_tag(&self, tag: &Node<Identifier>) -> Invalid {
        let message = format!("{} is the tag of another kind of type", quoted(&tag.node.name));
        Invalid::new(self.map.start(tag.span), message)
    }

    fn members(
        &mut self,
        nodes: &[Node<StructDeclaration>],
        is_union: bool,
    ) -> Result<Vec<Member>> {
        let mut members: Vec<Member> = Vec::new();
        for node in nodes {
            let field = match &node.node {
                StructDeclaration::Field(field) => &field.node,
                StructDeclaration::StaticAssert(assertion) => {
                    self.static_assertion(assertion)?;
                    continue;
                }
            };
            let specifiers = self.specifiers(&field.specifiers, false)?;
            if !is_union && members.last().is_some_and(|last| last.ty.is_unsized_array()) {
                return invalid(specifiers.start, "a flexible array member must be the last");
            }
            for declarator in &field.declarators {
                members.push(self.member(&specifiers, &declarator.node)?);
            }
            if is_anonymous_member(field) {
                // gcc ignores its attributes.
                let (ty, aligned) = (specifiers.ty, specifiers.attributes.alignas);
                members.push(Member { name: None, ty, bit_width: None, is_packed: false, aligned });
            }
        }
        Ok(members)
    }

    fn member(&mut self, specifiers: &Specifiers, node: &StructDeclarator) -> Result<Member> {
        let declared = self.declarator(specifiers, node.declarator.as_ref())?;
        let (at, mut ty) = (declared.extent.start, declared.ty);
        if ty.is_variably_modified() {
            self.unit.unsupported = Some(("a variable-length array in a structure", at));
        }
        if ty.is_variable() {
            ty = Type::CHAR.array(Length::Fixed(0));
        } else if !ty.is_unsized_array() {
            self.require_complete(&ty, at)?;
        }
        let name = declared.name.map(str::to_owned);
        let bit_width =
            node.bit_width.as_ref().map(|width| self.bit_width(width, &ty, name.is_some()));
        let Attributes { is_packed, aligned, .. } = declared.attributes;
        Ok(Member { name, ty, bit_width: bit_width.transpose()?, is_packed, aligned })
    }

    fn bit_width(&mut self, node: &Node<Expression>, ty: &Type, is_named: bool) -> Result<u32> {
        let (at, width) = (self.map.start(node.span), self.integer_constant(node)?);
        let widest = if ty.is_bool() { 1 } else { self.target.width(ty).bits() };
        if !ty.is_integer() {
            invalid(at, format!("a bit-field cannot have the type `{ty}`"))
        } else if !(i128::from(is_named)..=i128::from(widest)).contains(&width) {
            invalid(at, format!("a bit-field of type `{ty}` cannot have the width {width}"))
        } else {
            Ok(width as u32)
        }
    }

    pub(super) fn enumeration(
        &mut self,
        node: &Node<EnumType>,
        attributes: &Attributes,
        stands_alone: bool,
    ) -> Result<Type> {
        let EnumType { identifier, enumerators } = &node.node;
        if let (Some(tag), []) = (identifier, &enumerators[..]) {
            return match self.names.tags.get(&tag.node.name) {
                Some(ty) if ty.is_integer() => Ok(ty.clone()),
                Some(_) => Err(self.wrong_tag(tag)),
                None => {
                    self.names.guessed_tags.extend((!stands_alone).then(|| tag.node.name.clone()));
                    Ok(GUESSED_ENUMERATION)
                }
            };
        }
        let at = self.map.start(node.span);
        let mut values = Vec::<i128>::new();
        let (mut value, mut ty) = (0, Type::INT);
        for enumerator in enumerators {
            if let Some(expression) = &enumerator.node.expression {
                (value, ty) = self.typed_constant(expression)?;
            }
            let (name, binding) = (&enumerator.node.identifier, self.enumerator(value, ty.clone()));
            self.bind(&name.node.name, binding, self.map.start(name.span))?;
            values.push(value);
            value = value.wrapping_add(1);
        }
        let (least, greatest) = values.iter().fold((0, 0), |(a, b), &n| (n.min(a), n.max(b)));
        let ty =
            self.smallest_int(least, greatest, if attributes.is_packed { 1 } else { 4 }, at)?;
        let mut ty = self.resized(ty, attributes, at)?;
        if let Kind::Int(int) = &mut ty.kind {
            self.names.enumerations += 1;
            int.enumeration = Some(self.names.enumerations);
        }
        // Those that no `int` holds now take the type of the enumeration.
        for (enumerator, value) in enumerators.iter().zip(values) {
            if i32::try_from(value).is_err() {
                let binding = self.enumerator(value, ty.clone());
                self.names.ordinary.declare(&enumerator.node.identifier.node.name, binding);
            }
        }
        if let Some(tag) = identifier {
            if self.names.tags.get_here(&tag.node.name).is_some() {
                return invalid(at, format!("redefinition of the tag {}", quoted(&tag.node.name)));
            }
            if self.names.guessed_tags.contains(&tag.node.name) && !ty.matches(&GUESSED_ENUMERATION)
            {
                self.unit.unsupported =
                    Some(("a signed or resized enumeration used before its definition", at));
            }
            self.names.tags.declare(&tag.node.name, ty.clone());
        }
        Ok(ty)
    }

    fn enumerator(&self, value: i128, wide: Type) -> Binding {
        let ty = if i32::try_from(value).is_ok() { Type::INT } else { wide };
        Binding::Enumerator(value as u128 & self.target.width(&ty).mask(), ty)
    }

    /// The smallest type that holds a range of values, unsigned if it can be.
    fn smallest_int(
        &self,
        least: i128,
        greatest: i128,
        min_bytes: u64,
        at: Position,
    ) -> Result<Type> {
        let signed = least < 0;
        let holds = |bytes: &u64| {
            let end = 1_i128 << (8 * bytes - u64::from(signed));
            *bytes >= min_bytes && -end <= least && greatest < end
        };
        let ty =
            [1, 2, 4, 8].into_iter().find(holds).and_then(|n| self.target.int_of_bytes(n, signed));
        ty.ok_or_else(|| Invalid::new(at, "no integer type holds the values of this enumeration"))
    }
}

fn is_anonymous_member(field: &StructField) -> bool {
    let is_untagged_record = |specifier: &Node<SpecifierQualifier>| {
        matches!(&specifier.node, SpecifierQualifier::TypeSpecifier(ty)
            if matches!(&ty.node, TypeSpecifier::Struct(record) if record.node.identifier.is_none()))
    };
    field.declarators.is_empty() && field.specifiers.iter().any(is_untagged_record)
}
