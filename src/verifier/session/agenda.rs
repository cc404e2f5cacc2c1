//! What a session has to answer, once the program has been read.
//!
//! The program is lowered once for all the questions that read it alike. A question about an
//! automaton becomes one for each violation that the automaton can report on this program.

use std::sync::Arc;

use super::Question;
use crate::analysis::observer::Observer;
use crate::ir::{Emission, Program};
use crate::task::{Automaton, Claim, Property};

pub struct Agenda {
    /// Each with the index of the question that it comes from.
    pub questions: Vec<(usize, Question)>,
    /// What the user should know, and is no answer.
    pub notes: Vec<String>,
    /// The error is the reason for which every answer is UNKNOWN.
    pub(super) programs: Result<Vec<Program>, String>,
    /// By question, the index of its program.
    chosen: Vec<usize>,
}

impl Agenda {
    pub(super) fn new<E>(
        asked: &[Question],
        load: impl Fn(&Question) -> Result<Program, E>,
    ) -> Result<Self, E> {
        let (mut questions, mut notes, mut programs, mut chosen, mut keys) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (origin, question) in asked.iter().enumerate() {
            let Question { property, entry } = question;
            let key = (*property == Property::NoOverflow, entry, property.automaton());
            let index = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if index == keys.len() {
                programs.push(load(question)?);
                keys.push(key);
            }
            let mut properties = vec![property.clone()];
            if let Some(automaton) = property.automaton() {
                let program = &programs[index];
                notes.extend_from_slice(&program.monitor.notes);
                properties =
                    claims(automaton, program).into_iter().map(Property::Automaton).collect();
            }
            for property in properties {
                questions.push((origin, Question { property, entry: entry.clone() }));
                chosen.push(index);
            }
        }
        let placed = questions.iter().zip(&chosen);
        notes.extend(vacuous(placed.map(|((_, question), &index)| (question, &programs[index]))));
        Ok(Self { questions, notes, programs: Ok(programs), chosen })
    }

    pub(super) fn failed(asked: &[Question], reason: String) -> Self {
        let questions = asked.iter().cloned().enumerate().collect();
        Self { questions, notes: Vec::new(), programs: Err(reason), chosen: Vec::new() }
    }

    /// The index of a question's program.
    pub(super) fn chosen(&self, question: usize) -> usize {
        self.chosen[question]
    }

    /// The indices of the questions, by the search that answers them.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let shared = |index: usize| {
            self.questions[index].1.property.forbids_only_calls().then_some(self.chosen[index])
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for index in 0..self.questions.len() {
            let is_company = |group: &&mut Vec<usize>| {
                shared(index).is_some() && shared(group[0]) == shared(index)
            };
            match groups.iter_mut().find(is_company) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        groups
    }
}

/// Notes on the questions that forbid nothing in the program. A function's name may be misspelt,
/// and a build may have compiled the assertions away.
fn vacuous<'a>(asked: impl Iterator<Item = (&'a Question, &'a Program)>) -> Vec<String> {
    let (mut notes, mut names) = (Vec::new(), Vec::new());
    let asked: Vec<_> = asked.collect();
    for &(Question { property, .. }, program) in &asked {
        let is_absent = || Observer::new(program, property).forbidden().next().is_none();
        match property {
            Property::UnreachCall(name) if is_absent() => names.push(format!("`{name}`")),
            // They are among the default questions, where their absence is no news.
            Property::Assertions if asked.len() == 1 && is_absent() => {
                notes.push("no assertion is left to check; is NDEBUG defined?".into());
            }
            _ => {}
        }
    }
    if !names.is_empty() {
        notes.push(format!("the program never calls {}", names.join(", ")));
    }
    notes
}

/// The violations that an automaton can report on the program that it is woven into, in the order
/// of their lines. There is at least one.
fn claims(automaton: &Arc<Automaton>, program: &Program) -> Vec<Claim> {
    let emissions = program.monitor.emissions.values();
    let mut emissions: Vec<_> = emissions.filter(|each| automaton.forbids(&each.signal)).collect();
    emissions.sort_by_key(|emission| emission.line);
    let claim = |Emission { signal, number, .. }: &Emission| Claim {
        automaton: Arc::clone(automaton),
        signal: signal.clone(),
        number: *number,
    };
    let mut claims: Vec<_> = emissions.into_iter().map(claim).collect();
    claims.extend(claims.is_empty().then(|| Claim::whole(Arc::clone(automaton))));
    claims
}
