//! Function definitions, and the variables, scopes and labels of the one that is being checked.

use std::collections::BTreeMap;
use std::rc::Rc;

use lang_c::ast::{DerivedDeclarator, FunctionDefinition, Identifier, Statement};
use lang_c::span::Node;
use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::declarator::{Declared, derivations, nested};
use super::names::Binding;
use super::statement::Jumps;
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::syntax::unescape;
use crate::frontend::tree::{
    Definition, Expr, ExprKind, Extent, Function, Initial, Label, LabelId, Local, LocalId, Scope,
    Step, Stmt, StmtKind,
};
use crate::frontend::types::{Signature, Type};
use crate::frontend::watch::SiteKind;
use crate::ir::{Position, ScopeId};

pub struct FunctionState {
    pub name: String,
    pub result: Type,
    pub locals: Vec<Local>,
    pub scopes: Vec<Scope>,
    pub labels: Vec<Label>,
    /// The innermost scope, which may be the rest of `block`.
    pub scope: ScopeId,
    /// The scope of the innermost block.
    pub block: ScopeId,
    pub jumps: Jumps,
    pub variable_arguments: Option<LocalId>,
    named_labels: FxHashMap<String, LabelId>,
    /// The labels that are not yet placed, with the name and place of their first use.
    unplaced: BTreeMap<LabelId, Option<(String, Position)>>,
}

impl Default for FunctionState {
    fn default() -> Self {
        Self {
            name: String::new(),
            result: Type::VOID,
            locals: Vec::new(),
            scopes: vec![Scope::default()],
            labels: Vec::new(),
            scope: ScopeId(0),
            block: ScopeId(0),
            jumps: Jumps::default(),
            variable_arguments: None,
            named_labels: FxHashMap::default(),
            unplaced: BTreeMap::new(),
        }
    }
}

impl FunctionState {
    /// A label in the innermost scope.
    pub fn new_label(&mut self) -> LabelId {
        self.labels.push(Label { scope: self.scope, is_addressed: false });
        LabelId(self.labels.len() as u32 - 1)
    }

    fn new_unplaced_label(&mut self) -> LabelId {
        let label = self.new_label();
        self.unplaced.insert(label, None);
        label
    }

    /// Hands the newest variable of the block to a scope within it, which no jump may enter.
    pub fn move_local(&mut self, local: LocalId, to: ScopeId) {
        self.scopes[self.block.index()].locals.pop();
        self.scopes[to.index()].locals.push(local);
        self.scopes[to.index()].is_sealed = true;
        self.locals[local.index()].scope = to;
    }
}

