//! Expressions, but for operators, calls and literals.

use lang_c::ast::{
    CastExpression, CompoundLiteral, Expression, GenericAssociation, GenericSelection, Identifier,
    MemberExpression, MemberOperator, OffsetMember, OffsetOfExpression, TypeName,
};
use lang_c::span::{Node, Span};

use super::initialiser::Source;
use super::names::Binding;
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::syntax::StandIn;
use crate::frontend::tree::{Binary, Expr, ExprKind, Extent, SymbolId};
use crate::frontend::types::{Length, Type};

impl Checker<'_> {
    /// An expression as it stands: an array has not decayed, and an object may be assigned to.
    pub(super) fn expression(&mut self, node: &Node<Expression>) -> Result<Expr> {
        match &node.node {
            Expression::Identifier(name) => self.identifier(name),
            Expression::Constant(constant) => self.literal_number(constant),
            Expression::StringLiteral(string) => Ok(self.literal_string(string.span)),
            Expression::GenericSelection(selection) => self.generic(selection),
            Expression::Member(member) => self.member_access(member),
            Expression::Call(call) => self.call(call),
            Expression::CompoundLiteral(literal) => self.compound_literal(literal),
            Expression::SizeOfTy(operand) => self.measure_type(&operand.node.0, operand.span),
            Expression::AlignOf(operand) => self.measure_type(&operand.node.0, operand.span),
            Expression::SizeOfVal(operand) => self.measure_value(&operand.node.0, operand.span),
            Expression::UnaryOperator(unary) => self.unary(unary),
            Expression::Cast(cast) => self.cast_expression(cast),
            Expression::BinaryOperator(binary) => self.binary(binary),
            Expression::Conditional(conditional) => self.conditional(conditional),
            Expression::Comma(operands) => self.comma(operands, node.span),
            Expression::OffsetOf(offset) => self.offset_of(offset),
            Expression::VaArg(argument) => self.next_argument(argument),
            Expression::Statement(block) => {
                self.statement_expression(block, self.map.start(node.span))
            }
        }
    }

    #[inline(never)]
    fn identifier(&mut self, node: &Node<Identifier>) -> Result<Expr> {
        let (name, extent) = (node.node.name.as_str(), self.extent(node.span));
        match self.names.ordinary.get(name) {
            Some(&Binding::Local(local)) => {
                self.function.locals[local.index()].uses += 1;
                Ok(self.local(local, extent))
            }
            Some(&Binding::Symbol(symbol)) => Ok(self.symbol(symbol, extent)),
            Some(Binding::Enumerator(bits, ty)) => {
                Ok(Expr::new(ExprKind::Const(*bits), ty.clone(), extent))
            }
            Some(Binding::Parameter(ty)) => {
                Ok(Expr::unsupported("a parameter of a prototype", ty.clone(), extent))
            }
            Some(Binding::Result(ty)) => Ok(Expr::new(ExprKind::Old, ty.clone(), extent)),
            Some(Binding::Typedef(_)) => invalid(
                extent.start,
                format!("expected an expression, not the type {}", quoted(name)),
            ),
            None if matches!(name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                Ok(self.function_name(name, extent))
            }
            None => match self.unit.by_name.get(name) {
                Some(&symbol) if self.unit.symbol(symbol).is_implicit => {
                    Ok(self.symbol(symbol, extent))
                }
                _ => invalid(extent.start, format!("{} is not declared", quoted(name))),
            },
        }
    }

    pub(super) fn symbol(&self, id: SymbolId, extent: Extent) -> Expr {
        Expr::new(ExprKind::Symbol(id), self.unit.symbol(id).ty.clone(), extent)
    }

    #[inline(never)]
    fn comma(&mut self, operands: &[Node<Expression>], span: Span) -> Result<Expr> {
        let values =
            operands.iter().map(|operand| self.value(operand)).collect::<Result<Vec<_>>>()?;
        let ty = values.last().map_or(Type::VOID, |last| last.ty.clone());
        Ok(Expr::new(ExprKind::Sequence(values), ty, self.extent(span)))
    }

    #[inline(never)]
    fn generic(&mut self, node: &Node<GenericSelection>) -> Result<Expr> {
        let controlling = self.expression(&node.node.expression)?;
        let controlling = self.type_of(&controlling).decayed().unqualified();
        let mut default = None;
        for association in &node.node.associations {
            match &association.node {
                GenericAssociation::Default(expression) => default = Some(expression),
                GenericAssociation::Type(choice) => {
                    if self.evaluated_type(&choice.node.type_name)?.0.is_compatible(&controlling) {
                        return self.expression(&choice.node.expression);
                    }
                }
            }
        }
        match default {
            Some(expression) => self.expression(expression),
            None => invalid(
                self.map.start(node.span),
                format!("`_Generic` has no case for `{controlling}`"),
            ),
        }
    }

    #[inline(never)]
    fn member_access(&mut self, node: &Node<MemberExpression>) -> Result<Expr> {
        let mut record = self.expression(&node.node.expression)?;
        if node.node.operator.node == MemberOperator::Indirect {
            record = self.indirection(record)?;
        }
        let member = self.select(record, &node.node.identifier)?;
        Ok(Expr { extent: self.extent(node.span), ..member })
    }

    fn select(&self, record: Expr, name: &Node<Identifier>) -> Result<Expr> {
        let (at, name) = (self.map.start(name.span), &name.node.name);
        let Some(layout) = record.ty.as_record().map(|record| record.layout()) else {
            let message =
                format!("`{}` is no structure, so it has no member {}", record.ty, quoted(name));
            return invalid(at, message);
        };
        self.require_complete(&record.ty, at)?;
        let Some(field) = layout.and_then(|layout| layout.find(name)) else {
            return invalid(at, format!("`{}` has no member {}", record.ty, quoted(name)));
        };
        let (offset, align, bits) = (field.offset, field.align, field.bits);
        let ty = field.ty.qualified(record.ty.qualifiers);
        Ok(record.wrapped(|record| ExprKind::Member { record, offset, align, bits }, ty))
    }

    /// The object that an expression points to.
    pub(super) fn indirection(&mut self, pointer: Expr) -> Result<Expr> {
        let pointer = self.value_of(pointer);
        match pointer.ty.pointee().cloned() {
            Some(ty) => Ok(pointer.dereferenced(ty)),
            None => {
                invalid(pointer.extent.start, format!("expected a pointer, not `{}`", pointer.ty))
            }
        }
    }

    /// A type name in an expression, and the steps that fix the lengths in it.
    pub(super) fn evaluated_type(&mut self, name: &Node<TypeName>) -> Result<(Type, Vec<Expr>)> {
        let earlier = self.lengths.len();
        let ty = self.type_name(name)?;
        Ok((ty, self.lengths.split_off(earlier)))
    }

    #[inline(never)]
    fn cast_expression(&mut self, node: &Node<CastExpression>) -> Result<Expr> {
        let (ty, lengths) = self.evaluated_type(&node.node.type_name)?;
        let value = self.value(&node.node.expression)?;
        let mut cast = self.cast(value, &ty)?.after(lengths);
        if matches!(cast.kind, ExprKind::Convert(_)) {
            cast.extent = self.extent(node.span);
        }
        Ok(cast)
    }

    #[inline(never)]
    fn compound_literal(&mut self, node: &Node<CompoundLiteral>) -> Result<Expr> {
        let ((ty, lengths), extent) =
            (self.evaluated_type(&node.node.type_name)?, self.extent(node.span));
        let source = Source::List(&node.node.initializer_list);
        if self.is_static || self.names.is_at_file_scope() {
            let symbol = self.add_symbol(None, ty, extent.start);
            self.initialise_static(symbol, source, extent.start)?;
            return Ok(self.symbol(symbol, extent));
        }
        let (ty, initial) = self.initialise_automatic(&ty, source, extent.start)?;
        let local = self.add_local(None, ty.clone(), extent);
        let literal = Expr::new(ExprKind::Literal(local, initial), ty.clone(), extent);
        if lengths.is_empty() {
            return Ok(literal);
        }
        Ok(self.address_of(literal).after(lengths).dereferenced(ty))
    }

    /// `sizeof`, or what it stands in for, of a type.
    #[inline(never)]
    fn measure_type(&mut self, name: &Node<TypeName>, span: Span) -> Result<Expr> {
        let ((ty, lengths), extent) = (self.evaluated_type(name)?, self.extent(span));
        let align = match self.map.stand_in(span) {
            Some(StandIn::Alignof | StandIn::Alignas) => self.target.align(&ty),
            Some(StandIn::PreferredAlignof) => self.target.preferred_align(&ty),
            _ if ty.is_variable() => return Ok(self.size_of(&ty, extent)?.after(lengths)),
            _ => return self.size_of(&ty, extent),
        };
        Ok(self.number_of(align.into(), self.target.size_t(), extent))
    }

    /// `sizeof`, or what it stands in for, of an expression.
    #[inline(never)]
    fn measure_value(&mut self, operand: &Node<Expression>, span: Span) -> Result<Expr> {
        let (operand, extent) =
            (self.unwatched(|this| this.expression(operand))?, self.extent(span));
        match self.map.stand_in(span) {
            Some(StandIn::Alignas) => Ok(operand),
            Some(StandIn::Alignof | StandIn::PreferredAlignof) => {
                let natural = self.target.preferred_align(&operand.ty);
                let align = match operand.kind {
                    ExprKind::Member { align, .. } => align,
                    ExprKind::Local(id) => self.function.locals[id.index()].align,
                    ExprKind::Symbol(id) => self.unit.symbol(id).aligned.unwrap_or(natural),
                    _ => natural,
                };
                Ok(self.number_of(align.into(), self.target.size_t(), extent))
            }
            _ if matches!(operand.kind, ExprKind::Member { bits: Some(_), .. }) => {
                invalid(extent.start, "a bit-field has no size in bytes")
            }
            _ if operand.ty.is_variable() => {
                Ok(self.size_of(&operand.ty, extent)?.after(vec![self.address_of(operand)]))
            }
            _ => {
                let ty = self.type_of(&operand);
                self.size_of(&ty, extent)
            }
        }
    }

    /// The type of an expression, where the program asks for it. gcc gives each width of bit-field
    /// a type of its own, which has no counterpart here.
    pub(super) fn type_of(&mut self, expression: &Expr) -> Type {
        if is_bit_field(expression) {
            self.unit.unsupported =
                Some(("a use of the type of a bit-field", expression.extent.start));
        }
        expression.ty.clone()
    }

    pub(super) fn size_of(&self, ty: &Type, extent: Extent) -> Result<Expr> {
        let constant = |size: u64| self.number_of(size.into(), self.target.size_t(), extent);
        let Some(array) = ty.as_array().filter(|_| ty.is_variable()) else {
            return match self.target.size(ty) {
                Some(size) => Ok(constant(size)),
                None => invalid(extent.start, format!("the type `{ty}` is incomplete")),
            };
        };
        let length = match array.length {
            Length::Fixed(length) => constant(length),
            Length::Variable(Some(local)) => self.local(local, extent),
            _ => Expr::unsupported("an array of unspecified length", self.target.size_t(), extent),
        };
        Ok(length.with(Binary::Mul, self.size_of(&array.element, extent)?))
    }

    /// The address of the member in a structure at address zero.
    #[inline(never)]
    fn offset_of(&mut self, node: &Node<OffsetOfExpression>) -> Result<Expr> {
        let (ty, _) = self.evaluated_type(&node.node.type_name)?;
        let designator = &node.node.designator.node;
        let null = self.number_of(0, ty.clone().pointer(), self.extent(node.span));
        let mut member = self.select(null.dereferenced(ty), &designator.base)?;
        for step in &designator.members {
            member = match &step.node {
                OffsetMember::Member(name) => self.select(member, name)?,
                OffsetMember::IndirectMember(name) => {
                    let first = self.indirection(member)?;
                    self.select(first, name)?
                }
                OffsetMember::Index(index) => {
                    let (array, index) = (self.value_of(member), self.integer(index)?);
                    self.subscript(array, index)?
                }
            };
        }
        Ok(self.address_of(member).converted(&self.target.size_t()))
    }
}

/// Whether it is a bit-field, or passes the value of one on.
fn is_bit_field(expression: &Expr) -> bool {
    let is_promoted = |value: &Expr| match &value.without_probes().kind {
        ExprKind::Convert(inner) => is_bit_field(inner),
        _ => is_bit_field(value),
    };
    match &expression.kind {
        ExprKind::Sequence(steps) => steps.last().is_some_and(is_promoted),
        ExprKind::Block(block) => block.1.as_ref().is_some_and(is_promoted),
        ExprKind::Watched(watched) => is_bit_field(&watched.inner),
        _ => expression.bits().is_some(),
    }
}
