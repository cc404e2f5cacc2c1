//! Finds what a program does that an automaton may react to, and where.
//!
//! A call is an event if the user's program makes it, by name or through a pointer, or if the
//! library calls back. What library models call among themselves is none.

use std::collections::BTreeSet;

use super::{Spelling, TAG, UNWRITTEN, Weaver};
use crate::ir::{
    Allocation, Body, Callee, Expr, FuncId, Function, InputKind, Instr, Location, Pc, Place,
    Position, Program,
};
use crate::task::Event;

/// An event comes before an instruction.
pub struct Hook {
    pub at: Location,
    pub event: usize,
    /// For a call through a pointer, the function that the event is about.
    pub only_if: Option<FuncId>,
}

struct Finder<'a> {
    weaver: &'a Weaver,
    program: &'a Program,
    /// The watched functions whose address is taken.
    pointees: BTreeSet<FuncId>,
    events: Vec<Event>,
    hooks: Vec<Hook>,
}

/// The events, with those in code that never runs, and the hooks in the order of the code. It takes
/// the tags out of the program.
pub fn find(weaver: &Weaver, program: &mut Program) -> (Vec<Event>, Vec<Hook>) {
    let (spellings, tags) = (weaver.spellings.take(), untag(program));
    let pointees = pointees(program).into_iter();
    let is_watched = |&id: &FuncId| program.names(id).any(|name| weaver.watches(name));
    let pointees = pointees.filter(is_watched).collect();
    let mut finder = Finder { weaver, program, pointees, events: Vec::new(), hooks: Vec::new() };
    let mut tags = tags.into_iter().peekable();
    for (function, code) in program.numbered_functions() {
        for at in (0..code.code.len() as u32).map(|pc| Location { function, pc: Pc(pc) }) {
            let tag = tags.next_if(|(tagged, _)| *tagged == at);
            finder.visit(at, tag.map(|(_, index)| &spellings[index]));
        }
    }
    for spelling in spellings.iter().filter(|spelling| spelling.name.is_some()) {
        finder.events.push(finder.spelled(spelling));
    }
    (finder.events, finder.hooks)
}

/// The instructions that make the calls which have a spelling, each with the index of that.
fn untag(program: &mut Program) -> Vec<(Location, usize)> {
    let is_tag = |function: &Function| function.name == TAG && function.body == Body::Model;
    let tag = program.functions.iter().position(is_tag).map(|index| FuncId(index as u32));
    let mut tags = Vec::new();
    for (function, code) in (0..).map(FuncId).zip(&mut program.functions) {
        let mut pending = None;
        for (pc, edge) in (0..).map(Pc).zip(&mut code.code) {
            match &edge.instr {
                Instr::Call { callee: Callee::Direct(id), arguments, .. } if Some(*id) == tag => {
                    pending = arguments[0].as_const().map(|index| index as usize);
                    edge.instr = Instr::Skip;
                }
                // Only straight code, which passes the arguments, comes between.
                Instr::Call { .. }
                | Instr::Input { kind: InputKind::Environment, .. }
                | Instr::Allocate { kind: Allocation::Stack { .. }, .. }
                | Instr::Unsupported(_) => {
                    tags.extend(pending.take().map(|index| (Location { function, pc }, index)));
                }
                _ => {}
            }
        }
    }
    tags
}

fn pointees(program: &Program) -> BTreeSet<FuncId> {
    let mut pointees = BTreeSet::new();
    let mut note = |operand: &Expr| {
        operand.walk(&mut |expr| {
            if let Expr::Address(_, Place::Function(id)) = expr {
                pointees.insert(*id);
            }
        });
    };
    let code = program.functions.iter().flat_map(|function| &function.code);
    code.for_each(|edge| edge.instr.for_each_operand(&mut note));
    let initial = program.globals.iter().flat_map(|global| global.initial.iter().flatten());
    initial.for_each(|(_, value)| note(value));
    pointees
}

impl Finder<'_> {
    fn visit(&mut self, at: Location, spelling: Option<&Spelling>) {
        let program = self.program;
        let is_users = |id| program.function(id).body == Body::Source;
        match &program.edge(at).instr {
            &Instr::Call { callee: Callee::Direct(id), .. } => {
                let is_watched =
                    spelling.is_some() || self.weaver.watches(&program.function(id).name);
                if is_watched && (is_users(at.function) || is_users(id)) {
                    let is_named = spelling.is_none_or(|spelling| spelling.name.is_some());
                    self.add(at, self.call(at, id, spelling, is_named), None);
                }
            }
            Instr::Call { callee: Callee::Indirect(_, floats), arguments, result } => {
                let result =
                    result.map(|reg| program.function(at.function).registers[reg.index()].width);
                // Any other callee is unsupported, which rules out TRUE.
                let fits = |id: &FuncId| program.function(*id).fits(*floats, arguments, result);
                for id in Vec::from_iter(self.pointees.iter().copied().filter(fits)) {
                    self.add(at, self.call(at, id, spelling, false), Some(id));
                }
            }
            Instr::Halt(_) => {
                let (statement, file) = ("the end of the program".into(), UNWRITTEN.into());
                self.add(at, Event { is_exit: true, statement, file, ..Event::default() }, None);
            }
            _ => {
                if let Some(spelling) = spelling {
                    self.add(at, self.spelled(spelling), None);
                }
            }
        }
    }

    fn add(&mut self, at: Location, event: Event, only_if: Option<FuncId>) {
        self.hooks.push(Hook { at, event: self.events.len(), only_if });
        self.events.push(event);
    }

    /// A call by the library stands where the callee begins. One that `is_named` is no call of the
    /// callee's other aliases, so that two names for one stub stay apart.
    fn call(&self, at: Location, id: FuncId, spelling: Option<&Spelling>, is_named: bool) -> Event {
        let Function { name, parameters, .. } = self.program.function(id);
        let mut event = spelling.map_or_else(
            || {
                let is_users = self.program.function(at.function).body == Body::Source;
                let at = if is_users { at } else { Location { function: id, pc: Pc::ENTRY } };
                let arguments = vec![UNWRITTEN.to_owned(); parameters.len()];
                let statement = format!("{name}({});", arguments.join(", "));
                Event { arguments, statement, ..self.placed(self.program.edge(at).origin.start) }
            },
            |spelling| self.spelled(spelling),
        );
        let names = self.program.names(id).take(if is_named { 1 } else { usize::MAX });
        event.callee.extend(names.cloned());
        event
    }

    fn spelled(&self, Spelling { name, arguments, text, at }: &Spelling) -> Event {
        let (callee, arguments) = (Vec::from_iter(name.clone()), arguments.clone());
        Event { callee, arguments, statement: format!("{text};"), ..self.placed(*at) }
    }

    fn placed(&self, at: Position) -> Event {
        let file = self.program.sources.files[at.file.index()].path.display().to_string();
        Event { file, line: at.line, ..Event::default() }
    }
}