impl Checker<'_> {
    pub(super) fn function_definition(&mut self, node: &Node<FunctionDefinition>) -> Result<()> {
        let definition = &node.node;
        let specifiers = self.specifiers(&definition.specifiers, false)?;
        let declared = self.declarator(&specifiers, Some(&definition.declarator))?;
        let (name, at) = (declared.name.unwrap_or_default(), declared.extent.start);
        let list = nested(Some(&definition.declarator)).flat_map(derivations).last();
        let (Some(signature), Some(list), Statement::Compound(items)) =
            (declared.ty.as_function(), list, &definition.statement.node)
        else {
            return invalid(at, format!("{} has a body but is no function", quoted(name)));
        };
        if !signature.result.is_void() {
            self.require_complete(&signature.result, at)?;
        }
        let id = self.declare_linked(name, &declared, &specifiers)?;
        let (name, result) = (unescape(name), signature.result.clone());
        self.function = FunctionState { name, result, ..FunctionState::default() };
        self.names.open();
        let mut prologue = Vec::new();
        let parameters = self.parameters(&list.node, definition, &mut prologue)?;
        prologue.extend(self.lengths.drain(..).map(Step::Evaluate));
        if signature.is_variadic {
            let pointer = self.add_local(None, Type::CHAR.pointer(), declared.extent);
            self.function.variable_arguments = Some(pointer);
        }
        let mut body = Vec::new();
        if !prologue.is_empty() {
            body.push(Stmt { kind: StmtKind::Simple(prologue), extent: declared.extent });
        }
        let (whole, block) = (self.extent(node.span), self.extent(definition.statement.span));
        let head = Extent { start: whole.start, end: block.start };
        body.extend(self.watch_step(SiteKind::Begin, head).map(|step| Stmt::of(step, head)));
        body.extend(self.watch_statement(block.start, block));
        self.block_items(items, &mut body)?;
        self.names.close();
        let function = self.finish_function(signature, parameters, body, whole)?;
        self.define(id, Definition::Function(function), at)
    }

    fn finish_function(
        &mut self,
        declared: &Signature,
        parameters: Vec<LocalId>,
        body: Vec<Stmt>,
        extent: Extent,
    ) -> Result<Function> {
        let FunctionState { locals, scopes, labels, variable_arguments, unplaced, result, .. } =
            std::mem::take(&mut self.function);
        if let Some((name, at)) = unplaced.into_values().flatten().next() {
            return invalid(at, format!("the label {} is not defined", quoted(&name)));
        }
        let types = parameters.iter().map(|id| locals[id.index()].ty.clone().unqualified());
        let signature = Rc::new(Signature { result, parameters: types.collect(), ..*declared });
        Ok(Function {
            signature,
            extent,
            parameters,
            variable_arguments,
            locals,
            scopes,
            labels,
            body,
        })
    }

    fn parameters(
        &mut self,
        list: &DerivedDeclarator,
        definition: &FunctionDefinition,
        prologue: &mut Vec<Step>,
    ) -> Result<Vec<LocalId>> {
        let mut parameters = Vec::new();
        match list {
            DerivedDeclarator::Function(list) => {
                for node in &list.node.parameters {
                    let declared = self.parameter(&node.node)?;
                    if !declared.ty.is_void() {
                        self.require_complete(&declared.ty, declared.extent.start)?;
                        parameters.push(self.declare_local(&declared)?);
                    }
                }
            }
            DerivedDeclarator::KRFunction(names) => {
                self.old_style_declarations(definition)?;
                for name in names {
                    parameters.push(self.old_style_parameter(name, prologue)?);
                }
            }
            _ => {}
        }
        Ok(parameters)
    }

    fn old_style_declarations(&mut self, definition: &FunctionDefinition) -> Result<()> {
        for declaration in &definition.declarations {
            let specifiers = self.specifiers(&declaration.node.specifiers, false)?;
            for item in &declaration.node.declarators {
                let declared =
                    self.parameter_declarator(&specifiers, Some(&item.node.declarator))?;
                self.require_complete(&declared.ty, declared.extent.start)?;
                self.declare_local(&declared)?;
            }
        }
        Ok(())
    }

    /// The variable in which an argument arrives, promoted. The prologue converts it.
    fn old_style_parameter(
        &mut self,
        name: &Node<Identifier>,
        prologue: &mut Vec<Step>,
    ) -> Result<LocalId> {
        let extent = self.extent(name.span);
        let Some(&Binding::Local(local)) = self.names.ordinary.get_here(&name.node.name) else {
            let (name, attributes) = (Some(&*name.node.name), Attributes::default());
            return self.declare_local(&Declared { name, ty: Type::INT, attributes, extent });
        };
        let ty = self.function.locals[local.index()].ty.clone();
        let promoted = ty.promoted_argument();
        if promoted.matches(&ty) {
            return Ok(local);
        }
        let argument = self.add_local(None, promoted.clone(), extent);
        let value = Expr::new(ExprKind::Local(argument), promoted, extent).converted(&ty);
        prologue.push(Step::Declare(local, Some(Initial::whole(value))));
        Ok(argument)
    }

    /// An object that lives as long as the innermost block.
    pub(super) fn add_local(&mut self, name: Option<&str>, ty: Type, declared: Extent) -> LocalId {
        let function = &mut self.function;
        let (id, scope) = (LocalId(function.locals.len() as u32), function.block);
        let (name, align) = (name.map(unescape), self.target.preferred_align(&ty));
        let local = Local { name, ty, align, declared, scope, is_addressed: false, uses: 0 };
        function.locals.push(local);
        function.scopes[scope.index()].locals.push(id);
        id
    }

    pub(super) fn declare_local(&mut self, declared: &Declared) -> Result<LocalId> {
        let id = self.add_local(declared.name, declared.ty.clone(), declared.extent);
        let local = &mut self.function.locals[id.index()];
        local.align = declared.aligned(self.target).unwrap_or(local.align);
        if let Some(name) = declared.name {
            self.bind(name, Binding::Local(id), declared.extent.start)?;
        }
        Ok(id)
    }

    /// The assignment of a value to a new hidden variable, and that variable.
    pub(super) fn remember(&mut self, value: Expr) -> (Expr, LocalId) {
        let local = self.add_local(None, value.ty.clone(), value.extent);
        (self.local(local, value.extent).assigned(value), local)
    }

    /// Has a value evaluated once, by `steps`, and returns a variable that then holds it.
    pub(super) fn evaluated_once(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Expr {
        let extent = value.extent;
        let (assignment, local) = self.remember(value);
        steps.push(assignment);
        self.local(local, extent)
    }

    pub(super) fn local(&self, id: LocalId, extent: Extent) -> Expr {
        Expr::new(ExprKind::Local(id), self.function.locals[id.index()].ty.clone(), extent)
    }

    /// Opens a scope that closes with the innermost block.
    pub(super) fn open_rest_of_block(&mut self, cleanup: Option<Expr>) -> ScopeId {
        let function = &mut self.function;
        function.scopes.push(Scope { parent: Some(function.scope), cleanup, ..Scope::default() });
        function.scope = ScopeId(function.scopes.len() as u32 - 1);
        function.scope
    }

    /// Checks something in a block of its own.
    pub(super) fn in_block<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(ScopeId, T)> {
        let outer = (self.function.scope, self.function.block);
        let scope = self.open_rest_of_block(None);
        self.function.block = scope;
        self.names.open();
        let result = check(self)?;
        self.names.close();
        (self.function.scope, self.function.block) = outer;
        Ok((scope, result))
    }

    pub(super) fn declare_local_label(&mut self, name: &str) {
        let label = self.function.new_unplaced_label();
        self.names.labels.declare(name, label);
    }

    fn named_label(&mut self, name: &str) -> LabelId {
        if let Some(&label) = self.names.labels.get(name).or(self.function.named_labels.get(name)) {
            return label;
        }
        let label = self.function.new_unplaced_label();
        self.function.named_labels.insert(name.to_owned(), label);
        label
    }

    pub(super) fn use_label(&mut self, name: &Node<Identifier>) -> LabelId {
        let (label, at) = (self.named_label(&name.node.name), self.map.start(name.span));
        if let Some(first_use) = self.function.unplaced.get_mut(&label) {
            first_use.get_or_insert_with(|| (name.node.name.clone(), at));
        }
        label
    }

    pub(super) fn place_label(&mut self, name: &Node<Identifier>) -> Result<LabelId> {
        let label = self.named_label(&name.node.name);
        if self.function.unplaced.remove(&label).is_none() {
            let message = format!("duplicate label {}", quoted(&name.node.name));
            return invalid(self.map.start(name.span), message);
        }
        self.function.labels[label.index()].scope = self.function.scope;
        Ok(label)
    }
}
