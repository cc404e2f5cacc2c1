//! The functions and static objects of a unit, and how several declarations of one add up.

use rustc_hash::FxHashSet;

use super::declarator::Declared;
use super::names::Binding;
use super::specifiers::{Specifiers, Storage};
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::syntax::unescape;
use crate::frontend::tree::{Definition, Symbol, SymbolId};
use crate::frontend::types::{Length, Type};
use crate::ir::Position;

impl Checker<'_> {
    /// Gives a name its meaning in the innermost scope, unless it has another there.
    pub(super) fn bind(&mut self, name: &str, binding: Binding, at: Position) -> Result<()> {
        match (self.names.ordinary.get_here(name), &binding) {
            (None, _) => self.names.ordinary.declare(name, binding),
            (Some(Binding::Symbol(old)), Binding::Symbol(new)) if old == new => {}
            (Some(Binding::Typedef(old)), Binding::Typedef(new)) if old.is_compatible(new) => {}
            (Some(_), _) => return invalid(at, format!("redeclaration of {}", quoted(name))),
        }
        Ok(())
    }

    /// A symbol without linkage.
    pub(super) fn add_symbol(
        &mut self,
        name: Option<&str>,
        ty: Type,
        declared: Position,
    ) -> SymbolId {
        self.unit.symbols.push(Symbol {
            name: name.map(unescape),
            link_name: None,
            ty,
            declared,
            aligned: None,
            is_external: false,
            is_weak: false,
            is_implicit: false,
            is_noreturn: false,
            is_string: false,
            is_thread_local: false,
            constructor: None,
            destructor: None,
            definition: Definition::None,
        });
        SymbolId(self.unit.symbols.len() as u32 - 1)
    }

    pub(super) fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.unit.symbols[id.index()]
    }

    /// A new symbol with linkage.
    pub(super) fn add_linked(&mut self, name: &str, ty: Type, declared: Position) -> SymbolId {
        let id = self.add_symbol(Some(name), ty, declared);
        self.symbol_mut(id).is_external = true;
        self.unit.by_name.insert(unescape(name), id);
        id
    }

    /// Declares a function, or an object with linkage.
    pub(super) fn declare_linked(
        &mut self,
        name: &str,
        declared: &Declared,
        specifiers: &Specifiers,
    ) -> Result<SymbolId> {
        let Declared { ty, attributes, extent, .. } = declared;
        let id = match self.unit.by_name.get(&unescape(name)) {
            Some(&id) => self.redeclare(id, name, declared).map(|()| id)?,
            None => {
                let id = self.add_linked(name, ty.clone(), extent.start);
                self.symbol_mut(id).aligned = declared.aligned(self.target);
                id
            }
        };
        self.bind(name, Binding::Symbol(id), extent.start)?;
        let symbol = self.symbol_mut(id);
        symbol.is_external &= specifiers.storage != Storage::Static;
        // An inline definition may stand in several files.
        symbol.is_weak |= attributes.is_weak || specifiers.is_inline;
        symbol.is_noreturn |= attributes.is_noreturn;
        symbol.constructor = symbol.constructor.or(attributes.constructor);
        symbol.destructor = symbol.destructor.or(attributes.destructor);
        symbol.link_name = symbol.link_name.take().or_else(|| attributes.link_name.clone());
        if let Some(other) = &attributes.alias {
            symbol.definition = Definition::Alias(other.clone());
        }
        Ok(id)
    }

    fn redeclare(&mut self, id: SymbolId, name: &str, new: &Declared) -> Result<()> {
        let (aligned, natural) = (new.aligned(self.target), self.target.preferred_align(&new.ty));
        let symbol = self.symbol_mut(id);
        if symbol.aligned != aligned {
            symbol.aligned =
                Some(symbol.aligned.unwrap_or(natural).max(aligned.unwrap_or(natural)));
        }
        let was_implicit = std::mem::take(&mut symbol.is_implicit);
        let replaces_guess = was_implicit && new.ty.as_function().is_some();
        if !replaces_guess && !symbol.ty.matches(&new.ty) {
            let (name, line) = (quoted(name), symbol.declared.line);
            let message = format!("conflicting types for {name}, which line {line} declares too");
            return invalid(new.extent.start, message);
        }
        let says_less = new.ty.is_unsized_array()
            || new.ty.as_function().is_some_and(|signature| !signature.is_prototype);
        if replaces_guess || !says_less {
            symbol.ty = Type { aligned: new.ty.aligned.max(symbol.ty.aligned), ..new.ty.clone() };
        }
        Ok(())
    }

    pub(super) fn define(
        &mut self,
        id: SymbolId,
        definition: Definition,
        at: Position,
    ) -> Result<()> {
        let symbol = self.symbol_mut(id);
        match (&symbol.definition, &definition) {
            (Definition::None, _) => {}
            (_, Definition::Tentative) => return Ok(()),
            (Definition::Tentative, _) => {}
            // An `extern inline` function of GNU C may be defined again.
            (Definition::Function(_), _) if symbol.is_weak && symbol.is_external => {}
            _ => {
                let (name, line) =
                    (symbol.name.as_deref().unwrap_or_default(), symbol.declared.line);
                return invalid(at, format!("redefinition of `{name}`, which line {line} defines"));
            }
        }
        (symbol.definition, symbol.declared) = (definition, at);
        Ok(())
    }

    /// An `asm` label can make one symbol of a static and an external name. Linking would not.
    pub(super) fn check_labels(&mut self) {
        let linked = self.unit.by_name.values().map(|&id| self.unit.symbol(id));
        let (external, internal): (Vec<_>, Vec<_>) = linked.partition(|symbol| symbol.is_external);
        let internal: FxHashSet<_> = internal.into_iter().map(Symbol::external_name).collect();
        let joined =
            external.into_iter().filter(|symbol| internal.contains(symbol.external_name()));
        if let Some(at) = joined.map(|symbol| symbol.declared).min_by_key(|at| at.line) {
            self.unit.unsupported =
                Some(("an `asm` label that joins a static and an external name", at));
        }
    }

    /// An array whose length is never given has one element.
    pub(super) fn complete_tentative_definitions(&mut self) -> Result<()> {
        for index in 0..self.unit.symbols.len() {
            let symbol = &mut self.unit.symbols[index];
            if !matches!(symbol.definition, Definition::Tentative) {
                continue;
            }
            if let Some(array) = symbol.ty.as_array().filter(|_| symbol.ty.is_unsized_array()) {
                symbol.ty = array.element.clone().array(Length::Fixed(1));
            }
            let symbol = &self.unit.symbols[index];
            self.require_complete(&symbol.ty, symbol.declared)?;
        }
        Ok(())
    }
}
