//! The specifiers at the start of a declaration, a member or a type name.

use lang_c::ast::{
    DeclarationSpecifier, Expression, Extension, FunctionSpecifier, SpecifierQualifier,
    StorageClassSpecifier, TS18661FloatFormat, TS18661FloatType, TypeOf, TypeQualifier,
    TypeSpecifier,
};
use lang_c::span::Node;

use super::attributes::{Attributes, opaque};
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::syntax::StandIn;
use crate::frontend::types::{Family, Kind, Qualifiers, Rank, Type};
use crate::ir::{Float, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Unstated,
    Automatic,
    Static,
    Extern,
    Typedef,
}

pub struct Specifiers {
    pub ty: Type,
    pub storage: Storage,
    pub is_inline: bool,
    pub is_thread_local: bool,
    /// `__auto_type`: `ty` has only the qualifiers.
    pub is_inferred: bool,
    pub attributes: Attributes,
    pub start: Position,
}

/// A specifier of either of lang-c's two kinds.
#[derive(Clone, Copy)]
pub enum Specifier<'a> {
    Type(&'a Node<TypeSpecifier>),
    Qualifier(&'a TypeQualifier),
    Attributes(&'a [Node<Extension>]),
    Storage(&'a StorageClassSpecifier),
    Function(&'a FunctionSpecifier),
}

impl<'a> From<&'a DeclarationSpecifier> for Specifier<'a> {
    fn from(specifier: &'a DeclarationSpecifier) -> Self {
        match specifier {
            DeclarationSpecifier::StorageClass(storage) => Self::Storage(&storage.node),
            DeclarationSpecifier::TypeSpecifier(ty) => Self::Type(ty),
            DeclarationSpecifier::TypeQualifier(qualifier) => Self::Qualifier(&qualifier.node),
            DeclarationSpecifier::Function(function) => Self::Function(&function.node),
            DeclarationSpecifier::Extension(attributes) => Self::Attributes(attributes),
            // The token pass has made an attribute of it.
            DeclarationSpecifier::Alignment(_) => Self::Attributes(&[]),
        }
    }
}

impl<'a> From<&'a SpecifierQualifier> for Specifier<'a> {
    fn from(specifier: &'a SpecifierQualifier) -> Self {
        match specifier {
            SpecifierQualifier::TypeSpecifier(ty) => Self::Type(ty),
            SpecifierQualifier::TypeQualifier(qualifier) => Self::Qualifier(&qualifier.node),
            SpecifierQualifier::Extension(attributes) => Self::Attributes(attributes),
        }
    }
}

/// The keywords that together name an arithmetic type.
#[derive(Default)]
struct Keywords {
    bases: u8,
    base: Option<Type>,
    shorts: u8,
    longs: u8,
    signs: u8,
    is_unsigned: bool,
    is_complex: bool,
}

pub fn qualifier(qualifier: &TypeQualifier) -> Qualifiers {
    Qualifiers {
        constant: *qualifier == TypeQualifier::Const,
        volatile: *qualifier == TypeQualifier::Volatile,
        atomic: *qualifier == TypeQualifier::Atomic,
    }
}

impl Checker<'_> {
    /// `stands_alone` says that no declarator follows, as in `struct s;`.
    pub(super) fn specifiers<'n, T>(
        &mut self,
        nodes: &'n [Node<T>],
        stands_alone: bool,
    ) -> Result<Specifiers>
    where
        Specifier<'n>: From<&'n T>,
    {
        let mut result = Specifiers {
            ty: Type::VOID,
            storage: Storage::Unstated,
            is_inline: false,
            is_thread_local: false,
            is_inferred: false,
            attributes: Attributes::default(),
            start: self.map.start(nodes[0].span),
        };
        let (mut keywords, mut qualifiers) = (Keywords::default(), Qualifiers::default());
        let mut specifiers = nodes.iter().map(|node| Specifier::from(&node.node)).peekable();
        while let Some(specifier) = specifiers.next() {
            match specifier {
                Specifier::Type(ty) if self.map.stand_in(ty.span) == Some(StandIn::AutoType) => {
                    result.is_inferred = true;
                }
                Specifier::Type(ty) => {
                    // Attributes right behind a closing brace belong to the type.
                    let mut own = Attributes::default();
                    while let Some(Specifier::Attributes(extensions)) =
                        specifiers.next_if(|next| has_body(&ty.node) && is_type_attribute(next))
                    {
                        self.add_attributes(&mut own, extensions)?;
                    }
                    self.type_specifier(ty, &own, stands_alone, &mut keywords)?;
                }
                Specifier::Qualifier(node) => qualifiers = qualifiers.union(qualifier(node)),
                Specifier::Attributes(list) => self.add_attributes(&mut result.attributes, list)?,
                Specifier::Storage(class) => result.add_storage(class)?,
                Specifier::Function(FunctionSpecifier::Inline) => result.is_inline = true,
                Specifier::Function(FunctionSpecifier::Noreturn) => {
                    result.attributes.is_noreturn = true;
                }
            }
        }
        let Some(ty) = keywords.ty() else {
            return invalid(result.start, "these type specifiers do not go together");
        };
        result.ty = if keywords.is_complex { self.complex(&ty) } else { ty }.qualified(qualifiers);
        Ok(result)
    }

    fn type_specifier(
        &mut self,
        specifier: &Node<TypeSpecifier>,
        attributes: &Attributes,
        stands_alone: bool,
        keywords: &mut Keywords,
    ) -> Result<()> {
        let base = match &specifier.node {
            modifier @ (TypeSpecifier::Short
            | TypeSpecifier::Long
            | TypeSpecifier::Signed
            | TypeSpecifier::Unsigned
            | TypeSpecifier::Complex) => {
                keywords.add_modifier(modifier);
                return Ok(());
            }
            TypeSpecifier::Void => Type::VOID,
            TypeSpecifier::Bool => Type::BOOL,
            TypeSpecifier::Char => Type::CHAR,
            TypeSpecifier::Int => Type::INT,
            TypeSpecifier::Float => Type::float(Float::Single),
            TypeSpecifier::Double => Type::DOUBLE,
            TypeSpecifier::TS18661Float(format) => match self.map.stand_in(specifier.span) {
                Some(StandIn::Int128) => Type::int(Rank::Int128, true),
                _ => sized_float(format),
            },
            TypeSpecifier::Atomic(name) => {
                self.type_name(name)?.qualified(qualifier(&TypeQualifier::Atomic))
            }
            TypeSpecifier::Struct(record) => self.record(record, attributes, stands_alone)?,
            TypeSpecifier::Enum(enumeration) => {
                self.enumeration(enumeration, attributes, stands_alone)?
            }
            TypeSpecifier::TypedefName(name) => match self.names.typedef(&name.node.name) {
                Some(ty) => ty.clone(),
                None => {
                    let message = format!("{} is not a type here", quoted(&name.node.name));
                    return invalid(self.map.start(name.span), message);
                }
            },
            TypeSpecifier::TypeOf(operand) => match &operand.node {
                TypeOf::Expression(wrapped) => self.wrapped_type(wrapped)?,
                TypeOf::Type(name) => self.type_name(name)?,
            },
        };
        (keywords.bases, keywords.base) = (keywords.bases.saturating_add(1), Some(base));
        Ok(())
    }

    /// The type of the operand that the token pass has wrapped in a `sizeof`.
    pub(super) fn wrapped_type(&mut self, wrapped: &Node<Expression>) -> Result<Type> {
        match &wrapped.node {
            Expression::SizeOfTy(name) => self.type_name(&name.node.0),
            Expression::SizeOfVal(value) => {
                let operand = self.expression(&value.node.0)?;
                let ty = self.type_of(&operand);
                if ty.is_variably_modified() && operand.has_effects() && !self.is_in_prototype {
                    let evaluation = self.value_of(operand);
                    self.lengths.push(evaluation);
                }
                Ok(ty)
            }
            _ => invalid(self.map.start(wrapped.span), "expected a type or an expression"),
        }
    }
}

