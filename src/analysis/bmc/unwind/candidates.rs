//! Guesses at the invariants of a loop: intervals, strides, and orders and distances between two
//! variables. None is relied on before the solver has shown that it is inductive.

use rustc_hash::FxHashMap;

use crate::ir::Rounding::Nearest;
use crate::ir::{BinaryOp, Body, Expr, Float, FloatOp, Program, Scalar, UnaryOp, Width};
use crate::solver::Term;

/// How many of the program's constants of one type are tried as bounds.
const MOST_THRESHOLDS: usize = 12;
/// How many variables are related to each other.
const MOST_RELATED: usize = 8;
/// How many guesses are made for one loop.
const MOST_GUESSES: usize = 1500;
/// The bounds that are tried on the magnitude of any float.
const MAGNITUDES: [u128; 8] = [1, 2, 4, 16, 64, 256, 4096, 1 << 24];

/// The constants that the program compares with, by their format if they are floats.
pub struct Thresholds(FxHashMap<Option<Float>, Vec<i128>>);

impl Thresholds {
    pub fn of(program: &Program) -> Self {
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        let mut note = |expr: &Expr| {
            let Expr::Binary(_, op, operands) = expr else { return };
            let format = if let BinaryOp::Float(_, format) = *op { Some(format) } else { None };
            for operand in operands.iter().filter(|_| op.is_predicate()) {
                if let Expr::Const(width, bits) = *operand {
                    *counts.entry((format, width.signed(bits))).or_default() += 1;
                }
            }
        };
        let functions = program.functions.iter().filter(|function| function.body == Body::Source);
        for edge in functions.flat_map(|function| &function.code) {
            edge.instr.for_each_operand(|operand| operand.walk(&mut note));
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&((_, constant), count)| (std::cmp::Reverse(count), constant));
        let mut thresholds: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for ((format, constant), _) in counts {
            thresholds.entry(format).or_default().push(constant);
        }
        Self(thresholds)
    }

    fn constants(&self, format: Option<Float>, width: Width) -> impl Iterator<Item = Term> {
        let constants = self.0.get(&format).into_iter().flatten().take(MOST_THRESHOLDS);
        constants.map(move |&constant| Term::constant(width, constant as u128))
    }
}

/// What is known about the number in a variable.
pub struct Quantity {
    pub kind: Scalar,
    /// Its value in the first lap.
    pub first: Term,
    /// What the first lap has added, if that is a constant.
    pub step: Option<u128>,
    pub changes: bool,
    /// Whether the number is the offset of a pointer, and not its bits.
    pub is_offset: bool,
}

/// A statement about the values of the variables.
type Guess = Box<dyn Fn(&[Term]) -> Term>;

#[derive(Default)]
pub struct Guesses {
    all: Vec<Guess>,
    /// For each, whether it speaks of an offset.
    pub have_offsets: Vec<bool>,
}

impl Guesses {
    pub fn new(variables: &[Quantity], thresholds: &Thresholds) -> Self {
        let mut guesses = Self::default();
        for (x, variable) in variables.iter().enumerate().filter(|(_, each)| each.changes) {
            let first = variable.first.clone();
            guesses.bound(x, variable.kind, first.clone());
            if let Scalar::Float(format) = variable.kind {
                guesses.bound_float(x, format, thresholds);
            } else {
                for bound in thresholds.constants(None, first.width()).chain([first.like(0)]) {
                    guesses.bound(x, variable.kind, bound);
                }
                for mask in (1..=4)
                    .filter(|_| first.width() > Width::BOOL)
                    .map(|bits| first.like((1 << bits) - 1))
                {
                    let low = first.and(&mask);
                    guesses.add(move |now| now[x].and(&mask).equals(&low));
                }
            }
            guesses.have_offsets.resize(guesses.all.len(), variable.is_offset);
            for (y, other) in variables.iter().enumerate().take(MOST_RELATED).skip(x + 1) {
                guesses.relate((x, variable), (y, other));
                guesses
                    .have_offsets
                    .resize(guesses.all.len(), variable.is_offset || other.is_offset);
            }
        }
        guesses.all.truncate(MOST_GUESSES);
        guesses
    }

    /// Whether each guess holds of these values.
    pub fn about(&self, values: &[Term]) -> Vec<Term> {
        self.all.iter().map(|guess| guess(values)).collect()
    }

    fn add(&mut self, guess: impl Fn(&[Term]) -> Term + 'static) {
        self.all.push(Box::new(guess));
    }

    fn bound(&mut self, x: usize, kind: Scalar, bound: Term) {
        let (at_most, other) = (at_most(kind), bound.clone());
        self.add(move |now| Term::binary(at_most, &now[x], &bound));
        self.add(move |now| Term::binary(at_most, &other, &now[x]));
    }

    fn bound_float(&mut self, x: usize, format: Float, thresholds: &Thresholds) {
        let unary = |op, operand: &Term| Term::unary(op, format.width(), operand);
        let magnitudes = MAGNITUDES.map(|number| {
            unary(UnaryOp::UnsignedToFloat(format, Nearest), &Term::constant(Width(32), number))
        });
        let negated = magnitudes.each_ref().map(|number| unary(UnaryOp::FloatNeg(format), number));
        let own = thresholds.constants(Some(format), format.width());
        for bound in own.chain(magnitudes).chain(negated).chain([Term::constant(format.width(), 0)])
        {
            self.bound(x, Scalar::Float(format), bound);
        }
    }

    fn relate(&mut self, (x, a): (usize, &Quantity), (y, b): (usize, &Quantity)) {
        let is_float = |variable: &Quantity| matches!(variable.kind, Scalar::Float(_));
        if a.first.width() != b.first.width() || is_float(a) || is_float(b) {
            return;
        }
        let at_most = at_most(a.kind);
        for (low, high) in [(x, y), (y, x)] {
            self.add(move |now| Term::binary(at_most, &now[low], &now[high]));
        }
        let ratios = [(1, 1), (1, u128::MAX)].into_iter().chain(a.step.zip(b.step));
        for (rise, run) in ratios.filter(|_| b.changes) {
            let distance = move |x: &Term, y: &Term| x.times(run).minus(&y.times(rise));
            let first = distance(&a.first, &b.first);
            self.add(move |now| distance(&now[x], &now[y]).equals(&first));
        }
    }
}

fn at_most(kind: Scalar) -> BinaryOp {
    match kind {
        Scalar::Signed => BinaryOp::SLe,
        Scalar::Unsigned | Scalar::Pointer => BinaryOp::ULe,
        Scalar::Float(format) => BinaryOp::Float(FloatOp::Le, format),
    }
}
