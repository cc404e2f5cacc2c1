//! Where each variable lives, and when. As in C, a lifetime begins when control enters the block,
//! by whatever way, and ends when control leaves it.

use super::Lowerer;
use crate::frontend::tree::{Initial, Initialiser, LabelId, Local, LocalId, Scope};
use crate::frontend::types::Type;
use crate::ir::{Expr, InputKind, Instr, Place, Reg, ScopeId, SlotId, Variable, Width};

use super::place::Lvalue;

#[derive(Clone, Copy)]
pub enum Home {
    Register(Reg),
    Slot(SlotId),
    /// A structure that was passed: the register has the address of the caller's copy.
    Passed(Reg),
}

/// For each scope, the innermost one around it (or itself) that entering or leaving must attend
/// to. With it, a jump does not depend on how many other scopes it crosses.
pub fn attended_scopes(scopes: &[Scope]) -> Vec<ScopeId> {
    let mut attended: Vec<ScopeId> = Vec::with_capacity(scopes.len());
    for (id, scope) in (0..).map(ScopeId).zip(scopes) {
        let is_plain = scope.locals.is_empty() && scope.cleanup.is_none() && !scope.is_sealed;
        attended
            .push(scope.parent.filter(|_| is_plain).map_or(id, |parent| attended[parent.index()]));
    }
    attended
}

