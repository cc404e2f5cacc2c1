//! C's types, and when two of them are compatible. Their sizes are a matter for [`Target`].

mod display;
mod layout;
mod target;

use std::cell::RefCell;
use std::rc::Rc;

pub use layout::{Bits, Layout, Member, Packing};
pub use target::Target;

use super::tree::LocalId;
use crate::ir::{Float, FloatPlaces, Scalar};

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: Kind,
    pub qualifiers: Qualifiers,
    /// The alignment that a typedef's attribute sets.
    pub aligned: Option<u32>,
    /// How many types it is derived from, one on the other.
    pub depth: u16,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Void,
    Int(Int),
    Float(Float, Family),
    Pointer(Rc<Type>),
    Array(Rc<Array>),
    Function(Rc<Signature>),
    Record(Rc<Record>),
    /// A complex, vector or decimal type: its objects can be laid out and copied, but no more.
    Opaque(Rc<Opaque>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub constant: bool,
    pub volatile: bool,
    pub atomic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub rank: Rank,
    pub signed: bool,
    /// For an enumeration, its number in the file. It is compatible with no other.
    pub enumeration: Option<u32>,
}

/// What tells floating types of one format apart. Arithmetic on two yields the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// `_Float32x` and `_Float64x`.
    Extended,
    Standard,
    /// `_Float32` to `_Float128`.
    Interchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Bool,
    /// Plain `char`, a type of its own.
    Char,
    /// `signed char` and `unsigned char`.
    Byte,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

#[derive(Debug)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Unknown,
    Fixed(u64),
    /// The hidden variable that holds it. A prototype's array has none.
    Variable(Option<LocalId>),
}

#[derive(Debug)]
pub struct Signature {
    pub result: Type,
    /// For an old-style definition, the types in which its arguments arrive.
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    pub is_prototype: bool,
}

impl Signature {
    pub fn float_places(&self) -> FloatPlaces {
        let types = [&self.result].into_iter().chain(&self.parameters);
        FloatPlaces(
            types.rfold(0, |all: u64, ty| all.rotate_left(1) | u64::from(ty.as_float().is_some())),
        )
    }
}

/// A structure or union. Its identity is that of the allocation.
#[derive(Debug)]
pub struct Record {
    pub tag: Option<String>,
    pub is_union: bool,
    /// `None` while it is incomplete.
    pub layout: RefCell<Option<Rc<Layout>>>,
}

#[derive(Debug)]
pub struct Opaque {
    /// What such values are called, in the plural.
    pub family: &'static str,
    pub size: u64,
    pub align: u32,
}

impl Qualifiers {
    pub fn union(self, other: Self) -> Self {
        Self {
            constant: self.constant || other.constant,
            volatile: self.volatile || other.volatile,
            atomic: self.atomic || other.atomic,
        }
    }
}

impl Record {
    pub fn layout(&self) -> Option<Rc<Layout>> {
        self.layout.borrow().clone()
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        let below = match &kind {
            Kind::Pointer(target) => target.depth,
            Kind::Array(array) => array.element.depth,
            Kind::Function(signature) => signature
                .parameters
                .iter()
                .fold(signature.result.depth, |most, ty| most.max(ty.depth)),
            Kind::Record(record) => record.layout().map_or(0, |layout| layout.depth),
            _ => 0,
        };
        Self {
            kind,
            qualifiers: Qualifiers::default(),
            aligned: None,
            depth: below.saturating_add(1),
        }
    }
}

impl Type {
    pub const VOID: Self = Self::basic(Kind::Void);
    pub const BOOL: Self = Self::int(Rank::Bool, false);
    pub const CHAR: Self = Self::int(Rank::Char, true);
    pub const INT: Self = Self::int(Rank::Int, true);
    pub const DOUBLE: Self = Self::float(Float::Double);

    const fn basic(kind: Kind) -> Self {
        let qualifiers = Qualifiers { constant: false, volatile: false, atomic: false };
        Self { kind, qualifiers, aligned: None, depth: 1 }
    }

    pub const fn int(rank: Rank, signed: bool) -> Self {
        Self::basic(Kind::Int(Int { rank, signed, enumeration: None }))
    }

    pub const fn float(format: Float) -> Self {
        let family =
            if matches!(format, Float::Quad) { Family::Interchange } else { Family::Standard };
        Self::basic(Kind::Float(format, family))
    }

    pub fn pointer(self) -> Self {
        Kind::Pointer(Rc::new(self)).into()
    }

    pub fn array(self, length: Length) -> Self {
        Kind::Array(Rc::new(Array { element: self, length })).into()
    }

    /// The qualifiers of an array are those of its elements.
    pub fn qualified(self, qualifiers: Qualifiers) -> Self {
        match &self.kind {
            _ if qualifiers == Qualifiers::default() => self,
            Kind::Array(array) => {
                let kind = array.element.clone().qualified(qualifiers).array(array.length).kind;
                Self { kind, ..self }
            }
            _ => Self { qualifiers: self.qualifiers.union(qualifiers), ..self },
        }
    }

    pub fn unqualified(self) -> Self {
        Self { qualifiers: Qualifiers::default(), ..self }
    }

