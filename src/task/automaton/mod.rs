//! Specification automata, in the part of CPAchecker's language that is about calls: what they say,
//! and what one does on an event. Patterns are about the text of a call, never about its values.

mod lexer;
mod parser;
mod pattern;
mod template;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{InputError, one_line, read_text};
use pattern::{Bindings, Pattern};
use template::Template;

const MAX_MEGABYTES: u64 = 1;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub name: String,
    /// Where it begins.
    pub file: PathBuf,
    pub line: usize,
    pub initial: usize,
    states: Vec<State>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct State {
    name: String,
    /// Whether every transition that matches is taken, or only the first.
    uses_all: bool,
    transitions: Vec<Transition>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Transition {
    trigger: Trigger,
    /// Each with whether it is a `PRINT`, which repeats.
    messages: Vec<(Template, bool)>,
    end: End,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum End {
    Goto(usize),
    Error(Option<Template>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Trigger {
    Always,
    Call(Pattern),
    Exit,
    /// No earlier transition of the state has matched.
    Otherwise,
    Not(Box<Trigger>),
    All(Vec<Trigger>),
    Any(Vec<Trigger>),
}

/// Something that a program does.
#[derive(Clone, Debug, Default)]
pub struct Event {
    /// The names under which the callee is known. There are none unless it is a call.
    pub callee: Vec<String>,
    pub arguments: Vec<String>,
    pub is_exit: bool,
    pub statement: String,
    pub file: String,
    pub line: u32,
}

/// What an automaton says on an event, with its variables filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Signal {
    Error(Option<String>),
    Message(String),
}

/// What one state makes of an event.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reaction {
    /// In order, each with whether it repeats.
    pub signals: Vec<(Signal, bool)>,
    pub successors: Vec<usize>,
}

/// That an automaton never gives a signal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub automaton: Arc<Automaton>,
    pub signal: Signal,
    /// The number that all the calls with this signal have, if they have the same.
    pub number: Option<u64>,
}

impl Automaton {
    /// The automata of a file, of which there is at least one.
    pub fn read(file: &Path) -> Result<Vec<Arc<Self>>, InputError> {
        let automata = parser::parse(file, &read_text(file, MAX_MEGABYTES)?)?;
        Ok(automata.into_iter().map(Arc::new).collect())
    }

    pub fn state_name(&self, state: usize) -> &str {
        &self.states[state].name
    }

    /// The functions that its patterns name.
    pub fn functions(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.patterns().map(|pattern| pattern.function.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// A note on each pattern that matches none of the events, and so is likely to be a mistake.
    pub fn idle_patterns(&self, events: &[Event]) -> Vec<String> {
        let is_idle =
            |pattern: &&Pattern| events.iter().all(|event| pattern.matches(event).is_none());
        let note = |Pattern { function, text, .. }: &Pattern| match events
            .iter()
            .find(|event| event.callee.contains(function))
        {
            None => format!("{} names `{function}`, which the program never calls", self.name),
            Some(Event { statement, line, .. }) => format!(
                "no call matches `{text}` of {}; after preprocessing, the one in line {line} \
                    reads `{statement}`",
                self.name
            ),
        };
        let notes = BTreeSet::from_iter(self.patterns().filter(is_idle).map(note));
        notes.into_iter().map(|note| one_line(&note)).collect()
    }

    /// Whether the signal is a violation. Messages are, unless the automaton has an `ERROR`.
    pub fn forbids(&self, signal: &Signal) -> bool {
        let is_error = |transition: &Transition| matches!(transition.end, End::Error(_));
        matches!(signal, Signal::Error(_)) || !self.transitions().any(is_error)
    }

    /// It stays where it is if no transition matches.
    pub fn react(&self, state: usize, event: &Event) -> Reaction {
        let mut reaction = Reaction::default();
        let taken = self.states[state].taken(event);
        reaction.successors.extend(taken.is_empty().then_some(state));
        for (Transition { messages, end, .. }, bindings) in taken {
            let fill = |template: &Template| template.fill(event, &bindings);
            let messages = messages.iter().map(|(text, all)| (Signal::Message(fill(text)), *all));
            reaction.signals.extend(messages);
            match end {
                End::Goto(next) => reaction.successors.push(*next),
                End::Error(text) => {
                    reaction.signals.push((Signal::Error(text.as_ref().map(fill)), false));
                }
            }
        }
        reaction
    }

    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.transitions().flat_map(|transition| transition.trigger.patterns())
    }

    fn transitions(&self) -> impl Iterator<Item = &Transition> {
        self.states.iter().flat_map(|state| &state.transitions)
    }
}

impl State {
    fn taken<'e>(&self, event: &'e Event) -> Vec<(&Transition, Bindings<'e>)> {
        let mut taken = Vec::new();
        for transition in &self.transitions {
            if self.uses_all || taken.is_empty() {
                let bindings = transition.trigger.fires(event, taken.is_empty());
                taken.extend(bindings.map(|bindings| (transition, bindings)));
            }
        }
        taken
    }
}

impl Trigger {
    fn fires<'e>(&self, event: &'e Event, is_first: bool) -> Option<Bindings<'e>> {
        let fires = |part: &Self| part.fires(event, is_first);
        match self {
            Self::Always => Some(Bindings::new()),
            Self::Call(pattern) => pattern.matches(event),
            Self::Exit => event.is_exit.then(Bindings::new),
            Self::Otherwise => is_first.then(Bindings::new),
            Self::Not(part) => fires(part).is_none().then(Bindings::new),
            Self::All(parts) => {
                let all: Option<Vec<_>> = parts.iter().map(fires).collect();
                Some(all?.into_iter().flatten().collect())
            }
            Self::Any(parts) => parts.iter().find_map(fires),
        }
    }

    /// Whether it gives the variable a value whenever it fires.
    fn binds(&self, variable: u32) -> bool {
        match self {
            Self::Call(pattern) => pattern.binds(variable),
            Self::All(parts) => parts.iter().any(|part| part.binds(variable)),
            Self::Any(parts) => parts.iter().all(|part| part.binds(variable)),
            Self::Always | Self::Exit | Self::Otherwise | Self::Not(_) => false,
        }
    }

    fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Call(pattern) => vec![pattern],
            Self::Not(part) => part.patterns(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::patterns).collect(),
            Self::Always | Self::Exit | Self::Otherwise => Vec::new(),
        }
    }
}

