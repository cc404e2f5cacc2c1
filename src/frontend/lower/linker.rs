//! Finds the definition behind each symbol, and numbers functions and objects as they are reached.
//!
//! A definition in the user's program wins over a model, but a model sees only other models.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bodiless::{self, Substitute};
use crate::frontend::error::{Invalid, Result};
use crate::frontend::reader::{Entity, Reader};
use crate::frontend::tree::{Definition, Symbol, SymbolId, Unit};
use crate::frontend::types::{Signature, Target};
use crate::frontend::{Options, library};
use crate::ir::{Expr, FileId, FuncId, Global, GlobalId, Linkage, NondetCalls, Place};

/// Aliases of aliases are followed this far, so that a cycle ends.
const LONGEST_ALIAS_CHAIN: usize = 16;

pub struct Linker<'a> {
    reader: &'a Reader,
    units: &'a [Rc<Unit>],
    pub options: &'a Options,
    pub target: Target,
    pub entry: Routine,
    /// The user's definitions with external linkage.
    defined: FxHashMap<String, Entity>,
    /// For each name that nothing defines, the declaration that stands for all.
    undefined: FxHashMap<String, Entity>,
    links: FxHashMap<(FileId, SymbolId), Link>,
    /// The names in the user's program that stand for a definition of another name.
    aliases: FxHashSet<((FileId, SymbolId), String)>,
    /// By function.
    pub routines: Vec<Routine>,
    pub globals: Vec<Global>,
    linkage: Linkage,
    /// The address of the rounding mode, if the program may change that.
    pub rounding_mode: Option<Expr>,
    pub nondet_calls: NondetCalls,
    /// The objects whose initial values are yet to be linked.
    pub uninitialised: Vec<(GlobalId, Entity)>,
    /// What has no meaning here and concerns the whole program.
    pub unsupported: Option<String>,
    /// A fault in a model.
    failure: Option<Invalid>,
}

/// What a symbol stands for, or what about it is unsupported.
pub type Link = std::result::Result<Place, String>;

#[derive(Clone)]
pub struct Routine {
    pub entity: Entity,
    /// That of the definition, if there is one.
    pub signature: Rc<Signature>,
    /// What takes the place of a body that is not there.
    pub substitute: Option<Substitute>,
}

impl Symbol {
    fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None)
    }

    /// Of two definitions of a name, the stronger counts.
    fn strength(&self) -> (bool, bool) {
        (!self.is_weak, !matches!(self.definition, Definition::Tentative))
    }
}

fn key(entity: &Entity) -> (FileId, SymbolId) {
    (entity.unit.file, entity.id)
}

fn entities(units: &[Rc<Unit>]) -> impl Iterator<Item = Entity> {
    units.iter().flat_map(|unit| {
        (0..unit.symbols.len() as u32).map(|id| Entity { unit: Rc::clone(unit), id: SymbolId(id) })
    })
}

fn external_definitions(reader: &Reader, units: &[Rc<Unit>]) -> Result<FxHashMap<String, Entity>> {
    let mut defined = FxHashMap::<String, Entity>::default();
    for entity in
        entities(units).filter(|entity| entity.symbol().is_external && entity.symbol().is_defined())
    {
        let symbol = entity.symbol();
        match defined.entry(symbol.external_name().to_owned()) {
            Entry::Vacant(vacant) => drop(vacant.insert(entity)),
            Entry::Occupied(mut earlier) => {
                let other = earlier.get().symbol();
                if symbol.strength() == (true, true) && other.strength() == (true, true) {
                    let first = reader.sources().describe(other.declared);
                    let message = format!(
                        "duplicate definition of `{}`: the first is at {first}",
                        earlier.key()
                    );
                    return Err(Invalid::new(symbol.declared, message));
                } else if symbol.strength() > other.strength() {
                    earlier.insert(entity);
                }
            }
        }
    }
    Ok(defined)
}

fn ambiguous_names(units: &[Rc<Unit>]) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    let statics = units.iter().flat_map(|unit| &unit.symbols).filter(|symbol| !symbol.is_external);
    let repeated =
        statics.filter_map(|symbol| symbol.name.as_ref()).filter(|name| !seen.insert(*name));
    repeated.chain(units.iter().flat_map(|unit| &unit.hiding_names)).cloned().collect()
}

impl<'a> Linker<'a> {
    /// `None` if the entry is not defined.
    pub fn new(
        reader: &'a Reader,
        units: &'a [Rc<Unit>],
        options: &'a Options,
    ) -> Result<Option<Self>> {
        let defined = external_definitions(reader, units)?;
        let internal = units.iter().filter_map(|unit| Entity::named(unit, &options.entry));
        let mut candidates = defined.get(&options.entry).cloned().into_iter().chain(internal);
        let entry = candidates.find_map(|entity| {
            let Definition::Function(function) = &entity.symbol().definition else { return None };
            Some(Routine { signature: Rc::clone(&function.signature), substitute: None, entity })
        });
        Ok(entry.map(|entry| Self {
            reader,
            units,
            options,
            target: reader.target,
            entry,
            defined,
            undefined: FxHashMap::default(),
            links: FxHashMap::default(),
            aliases: FxHashSet::default(),
            routines: Vec::new(),
            globals: Vec::new(),
            linkage: Linkage { ambiguous_names: ambiguous_names(units), ..Linkage::default() },
            rounding_mode: None,
            nondet_calls: NondetCalls::new(),
            uninitialised: Vec::new(),
            unsupported: units
                .iter()
                .find_map(|unit| unit.unsupported)
                .map(|(what, at)| format!("{what} ({})", reader.sources().describe(at))),
            failure: None,
        }))
    }

