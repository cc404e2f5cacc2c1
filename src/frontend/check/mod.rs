//! From syntax trees to a [`Unit`]: resolves names, gives expressions their types, and refuses
//! what is not C. It checks all code, reachable or not, and accepts what gcc only warns about.

mod atomics;
mod attributes;
mod builtins;
mod call;
mod constant;
mod conversion;
mod data;
mod declaration;
mod declarator;
mod expression;
mod function;
mod initialiser;
mod literals;
mod names;
mod operators;
mod probes;
mod sites;
mod specifiers;
mod spellings;
mod statement;
mod symbols;
mod tags;
mod variadic;

use lang_c::ast::ExternalDeclaration;
use lang_c::span::Span;
use rustc_hash::FxHashMap;

use super::error::{Invalid, Result};
use super::reader::Reader;
use super::syntax::literal::Encoding;
use super::syntax::{self, Outline, SourceMap, Tokens};
use super::tree::{Expr, Extent, SymbolId, Unit};
use super::types::{Rank, Target, Type};
use super::watch::Watcher;
use crate::ir::{FileId, Position};
use function::FunctionState;
use names::{Binding, Names};

struct Checker<'a> {
    reader: &'a Reader,
    target: Target,
    /// For the chunk that is being checked.
    map: SourceMap<'a>,
    unit: Unit,
    names: Names,
    /// At file scope, an empty one that is thrown away.
    function: FunctionState,
    /// The assignments that fix the lengths of the variable-length arrays just declared.
    lengths: Vec<Expr>,
    /// The literals, and under their names `__func__` and its kin.
    strings: FxHashMap<(Option<String>, Encoding, Vec<u32>), SymbolId>,
    /// Whether the expression at hand initialises an object with static storage.
    is_static: bool,
    is_in_prototype: bool,
    /// `None` wherever there are no sites.
    watcher: Option<&'a Watcher>,
    is_in_probe: bool,
}

/// Checks the tokens of a preprocessed file.
pub fn unit(reader: &Reader, tokens: Tokens, file: FileId, is_model: bool) -> Result<Unit> {
    let outline = Outline::new(tokens)?;
    let mut checker = Checker::new(reader, SourceMap::empty(&outline), Unit::empty(file, is_model));
    checker.unit.unsupported = outline.unsupported;
    let builtin =
        [reader.target.va_list(), Type::int(Rank::Int128, true), Type::int(Rank::Int128, false)];
    for (name, ty) in syntax::BUILTIN_TYPEDEFS.into_iter().zip(builtin) {
        checker.names.ordinary.declare(name, Binding::Typedef(ty));
    }
    let mut next = 0;
    while next < outline.tokens.len() {
        let chunk = outline.parse(next, |name| checker.names.typedef(name).is_some())?;
        (checker.map, next) = (chunk.map, chunk.end);
        for declaration in chunk.declarations {
            checker.external(&declaration.node)?;
        }
    }
    checker.complete_tentative_definitions()?;
    checker.check_labels();
    checker.unit.hiding_names = checker.names.hiding;
    Ok(checker.unit)
}

impl<'a> Checker<'a> {
    fn new(reader: &'a Reader, map: SourceMap<'a>, unit: Unit) -> Self {
        Self {
            reader,
            target: reader.target,
            map,
            watcher: reader.watcher.as_ref().filter(|_| !unit.is_model),
            unit,
            names: Names::default(),
            function: FunctionState::default(),
            lengths: Vec::new(),
            strings: FxHashMap::default(),
            is_static: false,
            is_in_prototype: false,
            is_in_probe: false,
        }
    }

    fn external(&mut self, declaration: &ExternalDeclaration) -> Result<()> {
        match declaration {
            ExternalDeclaration::Declaration(node) => self.declaration(node).map(drop),
            ExternalDeclaration::StaticAssert(node) => self.static_assertion(node),
            ExternalDeclaration::FunctionDefinition(node) => self.function_definition(node),
        }
    }

    fn extent(&self, span: Span) -> Extent {
        self.map.extent(span)
    }
}

fn invalid<T>(at: Position, message: impl Into<String>) -> Result<T> {
    Err(Invalid::new(at, message))
}

/// An identifier as a message quotes it.
fn quoted(name: &str) -> String {
    format!("`{}`", syntax::unescape(name))
}