impl Specifiers {
    fn add_storage(&mut self, class: &StorageClassSpecifier) -> Result<()> {
        let storage = match class {
            StorageClassSpecifier::ThreadLocal => {
                self.is_thread_local = true;
                return Ok(());
            }
            StorageClassSpecifier::Typedef => Storage::Typedef,
            StorageClassSpecifier::Extern => Storage::Extern,
            StorageClassSpecifier::Static => Storage::Static,
            StorageClassSpecifier::Auto | StorageClassSpecifier::Register => Storage::Automatic,
        };
        match std::mem::replace(&mut self.storage, storage) {
            Storage::Unstated => Ok(()),
            _ => invalid(self.start, "a declaration has at most one storage class"),
        }
    }
}

impl Keywords {
    fn add_modifier(&mut self, modifier: &TypeSpecifier) {
        let count = match modifier {
            TypeSpecifier::Short => &mut self.shorts,
            TypeSpecifier::Long => &mut self.longs,
            TypeSpecifier::Complex => return self.is_complex = true,
            _ => &mut self.signs,
        };
        *count = count.saturating_add(1);
        self.is_unsigned |= *modifier == TypeSpecifier::Unsigned;
    }

    fn ty(&self) -> Option<Type> {
        let modifiers = (self.shorts, self.longs, self.signs);
        let unstated =
            if self.is_complex && modifiers == (0, 0, 0) { Type::DOUBLE } else { Type::INT };
        let base = self.base.clone().unwrap_or(unstated);
        let rank = match (base.as_int().map(|int| int.rank), modifiers) {
            _ if self.bases > 1 || self.signs > 1 => return None,
            (_, (0, 0, 0)) => return Some(base),
            (None, (0, 1, 0)) if base.as_float() == Some(Float::Double) => {
                return Some(Type::float(Float::Extended));
            }
            (Some(Rank::Char), (0, 0, _)) => Rank::Byte,
            (Some(rank @ (Rank::Int | Rank::Int128)), (0, 0, _)) => rank,
            (Some(Rank::Int), (1, 0, _)) => Rank::Short,
            (Some(Rank::Int), (0, 1, _)) => Rank::Long,
            (Some(Rank::Int), (0, 2, _)) => Rank::LongLong,
            _ => return None,
        };
        Some(Type::int(rank, !self.is_unsigned))
    }
}

