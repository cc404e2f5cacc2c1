//! Numbers, characters and strings.

use lang_c::ast::{self, Constant, FloatBase, FloatFormat, IntegerBase, IntegerSize};
use lang_c::span::{Node, Span};
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};

use super::specifiers::sized_float;
use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::syntax::literal::{self, Encoding};
use crate::frontend::tree::{Data, Definition, Expr, ExprKind, Extent};
use crate::frontend::types::{Length, Qualifiers, Rank, Type};
use crate::ir::{self, Float};

/// The pattern nearest to a number as C writes it, or `inf` or `NaN`.
pub fn parse_float(text: &str, format: Float) -> Option<u128> {
    fn parse<F: rustc_apfloat::Float>(text: &str) -> Option<u128> {
        text.parse::<F>().ok().map(F::to_bits)
    }
    match format {
        Float::Single => parse::<Single>(text),
        Float::Double => parse::<Double>(text),
        Float::Extended => parse::<X87DoubleExtended>(text),
        Float::Quad => parse::<Quad>(text),
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn literal_number(&self, node: &Node<Constant>) -> Result<Expr> {
        let extent = self.extent(node.span);
        match &node.node {
            Constant::Integer(integer) => self.integer_literal(integer, extent),
            Constant::Float(float) => self.float_literal(float, extent),
            Constant::Character(_) => {
                self.character(self.map.literals(node.span).next().unwrap_or(b"''"), extent)
            }
        }
    }

    fn integer_literal(&self, integer: &ast::Integer, extent: Extent) -> Result<Expr> {
        let radix = match integer.base {
            IntegerBase::Binary => 2,
            IntegerBase::Octal => 8,
            IntegerBase::Decimal => 10,
            IntegerBase::Hexadecimal => 16,
        };
        let Ok(value) = u64::from_str_radix(&integer.number, radix) else {
            return invalid(extent.start, "no integer type holds this constant");
        };
        let ranks: &[Rank] = match integer.suffix.size {
            IntegerSize::Int => &[Rank::Int, Rank::Long, Rank::LongLong],
            IntegerSize::Long => &[Rank::Long, Rank::LongLong],
            IntegerSize::LongLong => &[Rank::LongLong],
        };
        let signs: &[bool] = match (integer.suffix.unsigned, radix) {
            (true, _) => &[false],
            (false, 10) => &[true],
            (false, _) => &[true, false],
        };
        let mut types =
            ranks.iter().flat_map(|&rank| signs.iter().map(move |&s| Type::int(rank, s)));
        let holds = |ty: &Type| {
            u128::from(value) <= self.target.width(ty).mask() >> u8::from(ty.is_signed())
        };
        let ty = types.find(holds).unwrap_or_else(|| self.target.widest_int());
        Ok(self.real_or_imaginary(value.into(), ty, integer.suffix.imaginary, extent))
    }

    fn float_literal(&self, float: &ast::Float, extent: Extent) -> Result<Expr> {
        let ty = match &float.suffix.format {
            FloatFormat::Float => Type::float(Float::Single),
            FloatFormat::Double => Type::DOUBLE,
            FloatFormat::LongDouble => Type::float(Float::Extended),
            FloatFormat::TS18661Format(format) => sized_float(format),
        };
        let Some(format) = ty.as_float() else {
            return Ok(Expr::unsupported(&ty.to_string(), ty, extent));
        };
        let prefix = if float.base == FloatBase::Hexadecimal { "0x" } else { "" };
        match parse_float(&format!("{prefix}{}", float.number), format) {
            Some(bits) => Ok(self.real_or_imaginary(bits, ty, float.suffix.imaginary, extent)),
            None => invalid(extent.start, "invalid floating constant"),
        }
    }

    fn real_or_imaginary(&self, bits: u128, ty: Type, is_imaginary: bool, extent: Extent) -> Expr {
        if is_imaginary {
            return Expr::unsupported("complex numbers", self.complex(&ty), extent);
        }
        Expr::new(ExprKind::Const(bits), ty, extent)
    }

    fn character(&self, text: &[u8], extent: Extent) -> Result<Expr> {
        let encoding = literal::encoding(text);
        let (value, ty) = match (encoding, &literal::units(text, encoding)[..]) {
            (_, []) => return invalid(extent.start, "a character constant cannot be empty"),
            (Encoding::Bytes, &[unit]) => (i128::from(unit as i8), Type::INT),
            (Encoding::Bytes, units) => (
                units.iter().fold(0, |value, &unit| value << 8 | i128::from(unit as u8)),
                Type::INT,
            ),
            (_, &[.., unit]) => (unit.into(), self.unit_type(encoding)),
        };
        Ok(self.number_of(value, ty, extent))
    }

    fn unit_type(&self, encoding: Encoding) -> Type {
        match encoding {
            Encoding::Bytes => Type::CHAR,
            Encoding::Utf16 => Type::int(Rank::Short, false),
            Encoding::Utf32 => Type::int(Rank::Int, false),
            Encoding::Wide => self.target.wchar_t(),
        }
    }

    #[inline(never)]
    pub(super) fn literal_string(&mut self, span: Span) -> Expr {
        let wide =
            self.map.literals(span).map(literal::encoding).find(|&found| found != Encoding::Bytes);
        let encoding = wide.unwrap_or(Encoding::Bytes);
        let units =
            self.map.literals(span).flat_map(|text| literal::units(text, encoding)).collect();
        self.string(None, encoding, units, self.extent(span))
    }

    /// `__func__`.
    pub(super) fn function_name(&mut self, name: &str, extent: Extent) -> Expr {
        let units = self.function.name.bytes().map(u32::from).collect();
        self.string(Some(name), Encoding::Bytes, units, extent)
    }

    /// As with gcc, equal literals of one file are one object.
    fn string(
        &mut self,
        name: Option<&str>,
        encoding: Encoding,
        units: Vec<u32>,
        extent: Extent,
    ) -> Expr {
        let key = (name.map(str::to_owned), encoding, units);
        if let Some(&symbol) = self.strings.get(&key) {
            return self.symbol(symbol, extent);
        }
        let (element, length) = (self.unit_type(encoding), key.2.len() as u64 + 1);
        let element =
            element.qualified(Qualifiers { constant: name.is_some(), ..Qualifiers::default() });
        let width = self.target.width(&element);
        let patterns =
            (0..).zip(&key.2).map(|(index, &unit)| (index, u128::from(unit) & width.mask()));
        let values = patterns
            .filter(|&(_, bits)| bits != 0)
            .map(|(index, bits)| (index * width.bytes(), ir::Expr::Const(width, bits)));
        let data = Data { values: values.collect(), size: length * width.bytes() };
        let id = self.add_symbol(None, element.array(Length::Fixed(length)), extent.start);
        let symbol = self.symbol_mut(id);
        (symbol.is_string, symbol.definition) = (true, Definition::Data(data));
        self.strings.insert(key, id);
        self.symbol(id, extent)
    }
}
