//! What each name means in the scopes that are open. A look-up does not depend on their depth.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::frontend::tree::{LabelId, LocalId, SymbolId};
use crate::frontend::types::Type;

#[derive(Clone)]
pub enum Binding {
    Typedef(Type),
    Local(LocalId),
    Symbol(SymbolId),
    Enumerator(u128, Type),
    /// A parameter of a prototype, which has a type but never a value.
    Parameter(Type),
    /// In a probe, the value that is watched.
    Result(Type),
}

#[derive(Default)]
pub struct Names {
    pub ordinary: Scoped<Binding>,
    pub tags: Scoped<Type>,
    /// The tags of enumerations that were taken for `unsigned`, as they were not yet defined.
    pub guessed_tags: FxHashSet<String>,
    /// How many enumerations have been defined.
    pub enumerations: u32,
    /// The labels that `__label__` declares.
    pub labels: Scoped<LabelId>,
    /// The names that closed blocks have given to something else than an automatic variable.
    pub hiding: FxHashSet<String>,
}

/// One of C's name spaces.
pub struct Scoped<T> {
    /// For each name, its meanings from the outermost, with the depths of their scopes.
    meanings: FxHashMap<String, SmallVec<[(usize, T); 1]>>,
    /// The names that the open inner scopes declare, with their depths.
    declared: Vec<(usize, String)>,
    depth: usize,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Self { meanings: FxHashMap::default(), declared: Vec::new(), depth: 0 }
    }
}

impl<T> Scoped<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)?.last().map(|(_, meaning)| meaning)
    }

    /// The meaning that the innermost scope itself gives a name.
    pub fn get_here(&self, name: &str) -> Option<&T> {
        let (depth, meaning) = self.meanings.get(name)?.last()?;
        (*depth == self.depth).then_some(meaning)
    }

    pub fn declare(&mut self, name: &str, meaning: T) {
        self.meanings.entry(name.to_owned()).or_default().push((self.depth, meaning));
        if self.depth > 0 {
            self.declared.push((self.depth, name.to_owned()));
        }
    }

    fn close(&mut self, mut forget: impl FnMut(String, T)) {
        while let Some((_, name)) = self.declared.pop_if(|(depth, _)| *depth == self.depth) {
            if let Some((_, meaning)) = self.meanings.get_mut(&name).and_then(SmallVec::pop) {
                forget(name, meaning);
            }
        }
        self.depth -= 1;
    }
}

impl Names {
    pub fn open(&mut self) {
        self.ordinary.depth += 1;
        self.tags.depth += 1;
        self.labels.depth += 1;
    }

    pub fn close(&mut self) {
        self.ordinary.close(|name, meaning| {
            if let Binding::Typedef(_) | Binding::Symbol(_) | Binding::Enumerator(..) = meaning {
                self.hiding.insert(name);
            }
        });
        self.tags.close(|_, _| {});
        self.labels.close(|_, _| {});
    }

    pub fn is_at_file_scope(&self) -> bool {
        self.ordinary.depth == 0
    }

    pub fn typedef(&self, name: &str) -> Option<&Type> {
        if let Binding::Typedef(ty) = self.ordinary.get(name)? { Some(ty) } else { None }
    }
}