    /// The type of the value of an expression, or of a parameter, of this type.
    pub fn decayed(self) -> Self {
        match &self.kind {
            Kind::Array(array) => array.element.clone().pointer(),
            Kind::Function(_) => self.pointer(),
            _ => self,
        }
    }

    pub fn as_int(&self) -> Option<Int> {
        if let Kind::Int(int) = self.kind { Some(int) } else { None }
    }

    pub fn as_float(&self) -> Option<Float> {
        if let Kind::Float(format, _) = self.kind { Some(format) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Kind::Pointer(target) = &self.kind { Some(target) } else { None }
    }

    pub fn as_array(&self) -> Option<&Array> {
        if let Kind::Array(array) = &self.kind { Some(array) } else { None }
    }

    pub fn as_function(&self) -> Option<&Rc<Signature>> {
        if let Kind::Function(signature) = &self.kind { Some(signature) } else { None }
    }

    pub fn as_record(&self) -> Option<&Rc<Record>> {
        if let Kind::Record(record) = &self.kind { Some(record) } else { None }
    }

    pub fn as_opaque(&self) -> Option<&Opaque> {
        if let Kind::Opaque(opaque) = &self.kind { Some(opaque) } else { None }
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, Kind::Void)
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.kind, Kind::Int(Int { rank: Rank::Bool, .. }))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind, Kind::Int(_))
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.kind, Kind::Int(Int { signed: true, .. }))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer(_))
    }

    pub fn is_arithmetic(&self) -> bool {
        matches!(self.kind, Kind::Int(_) | Kind::Float(..))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.is_pointer()
    }

    /// Whether its values are passed and assigned as blocks of memory.
    pub fn is_block(&self) -> bool {
        matches!(self.kind, Kind::Record(_) | Kind::Opaque(_))
    }

    /// Whether its size is known only at run time.
    pub fn is_variable(&self) -> bool {
        self.as_array().is_some_and(|array| {
            matches!(array.length, Length::Variable(_)) || array.element.is_variable()
        })
    }

    /// Whether it is derived from a variable-length array.
    pub fn is_variably_modified(&self) -> bool {
        let mut layers = std::iter::successors(Some(self), |ty| match &ty.kind {
            Kind::Array(array) => Some(&array.element),
            Kind::Function(signature) => Some(&signature.result),
            _ => ty.pointee(),
        });
        layers.any(Self::is_variable)
    }

    pub fn is_constant(&self) -> bool {
        self.as_array().map_or(self.qualifiers.constant, |array| array.element.is_constant())
    }

    pub fn is_unsized_array(&self) -> bool {
        self.as_array().is_some_and(|array| array.length == Length::Unknown)
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            Kind::Int(Int { signed: true, .. }) => Some(Scalar::Signed),
            Kind::Int(_) => Some(Scalar::Unsigned),
            Kind::Float(format, _) => Some(Scalar::Float(format)),
            Kind::Pointer(_) => Some(Scalar::Pointer),
            _ => None,
        }
    }

    /// The integer promotions.
    pub fn promoted(&self) -> Self {
        match self.kind {
            Kind::Int(int) if int.rank < Rank::Int => Self::INT,
            Kind::Int(Int { rank, signed, enumeration: Some(_) }) => Self::int(rank, signed),
            _ => self.clone().unqualified(),
        }
    }

    /// The type in which a value is passed where there is no prototype.
    pub fn promoted_argument(&self) -> Self {
        if self.matches(&Self::float(Float::Single)) { Self::DOUBLE } else { self.promoted() }
    }

    /// Compatibility, but for the qualifiers of the two types themselves.
    pub fn matches(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Void, Kind::Void) => true,
            (Kind::Int(a), Kind::Int(b)) => {
                (a.rank, a.signed) == (b.rank, b.signed)
                    && a.enumeration.zip(b.enumeration).is_none_or(|(a, b)| a == b)
            }
            (Kind::Float(a, x), Kind::Float(b, y)) => (a, x) == (b, y),
            (Kind::Pointer(a), Kind::Pointer(b)) => Rc::ptr_eq(a, b) || a.is_compatible(b),
            (Kind::Array(a), Kind::Array(b)) => {
                let differ =
                    matches!((a.length, b.length), (Length::Fixed(a), Length::Fixed(b)) if a != b);
                !differ && a.element.is_compatible(&b.element)
            }
            (Kind::Function(a), Kind::Function(b)) => Rc::ptr_eq(a, b) || a.matches(b),
            (Kind::Record(a), Kind::Record(b)) => Rc::ptr_eq(a, b),
            (Kind::Opaque(a), Kind::Opaque(b)) => (a.family, a.size) == (b.family, b.size),
            _ => false,
        }
    }

    pub fn is_compatible(&self, other: &Self) -> bool {
        self.qualifiers == other.qualifiers && self.matches(other)
    }
}

impl Signature {
    fn matches(&self, other: &Self) -> bool {
        let same_parameters = || {
            self.is_variadic == other.is_variadic
                && self.parameters.len() == other.parameters.len()
                && self.parameters.iter().zip(&other.parameters).all(|(a, b)| a.matches(b))
        };
        self.result.matches(&other.result)
            && (!self.is_prototype || !other.is_prototype || same_parameters())
    }
}