    pub fn start(&mut self) -> FuncId {
        let start = self.model("__heapmark_start").and_then(|start| self.routine(&start));
        self.function(&start.expect("the library defines the start"))
    }

    /// It is complete when all functions have been lowered.
    pub fn take_linkage(&mut self) -> Linkage {
        for (definition, name) in self.aliases.drain() {
            if let Some(Ok(Place::Function(id))) = self.links.get(&definition) {
                self.linkage.aliases.entry(*id).or_default().insert(name);
            }
        }
        std::mem::take(&mut self.linkage)
    }

    /// Only a program that declares a function which sets the rounding mode has one.
    pub fn link_rounding_mode(&mut self) {
        let mut names = self.units.iter().flat_map(|unit| &unit.symbols).map(Symbol::external_name);
        if names.any(library::sets_rounding_mode) {
            let mode = self.model("__heapmark_rounding_mode");
            self.rounding_mode = mode.and_then(|mode| self.address(&mode).ok());
        }
    }

    /// The objects, and what is unsupported about the whole program.
    pub fn finish(self) -> Result<(Vec<Global>, Option<String>)> {
        self.failure.map_or(Ok((self.globals, self.unsupported)), Err)
    }

    /// The functions that have a priority, in its order.
    pub fn by_priority(&mut self, priority: impl Fn(&Symbol) -> Option<u128>) -> Vec<Routine> {
        let has_priority =
            |entity: &Entity| priority(entity.symbol()).is_some() && entity.symbol().is_defined();
        let mut found: Vec<Entity> = entities(self.units).filter(has_priority).collect();
        found.sort_by_key(|entity| priority(entity.symbol()));
        found.iter().filter_map(|entity| self.routine(entity)).collect()
    }

    /// Reaches a function.
    pub fn function(&mut self, routine: &Routine) -> FuncId {
        match self.link(&routine.entity) {
            Ok(Place::Function(id)) => id,
            _ => unreachable!("a routine is a function"),
        }
    }

    pub fn address(&mut self, entity: &Entity) -> std::result::Result<Expr, String> {
        let symbol = entity.symbol();
        if symbol.is_weak && !self.resolve(entity.clone()).symbol().is_defined() {
            // Its address is null unless something else that is linked defines it.
            return Err(format!("the weak symbol `{}` has no definition", symbol.external_name()));
        }
        Ok(Expr::Address(self.target.pointer_width(), self.link(entity)?))
    }

    fn link(&mut self, entity: &Entity) -> Link {
        if let Some(link) = self.links.get(&key(entity)) {
            return link.clone();
        }
        let definition = self.resolve(entity.clone());
        let link =
            self.links.get(&key(&definition)).cloned().unwrap_or_else(|| self.add(&definition));
        self.links.extend([(key(entity), link.clone()), (key(&definition), link.clone())]);
        link
    }

    /// The definition of a symbol, or else the declaration that stands for it.
    fn resolve(&mut self, mut entity: Entity) -> Entity {
        let used = entity.clone();
        for _ in 0..LONGEST_ALIAS_CHAIN {
            entity = self.definition(entity);
            let Definition::Alias(name) = &entity.symbol().definition else { break };
            let Some(other) = Entity::named(&entity.unit, name) else { break };
            entity = other;
        }
        if !used.unit.is_model && used.symbol().name != entity.symbol().name {
            self.aliases.extend(used.symbol().name.clone().map(|name| (key(&entity), name)));
        }
        entity
    }

    fn definition(&mut self, entity: Entity) -> Entity {
        let symbol = entity.symbol();
        if symbol.is_defined() && (!symbol.is_external || entity.unit.is_model) {
            return entity;
        }
        let name = symbol.external_name();
        // glibc allocates for `strdup` and the like with the program's allocator, if it has one.
        let can_be_own = !entity.unit.is_model || ["malloc", "realloc"].contains(&name);
        let own = self.defined.get(name).filter(|_| symbol.is_external && can_be_own).cloned();
        own.or_else(|| self.model(name))
            .or_else(|| self.model(symbol.name.as_deref().filter(|plain| is_twin(name, plain))?))
            .unwrap_or_else(|| {
                self.undefined.entry(name.to_owned()).or_insert(entity.clone()).clone()
            })
    }

    fn model(&mut self, name: &str) -> Option<Entity> {
        self.reader.model(name).unwrap_or_else(|failure| {
            self.failure.get_or_insert(failure);
            None
        })
    }

    /// The function behind a symbol. It is not yet reached by this.
    pub fn routine(&mut self, entity: &Entity) -> Option<Routine> {
        let entity = self.resolve(entity.clone());
        let symbol = entity.symbol();
        let (signature, substitute) = match &symbol.definition {
            Definition::Function(function) => (&function.signature, None),
            _ => {
                let signature = symbol.ty.as_function()?;
                (signature, Some(bodiless::substitute(symbol, signature, self.options)))
            }
        };
        if let Some(Substitute::Nondet | Substitute::Assumed) = substitute {
            self.linkage.inputs.insert(symbol.external_name().into(), signature.result.as_float());
        }
        Some(Routine { signature: Rc::clone(signature), substitute, entity })
    }

    fn add(&mut self, entity: &Entity) -> Link {
        let Some(routine) = self.routine(entity) else { return self.add_object(entity) };
        if !entity.symbol().is_external && !entity.unit.is_model {
            self.linkage.internal.push(FuncId(self.routines.len() as u32));
        }
        self.routines.push(routine);
        Ok(Place::Function(FuncId(self.routines.len() as u32 - 1)))
    }
}

/// Whether glibc's headers redirect a function to this label without changing its types.
fn is_twin(label: &str, function: &str) -> bool {
    let twins = ["__isoc99_{}", "__isoc23_{}", "{}64"];
    twins.iter().any(|twin| twin.replace("{}", function) == label)
}
