//! Declarations of objects, functions and types, at file scope and in blocks.

use lang_c::ast::{self, Declaration, Expression, Initializer, StaticAssert};
use lang_c::span::Node;

use super::declarator::{Declared, nested};
use super::names::Binding;
use super::specifiers::{Specifiers, Storage};
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::syntax::StandIn;
use crate::frontend::tree::{Definition, Expr, ExprKind, Initial, LocalId, Moment, Step};
use crate::frontend::types::Type;

type Initialised<'n> = Option<&'n Node<Initializer>>;

impl Checker<'_> {
    /// Declares the names, and returns what happens when control reaches the declaration.
    pub(super) fn declaration(&mut self, node: &Node<Declaration>) -> Result<Vec<Step>> {
        let Declaration { specifiers, declarators } = &node.node;
        let mut steps = Vec::new();
        if self.map.stand_in(node.span) == Some(StandIn::LocalLabels) {
            for level in declarators.iter().flat_map(|item| nested(Some(&item.node.declarator))) {
                if let ast::DeclaratorKind::Identifier(name) = &level.kind.node {
                    self.declare_local_label(&name.node.name);
                }
            }
            return Ok(steps);
        }
        let earlier_lengths = self.lengths.len();
        let specifiers = self.specifiers(specifiers, declarators.is_empty())?;
        for item in declarators {
            let mut declared = self.declarator(&specifiers, Some(&item.node.declarator))?;
            let initialiser = item.node.initializer.as_ref();
            if specifiers.is_inferred {
                let value = self.inferred_value(&declared, initialiser)?;
                declared.ty = self.type_of(&value).qualified(declared.ty.qualifiers);
                if !self.names.is_at_file_scope() && specifiers.storage != Storage::Static {
                    let (local, initial) = (self.declare_local(&declared)?, Initial::whole(value));
                    steps.push(Step::Declare(local, Some(initial)));
                    self.add_cleanup(local, declared.attributes.cleanup.as_deref(), &mut steps)?;
                    continue;
                }
            }
            steps.extend(self.lengths.drain(earlier_lengths..).map(Step::Evaluate));
            self.declare(&specifiers, declared, initialiser, &mut steps)?;
        }
        // As with gcc, a declaration that declares nothing evaluates nothing.
        self.lengths.truncate(earlier_lengths);
        Ok(steps)
    }

    fn inferred_value(&mut self, declared: &Declared, initialiser: Initialised) -> Result<Expr> {
        let Some(Initializer::Expression(value)) = initialiser.map(|node| &node.node) else {
            return invalid(declared.extent.start, "`__auto_type` needs an expression");
        };
        self.value(value)
    }

    fn declare(
        &mut self,
        specifiers: &Specifiers,
        declared: Declared,
        initialiser: Initialised,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        let (name, at) = (declared.name.unwrap_or_default(), declared.extent.start);
        let (is_global, is_function) =
            (self.names.is_at_file_scope(), declared.ty.as_function().is_some());
        let is_variable = declared.ty.is_variable();
        if initialiser.is_some()
            && (is_function || is_variable || !is_global && specifiers.storage == Storage::Extern)
        {
            return invalid(at, format!("{} cannot have an initialiser", quoted(name)));
        }
        let id = match specifiers.storage {
            Storage::Typedef => {
                let aligned = declared.attributes.aligned.or(declared.ty.aligned);
                return self.bind(name, Binding::Typedef(Type { aligned, ..declared.ty }), at);
            }
            Storage::Unstated | Storage::Automatic if !is_global && !is_function => {
                return self.declare_automatic(declared, initialiser, steps);
            }
            _ if is_variable => return invalid(at, "the length of a static array is not constant"),
            Storage::Static if !is_global && !is_function => {
                let aligned = declared.aligned(self.target);
                let id = self.add_symbol(Some(name), declared.ty, at);
                self.symbol_mut(id).aligned = aligned;
                self.bind(name, Binding::Symbol(id), at)?;
                id
            }
            _ => self.declare_linked(name, &declared, specifiers)?,
        };
        self.symbol_mut(id).is_thread_local |= specifiers.is_thread_local;
        match initialiser {
            Some(initialiser) => self.initialise_static(id, (&initialiser.node).into(), at),
            None if is_function || specifiers.storage == Storage::Extern => Ok(()),
            None => self.define(id, Definition::Tentative, at),
        }
    }

    fn declare_automatic(
        &mut self,
        declared: Declared,
        initialiser: Initialised,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        let Declared { ty, extent, .. } = &declared;
        if ty.is_variable() {
            let scope = self.open_rest_of_block(None);
            let local = self.declare_local(&declared)?;
            self.function.move_local(local, scope);
            steps.extend([Step::Open(scope), Step::Allocate(local, self.size_of(ty, *extent)?)]);
            return self.add_cleanup(local, declared.attributes.cleanup.as_deref(), steps);
        }
        let local = self.declare_local(&declared)?;
        let mut values = None;
        if let Some(initialiser) = initialiser {
            let (ty, initial) =
                self.initialise_automatic(ty, (&initialiser.node).into(), extent.start)?;
            (self.function.locals[local.index()].ty, values) = (ty, Some(initial));
        }
        self.require_complete(&self.function.locals[local.index()].ty, extent.start)?;
        steps.push(Step::Declare(local, values));
        self.add_cleanup(local, declared.attributes.cleanup.as_deref(), steps)
    }

    fn add_cleanup(
        &mut self,
        local: LocalId,
        function: Option<&Node<Expression>>,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        let Some(node) = function else { return Ok(()) };
        let function = self.value(node)?;
        let tag = self.spell_cleanup(node, &function);
        let ty = self.function.locals[local.index()].ty.clone();
        let address = self.address_of(Expr::new(ExprKind::Local(local), ty, function.extent));
        let call = self.call_with(function, vec![address], None)?.watched(Moment::Entered, tag);
        steps.push(Step::Open(self.open_rest_of_block(Some(call))));
        Ok(())
    }

    pub(super) fn static_assertion(&mut self, node: &Node<StaticAssert>) -> Result<()> {
        if self.integer_constant(&node.node.expression)? != 0 {
            return Ok(());
        }
        let message = format!("static assertion failed: {:?}", self.text_of(&node.node.message));
        invalid(self.map.start(node.span), message)
    }
}
