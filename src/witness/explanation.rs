//! A failure in the words and places of the source, as plain data that outlives the program.
//! Its fields are those of the `counterexample` in `verify --json`.

use serde::Serialize;

use super::describe::Describer;
use super::sources::{SourceTexts, Span};
use super::values;
use crate::analysis::machine::{Failure, Move, Reading, Source};
use crate::ir::{Location, Program};

/// The most frames that are kept from each end of a call stack.
const STACK_END: usize = 10;

/// Why an execution is wrong, and how to get there.
#[derive(Debug, Serialize)]
pub struct Explanation {
    /// A name for the kind of fault that programs can rely on.
    pub(super) kind: &'static str,
    pub(super) message: String,
    /// What the faulty construct does, with sizes and offsets.
    pub(super) detail: String,
    /// `None` after `main` has returned.
    pub(super) location: Option<Span>,
    /// Where the object was made and where it died.
    pub(super) history: Vec<Event>,
    /// Innermost first.
    pub(super) stack: Vec<StackFrame>,
    pub(super) inputs: Vec<Input>,
    pub(super) inputs_are_complete: bool,
    /// Which thread ran when. It is empty if there was only one.
    pub(super) interleaving: Vec<Stretch>,
    /// Whether no stretch before the last is left out.
    pub(super) interleaving_is_complete: bool,
    /// What the `PRINT`s of a specification automaton say along the way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) messages: Vec<String>,
    #[serde(skip)]
    pub(super) texts: SourceTexts,
}

#[derive(Debug, Serialize)]
pub(super) struct Event {
    pub event: &'static str,
    pub location: Span,
}

#[derive(Debug, Serialize)]
pub(super) struct StackFrame {
    /// Counted from the innermost. The middle of a deep stack is left out.
    pub depth: usize,
    pub function: String,
    pub location: Span,
}

/// A part of the execution in which one thread ran.
#[derive(Debug, Serialize)]
pub(super) struct Stretch {
    /// Counted from 0 in the order of creation.
    pub thread: u32,
    pub function: String,
    /// Its first and its last use of memory.
    pub first: Span,
    pub last: Span,
}

/// An arbitrary value that the execution used.
#[derive(Debug, Serialize)]
pub(super) struct Input {
    pub name: String,
    #[serde(rename = "type")]
    pub c_type: &'static str,
    pub value: String,
    pub uninitialised: bool,
    /// Whether it steers a library function, and is not what that delivers.
    #[serde(skip)]
    pub is_detail: bool,
    pub location: Option<Span>,
}

impl Explanation {
    pub fn new(program: &Program, failure: &Failure) -> Self {
        let describer = Describer { program };
        let description = describer.failure(failure);
        let location = failure.stack.first().map(|&at| Span::of_instruction(program, at));
        let mut texts = SourceTexts::default();
        let stack = stack(program, &failure.stack);
        let events = description.history.iter().map(|event| &event.location);
        stack.iter().map(|frame| &frame.location).chain(events).for_each(|span| texts.load(span));
        let inputs =
            failure.readings.iter().filter_map(|reading| input(describer, reading, &mut texts));
        Self {
            kind: description.kind,
            message: description.message,
            detail: description.detail,
            location,
            history: description.history,
            stack,
            inputs: inputs.collect(),
            inputs_are_complete: !failure.readings_are_cut,
            interleaving: interleaving(program, &failure.moves),
            interleaving_is_complete: !failure.moves_are_cut,
            messages: Vec::new(),
            texts,
        }
    }

    /// The arbitrary values that the program has received, unless there were too many to keep.
    pub fn input_values(&self) -> Option<Vec<String>> {
        let given = self.inputs.iter().filter(|input| !input.is_detail);
        self.inputs_are_complete.then(|| given.map(|input| input.value.clone()).collect())
    }

    /// Whether both show one kind of fault at one place, by whatever way they get there.
    pub fn is_same_fault(&self, other: &Self) -> bool {
        (self.kind, &self.message, &self.location) == (other.kind, &other.message, &other.location)
    }
}

fn stack(program: &Program, locations: &[Location]) -> Vec<StackFrame> {
    let is_kept = |depth| depth < STACK_END || depth + STACK_END >= locations.len();
    let kept = locations.iter().enumerate().filter(|&(depth, _)| is_kept(depth));
    kept.map(|(depth, &at)| StackFrame {
        depth,
        function: program.function(at.function).name.clone(),
        location: Span::of_instruction(program, at),
    })
    .collect()
}

fn interleaving(program: &Program, moves: &[Move]) -> Vec<Stretch> {
    let stretch = |moves: &[Move]| Stretch {
        thread: moves[0].thread,
        function: program.function(moves[0].routine).name.clone(),
        first: Span::of_instruction(program, moves[0].at),
        last: Span::of_instruction(program, moves[moves.len() - 1].at),
    };
    moves.chunk_by(|a, b| a.thread == b.thread).map(stretch).collect()
}

/// `None` for a choice that only a library model knows the meaning of.
fn input(describer: Describer<'_>, reading: &Reading, texts: &mut SourceTexts) -> Option<Input> {
    let program = describer.program;
    let location = reading.site.at.map(|at| Span::of_instruction(program, at));
    let (name, uninitialised) = match reading.source {
        Source::Environment(at) => {
            let name = match (reading.site.library, &location) {
                (Some(function), _) => describer.library_input(function, at)?,
                (None, Some(call)) => texts.quote(call).unwrap_or_else(|| "an input".into()),
                (None, None) => format!("the command line: {}", describer.receiver(at)?),
            };
            (name, false)
        }
        Source::Register(function, reg) => {
            (describer.register(function, reg), function != program.start)
        }
        Source::Memory { block, offset, external } => {
            (describer.part_of(&block, offset, reading.width.bytes()), !external)
        }
    };
    let is_detail = matches!(reading.source, Source::Environment(at)
        if reading.site.library.is_some() && describer.receiver(at).is_some_and(|it| it != "value"));
    Some(Input {
        is_detail,
        name,
        c_type: values::c_type(reading.kind, reading.width, program.data_model),
        value: values::literal(reading.kind, reading.width, reading.bits),
        uninitialised,
        location,
    })
}
