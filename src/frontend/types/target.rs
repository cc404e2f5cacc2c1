//! Sizes, alignments and the standard typedefs, as gcc has them on i386 and x86-64.

use std::rc::Rc;

use super::{Int, Kind, Length, Opaque, Rank, Type};
use crate::ir::{Float, Width};
use crate::task::DataModel;

#[derive(Clone, Copy, Debug)]
pub struct Target(pub DataModel);

impl Target {
    /// What a bare `aligned` attribute asks for.
    pub const GREATEST_ALIGNMENT: u32 = 16;

    fn is_64_bit(self) -> bool {
        self.0 == DataModel::Lp64
    }

    pub fn pointer_width(self) -> Width {
        Width::of_bytes(self.0.pointer_bytes())
    }

    /// No object is larger than `PTRDIFF_MAX`. On x86-64 the bound lets sizes count bits.
    pub fn largest_object(self) -> u64 {
        (self.pointer_width().mask() as u64 >> 1).min(1 << 59)
    }

    fn word(self, signed: bool) -> Type {
        Type::int(if self.is_64_bit() { Rank::Long } else { Rank::Int }, signed)
    }

    pub fn size_t(self) -> Type {
        self.word(false)
    }

    pub fn ptrdiff_t(self) -> Type {
        self.word(true)
    }

    pub fn wchar_t(self) -> Type {
        Type::int(if self.is_64_bit() { Rank::Int } else { Rank::Long }, true)
    }

    /// The type of a decimal constant that `long long` does not hold.
    pub fn widest_int(self) -> Type {
        Type::int(if self.is_64_bit() { Rank::Int128 } else { Rank::LongLong }, true)
    }

    /// It has gcc's size. Its first word points to the next argument, and a second one behind the
    /// next of those that [`Self::passes_apart`].
    pub fn va_list(self) -> Type {
        if !self.is_64_bit() {
            return Type::CHAR.pointer();
        }
        let state = Opaque { family: "argument lists", size: 24, align: 8 };
        Type::from(Kind::Opaque(Rc::new(state))).array(Length::Fixed(1))
    }

    /// Whether a variable argument travels in the registers for floats.
    pub fn passes_apart(self, ty: &Type) -> bool {
        self.is_64_bit() && ty.as_float().is_some_and(|float| float != Float::Extended)
    }

    /// The room that a variable argument takes among those that are packed for a call.
    pub fn argument_bytes(self, ty: &Type) -> u64 {
        self.size(ty).unwrap_or(0).next_multiple_of(self.0.pointer_bytes())
    }

    pub fn int_of_bytes(self, bytes: u64, signed: bool) -> Option<Type> {
        let ranks = [Rank::Byte, Rank::Short, Rank::Int, Rank::Long, Rank::LongLong, Rank::Int128];
        let rank = ranks.into_iter().find(|&rank| self.rank_bytes(rank) == bytes)?;
        Some(Type::int(rank, signed))
    }

    fn rank_bytes(self, rank: Rank) -> u64 {
        match rank {
            Rank::Bool | Rank::Char | Rank::Byte => 1,
            Rank::Short => 2,
            Rank::Int => 4,
            Rank::Long => self.0.pointer_bytes(),
            Rank::LongLong => 8,
            Rank::Int128 => 16,
        }
    }

    /// The width of the values of a scalar type. Any other value is handled by its address.
    pub fn width(self, ty: &Type) -> Width {
        match ty.kind {
            Kind::Int(int) => Width::of_bytes(self.rank_bytes(int.rank)),
            Kind::Float(format, _) => format.width(),
            _ => self.pointer_width(),
        }
    }

    /// `None` for an incomplete or variable type. As in GNU C, `void` and functions have size 1.
    pub fn size(self, ty: &Type) -> Option<u64> {
        match &ty.kind {
            Kind::Void | Kind::Function(_) => Some(1),
            Kind::Float(Float::Extended, _) => Some(if self.is_64_bit() { 16 } else { 12 }),
            Kind::Int(_) | Kind::Float(..) | Kind::Pointer(_) => Some(self.width(ty).bytes()),
            Kind::Array(array) => match array.length {
                Length::Fixed(length) => Some(self.size(&array.element)?.saturating_mul(length)),
                Length::Unknown | Length::Variable(_) => None,
            },
            Kind::Record(record) => Some(record.layout()?.size),
            Kind::Opaque(opaque) => Some(opaque.size),
        }
    }

    /// The size without padding. Unions, and structures with bit-fields, count in full.
    pub fn value_bytes(self, ty: &Type) -> u64 {
        match &ty.kind {
            Kind::Array(array) if let Length::Fixed(length) = array.length => {
                self.value_bytes(&array.element).saturating_mul(length)
            }
            Kind::Record(record) => record.layout().map_or(0, |layout| layout.value_bytes),
            _ => self.size(ty).unwrap_or(0),
        }
    }

    /// The alignment of a member of this type, which `_Alignof` gives.
    pub fn align(self, ty: &Type) -> u32 {
        match &ty.kind {
            _ if ty.aligned.is_some() || ty.qualifiers.atomic => self.preferred_align(ty),
            Kind::Int(Int { rank: Rank::LongLong, .. }) | Kind::Float(Float::Double, _) => {
                self.0.pointer_bytes() as u32
            }
            Kind::Array(array) => self.align(&array.element),
            // To gcc, a structure that is one such integer is aligned like a plain one.
            Kind::Record(record) if record.layout().is_some_and(|layout| layout.is_one_atomic) => {
                self.preferred_align(ty).min(self.0.pointer_bytes() as u32)
            }
            _ => self.preferred_align(ty),
        }
    }

    /// The alignment of a variable of this type, which `__alignof__` gives.
    pub fn preferred_align(self, ty: &Type) -> u32 {
        let natural = ty.aligned.unwrap_or_else(|| match &ty.kind {
            Kind::Float(Float::Extended, _) if !self.is_64_bit() => 4,
            Kind::Array(array) => self.preferred_align(&array.element),
            Kind::Record(record) => record.layout().map_or(1, |layout| layout.align),
            Kind::Opaque(opaque) => opaque.align,
            _ => self.size(ty).unwrap_or(1) as u32,
        });
        match ty.qualifiers.atomic.then(|| self.size(ty)).flatten() {
            Some(size @ (2 | 4 | 8 | 16)) => natural.max(size as u32),
            _ => natural,
        }
    }

    /// The usual arithmetic conversions.
    pub fn common_type(self, a: &Type, b: &Type) -> Type {
        let (a, b) = (a.promoted(), b.promoted());
        match (&a.kind, &b.kind) {
            (&Kind::Int(x), &Kind::Int(y)) => {
                let (low, high) = if x.rank <= y.rank { (x, y) } else { (y, x) };
                let holds_low =
                    low.signed || self.rank_bytes(high.rank) > self.rank_bytes(low.rank);
                Type::int(high.rank, high.signed && holds_low)
            }
            (Kind::Float(x, f), Kind::Float(y, g)) if (x.width(), f) < (y.width(), g) => b,
            (Kind::Float(..), _) => a,
            _ => b,
        }
    }
}
