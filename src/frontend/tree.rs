//! A checked translation unit: names are resolved, every expression has its type, and every
//! conversion is spelled out. It does not depend on the property that is verified.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::intrinsics::Intrinsic;
use super::types::{Bits, Record, Signature, Type};
use crate::ir::{self, FileId, Position, ScopeId, index_type};

index_type!(
    /// An index into [`Unit::symbols`].
    SymbolId
);
index_type!(
    /// An index into [`Function::locals`].
    LocalId
);
index_type!(
    /// An index into [`Function::labels`].
    LabelId
);

/// The first and the last character of a construct.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub start: Position,
    pub end: Position,
}

impl Extent {
    pub fn has_line(self, line: u32) -> bool {
        (self.start.line..=self.end.line).contains(&line)
    }
}

pub struct Unit {
    pub file: FileId,
    pub is_model: bool,
    pub symbols: Vec<Symbol>,
    /// The symbols that have linkage, internal or external.
    pub by_name: FxHashMap<String, SymbolId>,
    /// Every structure and union.
    pub records: Vec<Rc<Record>>,
    /// The names that some block gives to something else than an automatic variable.
    pub hiding_names: FxHashSet<String>,
    /// What it has that leaves a type, and so perhaps all its code, without a meaning here.
    pub unsupported: Option<(&'static str, Position)>,
}

/// A function, or an object with static storage.
pub struct Symbol {
    /// `None` for a literal.
    pub name: Option<String>,
    /// The name that an `asm` label gives it.
    pub link_name: Option<String>,
    pub ty: Type,
    pub declared: Position,
    /// The alignment that takes the place of its type's, and may be less.
    pub aligned: Option<u32>,
    pub is_external: bool,
    /// Whether another definition may take the place of this one.
    pub is_weak: bool,
    /// Whether only a call declares it.
    pub is_implicit: bool,
    pub is_noreturn: bool,
    pub is_string: bool,
    pub is_thread_local: bool,
    /// The priority with which it runs before `main`.
    pub constructor: Option<u128>,
    /// The priority with which it runs at `exit`.
    pub destructor: Option<u128>,
    pub definition: Definition,
}

pub enum Definition {
    None,
    /// An object without an initialiser.
    Tentative,
    Data(Data),
    Function(Function),
    /// It is another name for the symbol of this name.
    Alias(String),
    /// An object whose initial value has no meaning here.
    Unsupported(String),
}

/// The initial value of an object with static storage.
#[derive(Default)]
pub struct Data {
    /// As [`ir::Global::initial`], but that each address is an [`ir::Place::Global`] with the index
    /// of a symbol.
    pub values: Vec<(u64, ir::Expr)>,
    /// It exceeds the size of the type if a flexible array member is initialised.
    pub size: u64,
}

pub struct Function {
    pub signature: Rc<Signature>,
    pub extent: Extent,
    pub parameters: Vec<LocalId>,
    /// The hidden parameter that points to the variable arguments.
    pub variable_arguments: Option<LocalId>,
    pub locals: Vec<Local>,
    /// A scope comes after its parent.
    pub scopes: Vec<Scope>,
    pub labels: Vec<Label>,
    pub body: Vec<Stmt>,
}

/// An object with automatic storage.
pub struct Local {
    /// `None` for a compound literal, or a variable that the checker made up.
    pub name: Option<String>,
    pub ty: Type,
    pub align: u32,
    pub declared: Extent,
    pub scope: ScopeId,
    pub is_addressed: bool,
    /// How often the source names it, other than to cast it to `void`.
    pub uses: u32,
}

/// A block, or the rest of one after a variable-length array or a variable with a cleanup.
#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The objects that live as long as control is within it.
    pub locals: Vec<LocalId>,
    /// The call to make when control leaves it.
    pub cleanup: Option<Expr>,
    /// Whether no jump may enter it: a statement expression, or the scope of a variable-length array.
    pub is_sealed: bool,
}