impl<'f> Lowerer<'f, '_> {
    fn local(&self, id: LocalId) -> &'f Local {
        &self.source.locals[id.index()]
    }

    /// Gives every variable its home, enters the outermost scope, and returns the parameters.
    pub(super) fn receive_parameters(&mut self) -> Vec<Reg> {
        let source = self.source;
        let parameters: Vec<_> =
            source.parameters.iter().copied().chain(source.variable_arguments).collect();
        let mut is_parameter = vec![false; source.locals.len()];
        parameters.iter().for_each(|id| is_parameter[id.index()] = true);
        self.homes = source
            .locals
            .iter()
            .zip(&is_parameter)
            .map(|(local, &is)| self.home(local, is))
            .collect();
        for &id in &source.scopes[0].locals {
            if !is_parameter[id.index()] || matches!(self.homes[id.index()], Home::Slot(_)) {
                self.begin_lifetime(id);
            }
        }
        let receive = |id: LocalId| match self.homes[id.index()] {
            Home::Register(register) | Home::Passed(register) => register,
            Home::Slot(slot) => {
                let register = self.code.register_for(&self.local(id).ty, None);
                self.code.at(self.local(id).declared);
                self.code.emit(Instr::Store {
                    address: self.slot_address(slot),
                    value: self.code.read(register),
                });
                register
            }
        };
        parameters.into_iter().map(receive).collect()
    }

    fn home(&mut self, local: &Local, is_parameter: bool) -> Home {
        let declared = local.declared.start;
        let variable = local.name.clone().map(|name| Variable { name, declared });
        if local.ty.is_scalar() && !local.is_addressed {
            Home::Register(self.code.register_for(&local.ty, variable))
        } else if is_parameter && local.ty.is_block() {
            Home::Passed(self.code.register_for(&local.ty, None))
        } else {
            Home::Slot(self.code.slot(local.align, variable))
        }
    }

    pub(super) fn slot_address(&self, slot: SlotId) -> Expr {
        Expr::Address(self.target.pointer_width(), Place::Slot(slot))
    }

    pub(super) fn variable(&self, id: LocalId) -> Lvalue {
        match self.homes[id.index()] {
            Home::Register(register) => Lvalue::Register(register),
            Home::Slot(slot) => Lvalue::Memory(self.slot_address(slot), None),
            Home::Passed(register) => Lvalue::Memory(self.code.read(register), None),
        }
    }

    fn begin_lifetime(&mut self, id: LocalId) {
        let local = self.local(id);
        self.code.at(local.declared);
        match self.homes[id.index()] {
            Home::Register(to) => {
                self.code.emit(Instr::Input { to, kind: InputKind::Uninitialised })
            }
            _ => self.allocate(id, self.size(&local.ty)),
        }
    }

    pub(super) fn allocate(&mut self, id: LocalId, size: Expr) {
        if let Home::Slot(slot) = self.homes[id.index()] {
            self.code.at(self.local(id).declared);
            self.code.emit(Instr::Enter { slot, size });
        }
    }

    pub(super) fn enter_scope(&mut self, scope: ScopeId) {
        self.code.origin.scope = scope;
        self.source.scopes[scope.index()].locals.iter().for_each(|&id| self.begin_lifetime(id));
    }

    fn leave_scope(&mut self, scope: ScopeId) {
        self.clean_up(scope);
        let locals = &self.source.scopes[scope.index()].locals;
        let mut registers = Vec::new();
        for &id in locals.iter().rev() {
            match self.homes[id.index()] {
                Home::Register(register) if self.local(id).name.is_some() => {
                    registers.push(register)
                }
                Home::Slot(slot) => self.code.emit(Instr::Leave(slot)),
                _ => {}
            }
        }
        if !registers.is_empty() {
            self.code.emit(Instr::Expire(registers));
        }
    }

    fn clean_up(&mut self, scope: ScopeId) {
        if let Some(call) = &self.source.scopes[scope.index()].cleanup {
            self.code.flush();
            let origin = self.code.origin;
            self.full_expression(|this| this.effect(call));
            self.code.origin = origin;
        }
    }

    /// The scope that a jump must attend to after this one, on the way out.
    fn attended_parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.source.scopes[scope.index()].parent.map(|parent| self.attended[parent.index()])
    }

    /// The innermost scope with a cleanup, from this one outwards.
    pub(super) fn next_cleanup(&self, scope: ScopeId) -> Option<ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.attended_parent(scope))
            .find(|scope| self.source.scopes[scope.index()].cleanup.is_some())
    }

    /// Makes the calls that are due before a return, which ends all lifetimes by itself.
    pub(super) fn clean_up_all(&mut self) {
        let mut scope = Some(self.attended[self.code.origin.scope.index()]);
        while let Some(current) = scope {
            self.clean_up(current);
            scope = self.attended_parent(current);
        }
    }

    /// Ends and begins lifetimes on the way from the current scope to another.
    pub(super) fn move_to(&mut self, destination: ScopeId) {
        let (mut from, mut to) =
            (self.attended[self.code.origin.scope.index()], self.attended[destination.index()]);
        let mut entered = Vec::new();
        // Of two scopes, the later is never around the earlier.
        while from != to {
            if from > to {
                self.leave_scope(from);
                from = self.attended_parent(from).unwrap_or(to);
            } else {
                entered.push(to);
                to = self.attended_parent(to).unwrap_or(from);
            }
        }
        for &scope in entered.iter().rev() {
            self.code.flush();
            if self.source.scopes[scope.index()].is_sealed {
                let what = "a jump into a statement expression, or past a variable-length array";
                self.code.emit(Instr::Unsupported(what.into()));
            }
            self.enter_scope(scope);
        }
    }

    pub(super) fn go_to(&mut self, label: LabelId) {
        let scope = self.code.origin.scope;
        self.move_to(self.source.labels[label.index()].scope);
        self.code.origin.scope = scope;
        self.code.jump(self.labels[label.index()]);
    }

    /// Reaches a declaration without an initialiser.
    pub(super) fn forget(&mut self, id: LocalId) {
        let local = self.local(id);
        match self.variable(id) {
            Lvalue::Register(to) => {
                self.code.emit(Instr::Input { to, kind: InputKind::Uninitialised })
            }
            // An object is still as new, unless a label in its block lets control come here again.
            Lvalue::Memory(to, _) if self.last_labelled >= Some(local.scope) => {
                self.code.emit(Instr::Scramble { to, length: self.size(&local.ty) });
            }
            Lvalue::Memory(..) => {}
        }
    }

    pub(super) fn initialise(&mut self, id: LocalId, initialiser: &Initialiser) {
        let local = self.local(id);
        let address = match self.variable(id) {
            Lvalue::Memory(address, _) => address,
            Lvalue::Register(register) => {
                let value = initialiser.first().map(|initial| self.value(&initial.value));
                self.code.at(local.declared);
                return self
                    .code
                    .assign(register, value.unwrap_or_else(|| self.nothing(&local.ty)));
            }
        };
        let whole_bytes = initialiser.iter().filter(|initial| initial.bits.is_none());
        let covered: u64 =
            whole_bytes.map(|initial| self.target.value_bytes(&initial.value.ty)).sum();
        // If every member has a value, the padding stays indeterminate, as with gcc.
        let has_gaps = covered != self.target.value_bytes(&local.ty);
        if has_gaps {
            let (byte, length) = (Expr::Const(Width::BYTE, 0), self.size(&local.ty));
            self.code.at(local.declared);
            self.code.emit(Instr::Fill { to: address.clone(), byte, length });
        }
        for Initial { offset, bits, value: source } in initialiser {
            let value = self.value(source);
            if !(has_gaps && source.ty.is_scalar() && value.as_const() == Some(0)) {
                self.code.at(source.extent);
                self.store(Lvalue::Memory(address.clone().plus(*offset), *bits), value, &source.ty);
            }
        }
    }

    /// A new object without a name.
    pub(super) fn anonymous_object(&mut self, size: Expr, align: u32) -> SlotId {
        let slot = self.code.slot(align, None);
        self.code.emit(Instr::Enter { slot, size });
        slot
    }

    /// The address of a new object that lives to the end of the full expression.
    pub(super) fn temporary(&mut self, ty: &Type) -> Expr {
        let slot = self.anonymous_object(self.size(ty), self.target.preferred_align(ty));
        self.temporaries.push(slot);
        self.slot_address(slot)
    }

    pub(super) fn full_expression<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.temporaries.len();
        let result = lower(self);
        self.temporaries.drain(earlier..).for_each(|slot| self.code.emit(Instr::Leave(slot)));
        result
    }
}