/// `_Float64x`, `_Decimal32` and their kin.
pub fn sized_float(ty: &TS18661FloatType) -> Type {
    use TS18661FloatFormat::{BinaryExtended, BinaryInterchange};
    match (&ty.format, ty.width) {
        (BinaryInterchange, 32) => Kind::Float(Float::Single, Family::Interchange).into(),
        (BinaryInterchange, 64) => Kind::Float(Float::Double, Family::Interchange).into(),
        (BinaryExtended, 32) => Kind::Float(Float::Double, Family::Extended).into(),
        (BinaryExtended, 64) => Kind::Float(Float::Extended, Family::Extended).into(),
        (BinaryInterchange, 128) => Type::float(Float::Quad),
        (_, bits) => opaque("half-precision and decimal floats", bits as u64 / 8, bits as u32 / 8),
    }
}

fn has_body(specifier: &TypeSpecifier) -> bool {
    match specifier {
        TypeSpecifier::Struct(record) => record.node.declarations.is_some(),
        TypeSpecifier::Enum(enumeration) => !enumeration.node.enumerators.is_empty(),
        _ => false,
    }
}

fn is_type_attribute(specifier: &Specifier) -> bool {
    let Specifier::Attributes([Node { node: Extension::Attribute(attribute), .. }]) = specifier
    else {
        return false;
    };
    matches!(attribute.name.node.as_str(), "aligned" | "packed" | "mode")
}
