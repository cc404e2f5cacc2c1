//! Declarators and type names: the pointers, arrays and functions that they derive from a type.

use std::rc::Rc;

use lang_c::ast::{
    ArraySize, Declarator, DeclaratorKind, DerivedDeclarator, Ellipsis, Expression,
    FunctionDeclarator, ParameterDeclaration, PointerQualifier, TypeName,
};
use lang_c::span::Node;

use super::attributes::Attributes;
use super::names::Binding;
use super::specifiers::{Specifiers, qualifier};
use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::intrinsics::Intrinsic;
use crate::frontend::limits;
use crate::frontend::tree::{Expr, ExprKind, Extent};
use crate::frontend::types::{Kind, Length, Signature, Target, Type};
use crate::ir::Position;

/// What a declarator declares.
pub struct Declared<'n> {
    pub name: Option<&'n str>,
    pub ty: Type,
    /// Those of the specifiers too.
    pub attributes: Attributes,
    /// Of the name, if there is one.
    pub extent: Extent,
}

impl Declared<'_> {
    /// The alignment that a variable asks for. Only an attribute can go below that of its type.
    pub fn aligned(&self, target: Target) -> Option<u32> {
        let Attributes { aligned, alignas, .. } = self.attributes;
        aligned.max(alignas.map(|_| target.align(&self.ty)))
    }
}

/// A declarator and those in its parentheses, from the outermost.
pub fn nested(declarator: Option<&Node<Declarator>>) -> impl Iterator<Item = &Declarator> {
    std::iter::successors(declarator.map(|node| &node.node), |outer| match &outer.kind.node {
        DeclaratorKind::Declarator(inner) => Some(&inner.node),
        _ => None,
    })
}

/// The derivations of one declarator, in the order in which they apply to the type.
pub fn derivations(declarator: &Declarator) -> impl Iterator<Item = &Node<DerivedDeclarator>> {
    let is_pointer = |node: &&Node<_>| matches!(node.node, DerivedDeclarator::Pointer(_));
    let pointers = declarator.derived.iter().take_while(is_pointer).count();
    declarator.derived[..pointers].iter().chain(declarator.derived[pointers..].iter().rev())
}

