//! Types as messages name them.

use std::fmt;

use super::{Family, Int, Kind, Length, Rank, Type};
use crate::ir::Float;

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Void => f.write_str("void"),
            Kind::Int(int) => int.fmt(f),
            Kind::Float(format, Family::Interchange) => {
                write!(f, "_Float{}", format.width().bits())
            }
            Kind::Float(Float::Double, Family::Extended) => f.write_str("_Float32x"),
            Kind::Float(_, Family::Extended) => f.write_str("_Float64x"),
            Kind::Float(Float::Single, _) => f.write_str("float"),
            Kind::Float(Float::Double, _) => f.write_str("double"),
            Kind::Float(..) => f.write_str("long double"),
            Kind::Pointer(target) if target.is_pointer() => write!(f, "{target}*"),
            Kind::Pointer(target) => write!(f, "{target} *"),
            Kind::Array(array) => match array.length {
                Length::Fixed(length) => write!(f, "{}[{length}]", array.element),
                _ => write!(f, "{}[]", array.element),
            },
            Kind::Function(signature) => write!(f, "{}()", signature.result),
            Kind::Record(record) => {
                let keyword = if record.is_union { "union" } else { "struct" };
                write!(f, "{keyword} {}", record.tag.as_deref().unwrap_or("{...}"))
            }
            Kind::Opaque(opaque) => f.write_str(opaque.family),
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.rank {
            Rank::Bool => return f.write_str("_Bool"),
            Rank::Byte if self.signed => "signed char",
            Rank::Char | Rank::Byte => "char",
            Rank::Short => "short",
            Rank::Int => "int",
            Rank::Long => "long",
            Rank::LongLong => "long long",
            Rank::Int128 => "__int128",
        };
        write!(f, "{}{name}", if self.signed { "" } else { "unsigned " })
    }
}
