//! The attributes that have a meaning. The token pass has dropped all others.

use std::rc::Rc;

use lang_c::ast::{Attribute, Expression, Extension};
use lang_c::span::Node;

use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::syntax::{literal, unescape};
use crate::frontend::tree::ExprKind;
use crate::frontend::types::{Kind, Opaque, Target, Type};
use crate::ir::{Float, Position};

/// The priority of a constructor or destructor that states none.
const LAST_PRIORITY: u128 = 65_535;

/// The greatest alignment that gcc accepts.
const MOST_ALIGNED: u128 = 1 << 28;

#[derive(Clone, Default)]
pub struct Attributes {
    /// The most that `aligned` or `_Alignas` asks for.
    pub aligned: Option<u32>,
    /// The most that `_Alignas` asks for.
    pub alignas: Option<u32>,
    pub is_packed: bool,
    pub is_weak: bool,
    pub is_noreturn: bool,
    pub constructor: Option<u128>,
    pub destructor: Option<u128>,
    pub cleanup: Option<Box<Node<Expression>>>,
    pub alias: Option<String>,
    pub link_name: Option<String>,
    mode: Option<String>,
    vector_size: Option<u64>,
}

impl Checker<'_> {
    pub(super) fn add_attributes(
        &mut self,
        attributes: &mut Attributes,
        extensions: &[Node<Extension>],
    ) -> Result<()> {
        for extension in extensions {
            match &extension.node {
                Extension::Attribute(attribute) => self.add_attribute(attributes, attribute)?,
                Extension::AsmLabel(label) => attributes.link_name = Some(self.text_of(label)),
                Extension::AvailabilityAttribute(_) => {}
            }
        }
        Ok(())
    }

    fn add_attribute(&mut self, attributes: &mut Attributes, attribute: &Attribute) -> Result<()> {
        let (argument, at) = (attribute.arguments.first(), self.map.start(attribute.name.span));
        match (attribute.name.node.as_str(), argument) {
            ("aligned" | "alignas", _) => {
                let align = self.number_or(argument, Target::GREATEST_ALIGNMENT.into())?;
                if align != 0 && (!align.is_power_of_two() || align > MOST_ALIGNED) {
                    return invalid(at, "an alignment must be a power of two, at most 2^28");
                }
                let align = (align > 0).then_some(align as u32);
                attributes.aligned = attributes.aligned.max(align);
                if attribute.name.node == "alignas" {
                    attributes.alignas = attributes.alignas.max(align);
                }
            }
            ("packed", _) => attributes.is_packed = true,
            ("weak", _) => attributes.is_weak = true,
            ("noreturn", _) => attributes.is_noreturn = true,
            ("constructor", _) => {
                attributes.constructor = Some(self.number_or(argument, LAST_PRIORITY)?);
            }
            ("destructor", _) => {
                attributes.destructor = Some(self.number_or(argument, LAST_PRIORITY)?);
            }
            ("cleanup", _) => attributes.cleanup = argument.cloned().map(Box::new),
            ("alias" | "weakref", Some(name)) => attributes.alias = Some(self.text_of(name)),
            ("vector_size", _) => {
                attributes.vector_size = Some(self.number_or(argument, 0)? as u64)
            }
            ("mode", Some(Node { node: Expression::Identifier(mode), .. })) => {
                attributes.mode = Some(unescape(mode.node.name.trim_matches('_')));
            }
            ("copy", Some(source)) if !self.is_plain_function(source)? => {
                self.unit.unsupported = Some(("the attribute `copy`", at));
            }
            ("ms_struct" | "scalar_storage_order", _) => {
                self.unit.unsupported = Some(("a structure with a foreign layout", at));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether it names a function with no attribute that matters to a copy, as in Linux.
    fn is_plain_function(&mut self, source: &Node<Expression>) -> Result<bool> {
        let ExprKind::Symbol(id) = self.expression(source)?.kind else { return Ok(false) };
        let symbol = self.unit.symbol(id);
        Ok(symbol.ty.as_function().is_some() && symbol.constructor.or(symbol.destructor).is_none())
    }

    fn number_or(&mut self, argument: Option<&Node<Expression>>, default: u128) -> Result<u128> {
        argument.map_or(Ok(default), |argument| Ok(self.integer_constant(argument)? as u128))
    }

    /// The text of the string literals in a node.
    pub(super) fn text_of<T>(&self, node: &Node<T>) -> String {
        let bytes: Vec<u8> = self.map.literals(node.span).flat_map(literal::bytes).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Applies `mode` and `vector_size` to the type that the specifiers name.
    pub(super) fn resized(
        &self,
        base: Type,
        attributes: &Attributes,
        at: Position,
    ) -> Result<Type> {
        let qualifiers = base.qualifiers;
        let ty = match (attributes.vector_size, attributes.mode.as_deref()) {
            (Some(size), _) => {
                opaque("vectors", size, size.clamp(1, 16).next_power_of_two() as u32)
            }
            (None, Some(mode)) => match self.type_of_mode(mode, base.is_signed()) {
                Some(ty) => ty,
                None => return invalid(at, format!("unknown machine mode `{mode}`")),
            },
            (None, None) => return Ok(base),
        };
        Ok(ty.qualified(qualifiers))
    }

    fn type_of_mode(&self, mode: &str, signed: bool) -> Option<Type> {
        let format = |letter| match letter {
            b'S' => Some(Type::float(Float::Single)),
            b'D' => Some(Type::float(Float::Double)),
            b'X' => Some(Type::float(Float::Extended)),
            b'T' => Some(Type::float(Float::Quad)),
            _ => None,
        };
        let bytes = match mode.as_bytes() {
            b"QI" | b"byte" => 1,
            b"HI" => 2,
            b"SI" => 4,
            b"DI" => 8,
            b"TI" => 16,
            b"word" | b"pointer" | b"unwind_word" => self.target.pointer_width().bytes(),
            &[letter, b'F'] => return format(letter),
            &[letter, b'C'] => return Some(self.complex(&format(letter)?)),
            _ => return None,
        };
        self.target.int_of_bytes(bytes, signed)
    }

    pub(super) fn complex(&self, part: &Type) -> Type {
        opaque("complex numbers", 2 * self.target.size(part).unwrap_or(0), self.target.align(part))
    }
}

pub fn opaque(family: &'static str, size: u64, align: u32) -> Type {
    Kind::Opaque(Rc::new(Opaque { family, size, align })).into()
}