impl Checker<'_> {
    pub(super) fn type_name(&mut self, name: &Node<TypeName>) -> Result<Type> {
        let specifiers = self.specifiers(&name.node.specifiers, false)?;
        let Declared { ty, attributes, .. } =
            self.declarator(&specifiers, name.node.declarator.as_ref())?;
        Ok(Type { aligned: attributes.aligned.or(ty.aligned), ..ty })
    }

    pub(super) fn declarator<'n>(
        &mut self,
        specifiers: &Specifiers,
        declarator: Option<&'n Node<Declarator>>,
    ) -> Result<Declared<'n>> {
        let mut attributes = specifiers.attributes.clone();
        let (mut name, mut extent) =
            (None, Extent { start: specifiers.start, end: specifiers.start });
        for level in nested(declarator) {
            self.add_attributes(&mut attributes, &level.extensions)?;
            if let DeclaratorKind::Identifier(identifier) = &level.kind.node {
                (name, extent) = (Some(&*identifier.node.name), self.extent(identifier.span));
            }
        }
        let mut inner = Attributes::default();
        for level in nested(declarator).skip(1) {
            self.add_attributes(&mut inner, &level.extensions)?;
        }
        if inner.is_packed || inner.aligned.is_some() {
            self.unit.unsupported = Some(("an alignment inside a declarator", extent.start));
        }
        let mut ty = self.resized(specifiers.ty.clone(), &attributes, extent.start)?;
        for derivation in nested(declarator).flat_map(derivations) {
            ty = self.derive(ty, &derivation.node, &mut attributes, extent.start)?;
            ty = self.within_limits(ty, extent.start)?;
        }
        Ok(Declared { name, ty, attributes, extent })
    }

    fn derive(
        &mut self,
        base: Type,
        derivation: &DerivedDeclarator,
        attributes: &mut Attributes,
        at: Position,
    ) -> Result<Type> {
        match derivation {
            DerivedDeclarator::Pointer(qualifiers) | DerivedDeclarator::Block(qualifiers) => {
                let mut ty = base.pointer();
                for node in qualifiers {
                    match &node.node {
                        PointerQualifier::TypeQualifier(q) => ty = ty.qualified(qualifier(&q.node)),
                        PointerQualifier::Extension(list) => {
                            // Here `aligned` is about the pointer type, and `packed` about nothing.
                            let declared = (attributes.aligned.take(), attributes.is_packed);
                            self.add_attributes(attributes, list)?;
                            ty.aligned = attributes.aligned.or(ty.aligned);
                            (attributes.aligned, attributes.is_packed) = declared;
                        }
                    }
                }
                Ok(ty)
            }
            DerivedDeclarator::Array(array) => {
                self.require_complete(&base, at)?;
                let length = match &array.node.size {
                    ArraySize::Unknown => Length::Unknown,
                    ArraySize::VariableUnknown => Length::Variable(None),
                    ArraySize::VariableExpression(length) | ArraySize::StaticExpression(length) => {
                        self.array_length(length, &base)?
                    }
                };
                Ok(base.array(length))
            }
            _ if matches!(base.kind, Kind::Array(_) | Kind::Function(_)) => {
                invalid(at, "a function cannot return an array or a function")
            }
            DerivedDeclarator::Function(function) => self.function_type(base, Some(&function.node)),
            DerivedDeclarator::KRFunction(_) => self.function_type(base, None),
        }
    }

    fn array_length(&mut self, node: &Node<Expression>, element: &Type) -> Result<Length> {
        let length = self.integer(node)?;
        let extent = length.extent;
        if let Some(number) = self.number(&length) {
            return match u64::try_from(number) {
                Ok(number) => Ok(Length::Fixed(number)),
                Err(_) => invalid(extent.start, "the length of an array is negative"),
            };
        }
        if self.is_in_prototype {
            return Ok(Length::Variable(None));
        }
        if self.names.is_at_file_scope() {
            return invalid(extent.start, "the length of an array at file scope is not constant");
        }
        let operands = vec![length, self.size_of(element, extent)?];
        let checked = ExprKind::Intrinsic(Intrinsic::ArrayLength, operands);
        let (assignment, local) = self.remember(Expr::new(checked, self.target.size_t(), extent));
        self.lengths.push(assignment);
        Ok(Length::Variable(Some(local)))
    }

    fn function_type(&mut self, result: Type, list: Option<&FunctionDeclarator>) -> Result<Type> {
        let list = list.filter(|list| !list.parameters.is_empty());
        let was_in_prototype = std::mem::replace(&mut self.is_in_prototype, true);
        self.names.open();
        let mut parameters = Vec::new();
        for node in list.map_or(&[][..], |list| &list.parameters) {
            let Declared { name, ty, extent, .. } = self.parameter(&node.node)?;
            if ty.is_void() {
                if name.is_some() || list.is_some_and(|list| list.parameters.len() > 1) {
                    return invalid(extent.start, "a parameter cannot have the type `void`");
                }
                break;
            }
            if let Some(name) = name {
                self.bind(name, Binding::Parameter(ty.clone()), extent.start)?;
            }
            parameters.push(ty.unqualified());
        }
        self.names.close();
        self.is_in_prototype = was_in_prototype;
        let is_variadic = list.is_some_and(|list| list.ellipsis == Ellipsis::Some);
        let (result, is_prototype) = (result.unqualified(), list.is_some());
        Ok(Kind::Function(Rc::new(Signature { result, parameters, is_variadic, is_prototype }))
            .into())
    }

    pub(super) fn parameter<'n>(&mut self, node: &'n ParameterDeclaration) -> Result<Declared<'n>> {
        let mut specifiers = self.specifiers(&node.specifiers, false)?;
        self.add_attributes(&mut specifiers.attributes, &node.extensions)?;
        self.parameter_declarator(&specifiers, node.declarator.as_ref())
    }

    /// An array becomes a pointer, whatever its length.
    pub(super) fn parameter_declarator<'n>(
        &mut self,
        specifiers: &Specifiers,
        declarator: Option<&'n Node<Declarator>>,
    ) -> Result<Declared<'n>> {
        let earlier_lengths = self.lengths.len();
        let declared = self.declarator(specifiers, declarator)?;
        if let Some(Length::Variable(Some(_))) = declared.ty.as_array().map(|array| array.length)
            && self.lengths.len() > earlier_lengths
            && let Some(last) = self.lengths.last_mut()
            && let ExprKind::Assign(assignment) = &last.kind
            && let ExprKind::Intrinsic(Intrinsic::ArrayLength, operands) = &assignment[1].kind
        {
            *last = operands[0].clone();
        }
        Ok(Declared { ty: declared.ty.decayed(), ..declared })
    }

    /// Refuses a type of which there can be no object.
    pub(super) fn require_complete(&self, ty: &Type, at: Position) -> Result<()> {
        let is_complete = match &ty.kind {
            Kind::Void | Kind::Function(_) => false,
            Kind::Array(array) => array.length != Length::Unknown,
            Kind::Record(record) => record.layout.borrow().is_some(),
            _ => true,
        };
        if is_complete { Ok(()) } else { invalid(at, format!("the type `{ty}` is incomplete")) }
    }

    pub(super) fn within_limits(&self, ty: Type, at: Position) -> Result<Type> {
        if ty.depth > limits::TYPE_DEPTH {
            invalid(at, format!("types nest deeper than the limit of {}", limits::TYPE_DEPTH))
        } else if self.target.size(&ty).is_some_and(|size| size > self.target.largest_object()) {
            invalid(at, "the type is too large for the address space")
        } else {
            Ok(ty)
        }
    }
}
