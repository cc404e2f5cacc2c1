//! Objects with static storage: their initial values, and which of them are plain variables.

use std::rc::Rc;

use super::linker::{Link, Linker};
use crate::frontend::library;
use crate::frontend::reader::Entity;
use crate::frontend::tree::{Definition, Symbol, SymbolId};
use crate::ir::{Expr, Function, Global, GlobalId, Instr, Place, Scalar, Width};

impl Linker<'_> {
    pub fn add_object(&mut self, entity: &Entity) -> Link {
        let (symbol, id) = (entity.symbol(), GlobalId(self.globals.len() as u32));
        let name = symbol.name.clone();
        let size = match (&symbol.definition, self.target.size(&symbol.ty)) {
            (Definition::Unsupported(what), _) => return Err(what.clone()),
            (Definition::Data(data), _) => data.size,
            (Definition::None, _)
                if let Some(name) = name.as_deref().filter(|name| library::is_object(name)) =>
            {
                return Err(format!("the C library's variable `{name}` has no model"));
            }
            (Definition::None, _)
                if ["__start_", "__stop_"]
                    .iter()
                    .any(|edge| symbol.external_name().starts_with(edge)) =>
            {
                return Err(format!("`{}` is the edge of a section", symbol.external_name()));
            }
            (_, Some(size)) => size,
            // Only its address can be used.
            (_, None) if symbol.ty.is_block() => 1,
            (_, None) => {
                return Err(format!("the array `{}` has no definition", name.unwrap_or_default()));
            }
        };
        self.globals.push(Global {
            name,
            declared: symbol.declared,
            has_file_scope: entity.unit.by_name.get(symbol.name.as_deref().unwrap_or_default())
                == Some(&entity.id),
            size,
            align: symbol.aligned.unwrap_or(self.target.preferred_align(&symbol.ty)),
            scalar: symbol.ty.scalar(),
            read_only: symbol.is_string || is_constant_table(symbol),
            is_thread_local: symbol.is_thread_local,
            initial: matches!(symbol.definition, Definition::Tentative).then(Vec::new),
        });
        self.uninitialised.push((id, entity.clone()));
        Ok(Place::Global(id))
    }

    /// Links the initial values of the objects that have been reached, which may reach more.
    pub fn initialise_objects(&mut self) {
        while let Some((id, entity)) = self.uninitialised.pop() {
            if let Definition::Data(data) = &entity.symbol().definition {
                let mut values = data.values.clone();
                values.iter_mut().for_each(|(_, value)| self.relocate(value, &entity));
                self.globals[id.index()].initial = Some(values);
            }
        }
    }

    fn relocate(&mut self, value: &mut Expr, owner: &Entity) {
        match value {
            &mut Expr::Address(width, Place::Global(symbol)) => {
                let entity = Entity { unit: Rc::clone(&owner.unit), id: SymbolId(symbol.0) };
                *value = self.address(&entity).unwrap_or_else(|what| {
                    self.unsupported.get_or_insert(what);
                    Expr::Const(width, 0)
                });
            }
            Expr::Unary(_, _, operand) => self.relocate(operand, owner),
            Expr::Binary(_, _, operands) => {
                operands.iter_mut().for_each(|operand| self.relocate(operand, owner))
            }
            _ => {}
        }
    }
}

/// Whether it is an array that gcc puts where nothing can be written.
fn is_constant_table(symbol: &Symbol) -> bool {
    let mut elements = std::iter::successors(Some(&symbol.ty), |ty| Some(&ty.as_array()?.element));
    matches!(symbol.definition, Definition::Data(_) | Definition::Tentative)
        && symbol.ty.as_array().is_some()
        && symbol.ty.is_constant()
        && elements.all(|ty| !ty.qualifiers.volatile)
}

/// Leaves [`Global::scalar`] only to those that are loaded and stored whole, and used no other way.
pub fn find_escapes(globals: &mut [Global], functions: &[Function]) {
    let mut escapes = vec![false; globals.len()];
    let mut mark = |operand: &Expr| {
        operand.walk(&mut |expr| {
            if let Expr::Address(_, Place::Global(id)) = expr {
                escapes[id.index()] = true;
            }
        });
    };
    let is_whole = |address: &Expr, width: Width| match address {
        Expr::Address(_, Place::Global(id)) => match &globals[id.index()] {
            Global { scalar: Some(Scalar::Float(format)), .. } => format.width() == width,
            global => global.size == width.bytes(),
        },
        _ => false,
    };
    for function in functions {
        for edge in &function.code {
            match &edge.instr {
                Instr::Load { to, address }
                    if is_whole(address, function.registers[to.index()].width) => {}
                Instr::Store { address, value } if is_whole(address, value.width()) => mark(value),
                instr => instr.for_each_operand(&mut mark),
            }
        }
    }
    globals
        .iter()
        .flat_map(|global| global.initial.iter().flatten())
        .for_each(|(_, value)| mark(value));
    for (global, _) in globals.iter_mut().zip(escapes).filter(|(_, escapes)| *escapes) {
        global.scalar = None;
    }
}