impl Event {
    /// The `7` of `error(7)` and of `error_7()`.
    pub fn number(&self) -> Option<u64> {
        match self.arguments.first() {
            Some(text) => text.parse().ok().filter(|number: &u64| number.to_string() == *text),
            None => number_in(self.callee.first()?),
        }
    }
}

/// The number with which a name ends.
pub fn number_in(name: &str) -> Option<u64> {
    name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
}

impl Signal {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Error(text) => text.as_deref(),
            Self::Message(text) => Some(text),
        }
    }
}

impl Claim {
    /// What stands for all the claims of an automaton until the program has been read, and after
    /// that if there are none.
    pub fn whole(automaton: Arc<Automaton>) -> Self {
        Self { automaton, signal: Signal::Error(None), number: None }
    }

    /// The claim of an automaton that displays as this name.
    pub fn named(automaton: &Arc<Automaton>, name: &str) -> Option<Self> {
        let signal = match name.strip_prefix(&automaton.name)? {
            "" => Signal::Error(None),
            quoted => {
                let text = quoted.strip_prefix(" \"")?.strip_suffix('"')?;
                let message = Signal::Message(text.into());
                if automaton.forbids(&message) { message } else { Signal::Error(Some(text.into())) }
            }
        };
        Some(Self { signal, ..Self::whole(Arc::clone(automaton)) })
    }
}

/// Its name in a result line and in a witness.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.automaton.name)?;
        self.signal.text().map_or(Ok(()), |text| write!(f, " \"{text}\""))
    }
}