pub struct Label {
    pub scope: ScopeId,
    /// Whether a computed goto may lead to it.
    pub is_addressed: bool,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub extent: Extent,
}

pub enum StmtKind {
    /// An expression statement, an empty one, or a declaration, as the steps that it takes.
    Simple(Vec<Step>),
    Block(Block),
    If(Box<Expr>, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// The place of a label, a case or a default.
    Label(LabelId),
    /// Also `break` and `continue`.
    Goto(LabelId),
    ComputedGoto(Expr),
    Return(Option<Expr>),
}

/// A part of a statement that is a full expression of its own.
pub enum Step {
    Evaluate(Expr),
    /// Reaches the declaration of a variable, which is indeterminate if there is no initialiser.
    Declare(LocalId, Option<Initialiser>),
    /// Begins the lifetime of a variable-length array of this size.
    Allocate(LocalId, Expr),
    /// Enters a scope that lasts to the end of the block.
    Open(ScopeId),
}

pub struct Block {
    pub scope: ScopeId,
    pub statements: Vec<Stmt>,
}

pub struct Loop {
    /// The first clause of a `for`.
    pub initial: Vec<Step>,
    pub condition: Option<Expr>,
    /// False for a `do` loop.
    pub tests_first: bool,
    pub step: Option<Expr>,
    pub body: Stmt,
    pub next: LabelId,
    pub exit: LabelId,
}

pub struct Switch {
    pub value: Expr,
    pub cases: Vec<Case>,
    /// The default, or else the exit.
    pub otherwise: LabelId,
    pub body: Stmt,
    pub exit: LabelId,
}

/// A range of bit patterns of the switch's type.
pub struct Case {
    pub low: u128,
    pub high: u128,
    pub label: LabelId,
    pub extent: Extent,
}

/// Values at ascending places that do not overlap. The rest of the object is zero.
pub type Initialiser = Vec<Initial>;

#[derive(Clone)]
pub struct Initial {
    pub offset: u64,
    pub bits: Option<Bits>,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub extent: Extent,
}

/// Where an object stands for a value, it is read.
#[derive(Clone)]
pub enum ExprKind {
    Const(u128),
    Local(LocalId),
    Symbol(SymbolId),
    Deref(Box<Expr>),
    Member {
        record: Box<Expr>,
        offset: u64,
        align: u32,
        bits: Option<Bits>,
    },
    /// A compound literal with automatic storage.
    Literal(LocalId, Initialiser),
    AddressOf(Box<Expr>),
    /// To the type of this expression, which is scalar or `void` unless it is the operand's own.
    Convert(Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// On operands of one type, but for shifts.
    Binary(Binary, Box<[Expr; 2]>),
    /// A pointer plus or minus an index times a size.
    Offset {
        operands: Box<[Expr; 3]>,
        subtracts: bool,
    },
    /// The difference of two pointers, divided by a size.
    Distance(Box<[Expr; 3]>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// It has the position of its `?`, unless the checker made it up.
    Conditional {
        operands: Box<[Expr; 3]>,
        keyword: Option<Position>,
    },
    Assign(Box<[Expr; 2]>),
    Update(Box<Update>),
    /// The value that the target of the innermost [`Update`] had or, in a probe, that is watched.
    Old,
    /// The operand of the innermost [`Update`].
    Operand,
    Call(Box<Expr>, Vec<Expr>),
    Intrinsic(Intrinsic, Vec<Expr>),
    /// The value is that of the last.
    Sequence(Vec<Expr>),
    /// A statement expression, and the expression that ends it.
    Block(Rc<(Block, Option<Expr>)>),
    Watched(Box<Watched>),
    /// Valid C that has no meaning here.
    Unsupported(String),
}

/// An expression, and a probe that runs at some moment of its evaluation.
#[derive(Clone)]
pub struct Watched {
    pub inner: Expr,
    pub moment: Moment,
    pub probe: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Before,
    /// Between the arguments of a call and the callee.
    Entered,
    After,
    /// After it, with its value as [`ExprKind::Old`].
    Valued,
}

/// A compound assignment, an increment or a decrement.
#[derive(Clone)]
pub struct Update {
    pub target: Expr,
    pub operand: Expr,
    /// In terms of [`ExprKind::Old`] and [`ExprKind::Operand`].
    pub new: Expr,
    pub yields_old: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Symbol {
    pub fn external_name(&self) -> &str {
        self.link_name.as_deref().or(self.name.as_deref()).unwrap_or_default()
    }
}

impl Initial {
    /// The initialiser that is one value.
    pub fn whole(value: Expr) -> Initialiser {
        vec![Self { offset: 0, bits: None, value }]
    }
}

impl LabelId {
    /// The value of `&&label`. No object has such an address.
    pub fn address(self) -> u64 {
        u64::from(self.0) + 1
    }
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, extent: Extent) -> Self {
        Self { kind, ty, extent }
    }

    pub fn is_lvalue(&self) -> bool {
        match &self.kind {
            ExprKind::Member { record, .. } => record.is_lvalue(),
            ExprKind::Local(_) | ExprKind::Symbol(_) | ExprKind::Deref(_) => true,
            ExprKind::Literal(..) | ExprKind::Unsupported(_) => true,
            _ => false,
        }
    }

    /// The expression as the source has it.
    pub fn without_probes(&self) -> &Self {
        if let ExprKind::Watched(watched) = &self.kind {
            watched.inner.without_probes()
        } else {
            self
        }
    }

    /// Whether evaluating it may change an object.
    pub fn has_effects(&self) -> bool {
        use ExprKind::{Assign, Block, Call, Intrinsic, Update};
        self.contains(|kind| {
            matches!(kind, Assign(_) | Update(_) | Call(..) | Intrinsic(..) | Block(_))
        })
    }

    pub fn has_statements(&self) -> bool {
        self.contains(|kind| matches!(kind, ExprKind::Block(_)))
    }

    /// Whether it or an operand, at any depth, is of some kind. Statements and probes do not count.
    fn contains(&self, is_sought: fn(&ExprKind) -> bool) -> bool {
        use ExprKind::*;
        let has = |operand: &Self| operand.contains(is_sought);
        match &self.kind {
            kind if is_sought(kind) => true,
            Const(_) | Local(_) | Symbol(_) | Old | Operand | Block(_) | Unsupported(_) => false,
            Deref(one) | AddressOf(one) | Convert(one) | Unary(_, one) | Not(one) => has(one),
            Member { record, .. } => has(record),
            Binary(_, two) | And(two) | Or(two) | Assign(two) => two.iter().any(has),
            Offset { operands, .. } | Distance(operands) | Conditional { operands, .. } => {
                operands.iter().any(has)
            }
            Intrinsic(_, operands) | Sequence(operands) => operands.iter().any(has),
            Call(callee, arguments) => has(callee) || arguments.iter().any(has),
            Literal(_, values) => values.iter().any(|initial| has(&initial.value)),
            Update(update) => has(&update.target) || has(&update.operand),
            Watched(watched) => has(&watched.inner),
        }
    }

    /// The bit-field that it designates, or whose new value it is.
    pub fn bits(&self) -> Option<Bits> {
        match &self.kind {
            ExprKind::Member { bits, .. } => *bits,
            ExprKind::Assign(operands) => operands[0].bits(),
            ExprKind::Update(update) => update.target.bits(),
            _ => None,
        }
    }
}

impl Unit {
    pub fn empty(file: FileId, is_model: bool) -> Self {
        let (symbols, by_name, records) = Default::default();
        Self {
            file,
            is_model,
            symbols,
            by_name,
            records,
            hiding_names: FxHashSet::default(),
            unsupported: None,
        }
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}

impl Drop for Unit {
    /// A structure that points to itself would otherwise never be freed.
    fn drop(&mut self) {
        for record in self.records.iter().rev() {
            record.layout.take();
        }
    }
}
