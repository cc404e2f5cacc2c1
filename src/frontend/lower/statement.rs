//! Statements.

use super::Lowerer;
use super::place::Lvalue;
use crate::frontend::tree::{
    self, Block, Case, Extent, LabelId, Loop, Step, Stmt, StmtKind, Switch,
};
use crate::ir::{BinaryOp, Construct, Expr, Instr};

impl Lowerer<'_, '_> {
    pub(super) fn statement(&mut self, Stmt { kind, extent }: &Stmt) {
        if !matches!(kind, StmtKind::Block(_) | StmtKind::Label(_)) {
            self.code.begin_statement(*extent);
        }
        match kind {
            StmtKind::Simple(steps) => self.steps(steps),
            StmtKind::Block(block) => self.block(block, *extent, |_| ()),
            StmtKind::If(condition, then, otherwise) => {
                let [yes, no, end] = [(); 3].map(|()| self.code.label());
                self.controlling(condition, extent.start, [yes, no]);
                self.code.bind(yes);
                self.statement(then);
                self.code.jump(end);
                self.code.bind(no);
                otherwise.iter().for_each(|otherwise| self.statement(otherwise));
                self.code.bind(end);
            }
            StmtKind::Loop(any_loop) => self.any_loop(any_loop, *extent),
            StmtKind::Switch(switch) => self.switch(switch, *extent),
            &StmtKind::Label(label) => {
                self.last_labelled =
                    self.last_labelled.max(Some(self.source.labels[label.index()].scope));
                self.code.bind_for_any_jump(self.labels[label.index()]);
            }
            &StmtKind::Goto(label) => self.go_to(label),
            StmtKind::ComputedGoto(address) => self.computed_goto(address),
            StmtKind::Return(value) => self.return_statement(value.as_ref()),
        }
        self.code.flush();
    }

    fn bind(&mut self, label: LabelId) {
        self.code.bind(self.labels[label.index()]);
    }

