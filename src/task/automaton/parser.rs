//! Tokens to automata. Whatever else the language has is refused by its name.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::lexer::{self, Token};
use super::{Automaton, End, Event, Pattern, State, Template, Transition, Trigger};
use crate::task::InputError;
use crate::task::input::MAX_NESTING;

type Result<T> = std::result::Result<T, InputError>;

/// The keywords of the language that have no meaning here.
const UNSUPPORTED: &str = "#include ASSERT ASSUME BREAK CHECK COVERS_LINES DO ENTRY EVAL \
    INVARIANT IS_TARGET_STATE LABEL LOCAL MODIFY STOP TARGET == !=";

struct Parser<'t> {
    file: &'t Path,
    tokens: Vec<(Token<'t>, usize)>,
    next: usize,
    /// The states of the automaton at hand, numbered as they are mentioned.
    numbers: FxHashMap<&'t str, usize>,
    /// By number: the name, the line of its first mention, and its definition.
    states: Vec<(&'t str, usize, Option<State>)>,
}

pub fn parse(file: &Path, text: &str) -> Result<Vec<Automaton>> {
    let (tokens, numbers) = (lexer::tokens(text), FxHashMap::default());
    let mut parser = Parser { file, tokens, next: 0, numbers, states: Vec::new() };
    let mut automata: Vec<Automaton> = Vec::new();
    while automata.is_empty() || parser.peek() != Token::End {
        let automaton = parser.automaton()?;
        if automata.iter().any(|earlier| earlier.name == automaton.name) {
            let cause = format!("the automaton `{}` is defined twice", automaton.name);
            return Err(InputError::at(file, automaton.line, cause));
        }
        automata.push(automaton);
    }
    Ok(automata)
}

impl<'t> Parser<'t> {
    fn automaton(&mut self) -> Result<Automaton> {
        let line = self.line();
        if self.peek() == Token::Word("CHECK") {
            return Err(self.fault("this looks like a property file, which goes with --property"));
        }
        let _ = self.accept("CONTROL") || self.accept("OBSERVER");
        self.expect("AUTOMATON")?;
        let name = self.name()?.to_owned();
        self.expect("INITIAL STATE")?;
        let initial = self.state_number()?;
        self.expect(";")?;
        while self.accept("STATE") {
            self.state()?;
        }
        if !self.accept("END") {
            return Err(self.unexpected("`STATE` or `END AUTOMATON`"));
        }
        self.expect("AUTOMATON")?;
        self.numbers.clear();
        let states = self.states.drain(..).map(|(name, line, state)| {
            let cause = || format!("the state `{name}` is not defined");
            state.ok_or_else(|| InputError::at(self.file, line, cause()))
        });
        let states = states.collect::<Result<_>>()?;
        Ok(Automaton { name, file: self.file.into(), line, initial, states })
    }

    fn state(&mut self) -> Result<()> {
        let uses_all = self.accept("USEALL") || !self.accept("USEFIRST");
        let (line, number) = (self.line(), self.state_number()?);
        let (name, _, None) = self.states[number] else {
            let cause = format!("the state `{}` is defined twice", self.states[number].0);
            return Err(InputError::at(self.file, line, cause));
        };
        self.expect(":")?;
        let mut state = State { name: name.into(), uses_all, transitions: Vec::new() };
        let mut has_fired = false;
        while !matches!(self.peek(), Token::Word("STATE" | "END") | Token::End) {
            let (line, transition) = (self.line(), self.transition()?);
            // Only calls and the program's end are watched, so no other step may have an effect.
            let fires = (uses_all || !has_fired)
                && transition.trigger.fires(&Event::default(), !has_fired).is_some();
            if fires && !(transition.messages.is_empty() && transition.end == End::Goto(number)) {
                let cause = "a trigger that holds at statements other than calls is not \
                    supported, unless its transition only stays in the state";
                return Err(InputError::at(self.file, line, cause));
            }
            has_fired |= fires;
            state.transitions.push(transition);
        }
        self.states[number].2 = Some(state);
        Ok(())
    }

    fn transition(&mut self) -> Result<Transition> {
        let trigger = self.trigger(0)?;
        self.expect("->")?;
        let mut messages = Vec::new();
        while let Token::Word(action @ ("PRINT" | "PRINTONCE")) = self.peek() {
            self.next += 1;
            messages.push((self.template(&trigger)?, action == "PRINT"));
        }
        let end = if self.accept("GOTO") {
            End::Goto(self.state_number()?)
        } else if !self.accept("ERROR") {
            return Err(self.unexpected("`PRINT`, `PRINTONCE`, `GOTO` or `ERROR`"));
        } else if self.accept("(") {
            let text = self.template(&trigger)?;
            self.expect(")")?;
            End::Error(Some(text))
        } else {
            End::Error(None)
        };
        self.expect(";")?;
        Ok(Transition { trigger, messages, end })
    }

    /// `&&` does not bind tighter than `||` in this language as it does in C, so they do not mix.
    fn trigger(&mut self, depth: usize) -> Result<Trigger> {
        let mut parts = vec![self.operand(depth)?];
        let Token::Mark(operator @ ("&&" | "||")) = self.peek() else { return Ok(parts.remove(0)) };
        while self.accept(operator) {
            parts.push(self.operand(depth)?);
        }
        match (self.peek(), operator) {
            (Token::Mark("&&" | "||"), _) => Err(self.fault("`&&` beside `||` needs parentheses")),
            (_, "&&") => Ok(Trigger::All(parts)),
            _ => Ok(Trigger::Any(parts)),
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Trigger> {
        if depth > MAX_NESTING {
            Err(InputError::too_deep(self.file, self.line()))
        } else if self.accept("MATCH") {
            self.matcher()
        } else if self.accept("TRUE") {
            Ok(Trigger::Always)
        } else if self.accept("FALSE") {
            Ok(Trigger::Not(Box::new(Trigger::Always)))
        } else if self.accept("!") {
            Ok(Trigger::Not(Box::new(self.operand(depth + 1)?)))
        } else if self.accept("(") {
            let inner = self.trigger(depth + 1)?;
            self.expect(")").map(|()| inner)
        } else {
            Err(self.unexpected("a trigger such as `MATCH {f($?)}`"))
        }
    }

    fn matcher(&mut self) -> Result<Trigger> {
        let is_by_name = self.accept("FUNCTIONCALL");
        let trigger = match self.peek() {
            Token::Text(name) if is_by_name => Pattern::any_call_of(name).map(Trigger::Call),
            _ if is_by_name => return Err(self.unexpected("a function's name as a string")),
            Token::Code(code) => Pattern::parse(code).map(Trigger::Call),
            Token::Word("EXIT") => Ok(Trigger::Exit),
            Token::Word("OTHERWISE") => Ok(Trigger::Otherwise),
            Token::Word(word @ ("LABEL" | "ENTRY" | "ASSERT")) => {
                Err(format!("`MATCH {word}` is not supported"))
            }
            Token::Text(_) => Err("`MATCH` with a string is not supported".into()),
            Token::Mark("[") => Err("`MATCH` with a regular expression is not supported".into()),
            _ => return Err(self.unexpected("a pattern in braces")),
        };
        let trigger = trigger.map_err(|cause| self.fault(cause))?;
        self.next += 1;
        Ok(trigger)
    }

    /// One or more strings.
    fn template(&mut self, trigger: &Trigger) -> Result<Template> {
        let (line, mut parts) = (self.line(), Vec::new());
        while let Token::Text(part) = self.peek() {
            parts.push(part);
            self.next += 1;
        }
        if parts.is_empty() {
            return Err(self.unexpected("a string"));
        }
        Template::parse(&parts.concat(), |variable| trigger.binds(variable))
            .map_err(|cause| InputError::at(self.file, line, cause))
    }

    fn state_number(&mut self) -> Result<usize> {
        let (line, name) = (self.line(), self.name()?);
        Ok(*self.numbers.entry(name).or_insert_with(|| {
            self.states.push((name, line, None));
            self.states.len() - 1
        }))
    }

    fn name(&mut self) -> Result<&'t str> {
        let Token::Word(name) = self.peek() else { return Err(self.unexpected("a name")) };
        self.next += 1;
        Ok(name)
    }

    fn expect(&mut self, words: &str) -> Result<()> {
        let is_there = words.split(' ').all(|word| self.accept(word));
        if is_there { Ok(()) } else { Err(self.unexpected(&format!("`{words}`"))) }
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = [Token::Word(text), Token::Mark(text)].contains(&self.peek());
        self.next += usize::from(is_there);
        is_there
    }

    fn peek(&self) -> Token<'t> {
        self.tokens[self.next].0
    }

    fn line(&self) -> usize {
        self.tokens[self.next].1
    }

    fn unexpected(&self, wanted: &str) -> InputError {
        match self.peek() {
            Token::Word(word) | Token::Mark(word) if UNSUPPORTED.split(' ').any(|w| w == word) => {
                self.fault(format!("`{word}` is not supported"))
            }
            found => self.fault(format!("expected {wanted}, but found {found}")),
        }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::at(self.file, self.line(), cause)
    }
}