    #[inline(never)]
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.full_expression(|this| match step {
                Step::Evaluate(expression) => this.effect(expression),
                Step::Declare(local, Some(initialiser)) => this.initialise(*local, initialiser),
                Step::Declare(local, None) => this.forget(*local),
                Step::Allocate(local, size) => {
                    let size = this.value(size);
                    this.allocate(*local, size);
                }
                Step::Open(scope) => this.code.origin.scope = *scope,
            });
        }
    }

    /// `last` runs after the statements, while the block's variables are alive.
    fn block<T>(&mut self, block: &Block, extent: Extent, last: impl FnOnce(&mut Self) -> T) -> T {
        self.code.flush();
        let outer = self.code.origin.scope;
        self.code.origin.statement = extent.start;
        self.enter_scope(block.scope);
        block.statements.iter().for_each(|statement| self.statement(statement));
        let result = last(self);
        self.code.end_of(extent);
        self.move_to(outer);
        self.code.origin.scope = outer;
        result
    }

    #[inline(never)]
    pub(super) fn statement_expression(
        &mut self,
        block: &Block,
        last: Option<&tree::Expr>,
        whole: &tree::Expr,
        is_wanted: bool,
    ) -> Expr {
        let (ty, outer) = (&whole.ty, self.code.origin);
        let copy = (is_wanted && ty.is_block()).then(|| self.temporary(ty));
        let value = self.block(block, whole.extent, |this| {
            let Some(last) = last else { return this.nothing(ty) };
            this.code.begin_statement(last.extent);
            let value = this.evaluate(last, is_wanted);
            match copy {
                Some(copy) => this.store(Lvalue::Memory(copy, None), value, ty),
                None if is_wanted => this.code.hold(value, ty),
                None => value,
            }
        });
        (self.code.origin.statement, self.code.origin.step) = (outer.statement, outer.step);
        value
    }

    #[inline(never)]
    fn any_loop(&mut self, any_loop: &Loop, extent: Extent) {
        let Loop { initial, condition, tests_first, step, body, next, exit } = any_loop;
        let [head, start] = [(); 2].map(|()| self.code.label());
        let test = |this: &mut Self, onward| match condition {
            Some(condition) => {
                this.controlling(condition, extent.start, [onward, this.labels[exit.index()]])
            }
            None => this.code.jump(onward),
        };
        self.steps(initial);
        self.code.bind_for_any_jump(head);
        self.code.at(extent);
        self.code.begin_iteration();
        if *tests_first && condition.is_some() {
            test(self, start);
        }
        self.code.bind(start);
        self.statement(body);
        self.bind(*next);
        self.code.origin.statement = extent.start;
        if let Some(step) = step {
            self.code.origin.step = step.extent.start;
            self.full_expression(|this| this.effect(step));
        }
        if *tests_first {
            self.code.jump(head);
        } else {
            test(self, head);
        }
        self.bind(*exit);
    }

    /// The value of a full expression that is compared many times.
    fn selector(&mut self, expression: &tree::Expr) -> Expr {
        self.full_expression(|this| match this.value(expression) {
            register @ Expr::Reg(..) => register,
            value => this.code.hold(value, &expression.ty),
        })
    }

    fn go_to_if(&mut self, condition: Expr, label: LabelId, construct: Construct) {
        let [taken, next] = [(); 2].map(|()| self.code.label());
        self.code.branch(condition, [taken, next], construct);
        self.code.bind(taken);
        self.go_to(label);
        self.code.bind(next);
    }

    #[inline(never)]
    fn switch(&mut self, switch: &Switch, extent: Extent) {
        let value = self.selector(&switch.value);
        let constant = |bits| Expr::Const(value.width(), bits);
        for &Case { low, high, label, extent: case } in &switch.cases {
            let matches = if low == high {
                Expr::binary(BinaryOp::Eq, value.clone(), constant(low))
            } else {
                let above_low = |value| Expr::binary(BinaryOp::Sub, value, constant(low));
                Expr::binary(BinaryOp::ULe, above_low(value.clone()), above_low(constant(high)))
            };
            self.code.at(case);
            self.go_to_if(matches, label, Construct::Case { keyword: extent.start });
        }
        self.go_to(switch.otherwise);
        self.statement(&switch.body);
        self.bind(switch.exit);
    }

    #[inline(never)]
    fn computed_goto(&mut self, address: &tree::Expr) {
        let address = self.selector(address);
        let cleanup = self.next_cleanup(self.code.origin.scope);
        for (label, place) in (0..).map(LabelId).zip(&self.source.labels) {
            if !place.is_addressed || self.next_cleanup(place.scope) != cleanup {
                continue;
            }
            let is_there = Expr::binary(BinaryOp::Eq, address.clone(), self.bytes(label.address()));
            self.go_to_if(is_there, label, Construct::Part);
        }
        let what = "a computed goto that leads to no label, or past a cleanup";
        self.code.emit(Instr::Unsupported(what.into()));
    }

    /// A return needs no end for its temporaries: it ends all lifetimes.
    #[inline(never)]
    pub(super) fn return_statement(&mut self, expression: Option<&tree::Expr>) {
        let (result, origin) = (&self.source.signature.result, self.code.origin);
        let earlier = self.temporaries.len();
        let value = match expression {
            Some(expression) if result.is_void() => {
                self.effect(expression);
                None
            }
            Some(expression) => Some(self.value(expression)),
            None if !result.is_scalar() => None,
            None if self.name() == "main" => Some(self.nothing(result)),
            None => Some(self.indeterminate(result)),
        };
        self.code.at(Extent { start: origin.start, end: origin.end });
        if let (Some(to), Some(from)) = (self.result_address.clone(), &value) {
            self.store(Lvalue::Memory(to, None), from.clone(), result);
        }
        self.temporaries.truncate(earlier);
        self.clean_up_all();
        self.code.emit(Instr::Return(value.filter(|_| result.is_scalar())));
    }
}
