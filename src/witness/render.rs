//! An explanation as a compiler would print it.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::explanation::{Explanation, Input, Stretch};
use super::sources::Span;
use crate::task::Violation;

/// The most lines of inputs, of messages, and of an interleaving, that are printed.
const MAX_NOTE_LINES: usize = 40;

/// Whether text may hold a terminal's colour codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Never,
    Always,
}

/// Words about one place in the source.
struct Label<'e> {
    span: &'e Span,
    kind: AnnotationKind,
    text: String,
}

impl Explanation {
    /// An error if the failure is this violation, and otherwise a warning of undefined behaviour.
    pub fn render(&self, violation: Option<Violation>, colour: Colour) -> String {
        let title = match violation {
            Some(violation) => Level::ERROR.primary_title(&self.message).id(violation.to_string()),
            None => Level::WARNING.primary_title(format!("undefined behaviour: {}", self.message)),
        };
        let notes = [
            self.location.is_none().then(|| self.detail.clone()),
            self.stack_note(),
            self.messages_note(),
            self.inputs_note(),
            self.interleaving_note(),
        ];
        let notes = notes.into_iter().flatten().map(|note| Level::NOTE.message(printable(&note)));
        let renderer = match colour {
            Colour::Never => Renderer::plain(),
            Colour::Always => Renderer::styled(),
        };
        renderer.render(&[title.elements(self.quotations()).elements(notes)])
    }

    /// The labelled source, file by file, beginning with the file of the fault.
    fn quotations(&self) -> Vec<Element<'_>> {
        let fault = self.location.iter().map(|span| Label {
            span,
            kind: AnnotationKind::Primary,
            text: self.detail.clone(),
        });
        let history = self.history.iter().map(|event| Label {
            span: &event.location,
            kind: AnnotationKind::Context,
            text: format!("{} here", event.event),
        });
        let mut labels: Vec<_> = fault.chain(history).collect();
        let mut elements = Vec::new();
        while let Some(file) = labels.first().map(|label| &label.span.file) {
            let here: Vec<_> = labels.extract_if(.., |label| label.span.file == *file).collect();
            match self.snippet(&here) {
                Some(snippet) => elements.push(snippet),
                None => elements.extend(here.into_iter().flat_map(Label::without_source)),
            }
        }
        elements
    }

    fn snippet(&self, labels: &[Label<'_>]) -> Option<Element<'_>> {
        let first = labels.first()?.span;
        let mut snippet = Snippet::source(self.texts.find(first)?.0);
        for label in labels {
            let (_, range) = self.texts.find(label.span)?;
            snippet = snippet.annotation(label.kind.span(range).label(label.text.clone()));
        }
        Some(snippet.path(first.file.display().to_string()).into())
    }

    fn stack_note(&self) -> Option<String> {
        let mut note = String::from("call stack:");
        let mut next_depth = 0;
        for frame in &self.stack {
            if frame.depth > next_depth {
                let _ = write!(note, "\n  ... {} more calls", frame.depth - next_depth);
            }
            let _ = write!(note, "\n  {} at {}", frame.function, frame.location);
            next_depth = frame.depth + 1;
        }
        (!self.stack.is_empty()).then_some(note)
    }

    fn messages_note(&self) -> Option<String> {
        let left_out = self.messages.len().saturating_sub(MAX_NOTE_LINES);
        let gap = if left_out > 0 { format!("\n  ... {left_out} earlier ones") } else { "".into() };
        let shown = self.messages[left_out..].join("\n  ");
        (!self.messages.is_empty()).then(|| format!("printed on the way:{gap}\n  {shown}"))
    }

    pub(super) fn inputs_note(&self) -> Option<String> {
        let lines: Vec<_> = self.inputs.iter().map(Input::line).collect();
        let mut note = String::from("inputs:");
        let mut shown = 0;
        for repeated in lines.chunk_by(|a, b| a == b).take(MAX_NOTE_LINES) {
            let _ = match repeated {
                [line] => write!(note, "\n  {line}"),
                _ => write!(note, "\n  {}, {} times", repeated[0], repeated.len()),
            };
            shown += repeated.len();
        }
        if shown < lines.len() || !self.inputs_are_complete {
            note += "\n  ... and more";
        }
        (shown > 0).then_some(note)
    }

    fn interleaving_note(&self) -> Option<String> {
        let (last, earlier) = self.interleaving.split_last()?;
        let is_cut = earlier.len() > MAX_NOTE_LINES || !self.interleaving_is_complete;
        let lines = earlier.iter().take(MAX_NOTE_LINES).map(Stretch::line);
        let lines =
            lines.chain(is_cut.then(|| "... and more, and then".into())).chain([last.line()]);
        Some(lines.fold("interleaving:".into(), |note, line| format!("{note}\n  {line}")))
    }
}

impl Label<'_> {
    fn without_source<'a>(self) -> [Element<'a>; 2] {
        let origin = Origin::path(self.span.file.display().to_string())
            .line(self.span.line as usize)
            .char_column(self.span.column as usize);
        [origin.into(), Level::NOTE.message(printable(&self.text)).into()]
    }
}

impl Input {
    fn line(&self) -> String {
        let Self { name, c_type, value, .. } = self;
        let state = if self.uninitialised { ", uninitialised" } else { "" };
        let place = self.location.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
        format!("{name} = {value} ({c_type}{state}){place}")
    }
}

impl Stretch {
    fn line(&self) -> String {
        let Self { thread, function, first, last } = self;
        let is_one_line = (&first.file, first.line) == (&last.file, last.line);
        let end = if is_one_line { String::new() } else { format!(" to {last}") };
        format!("thread {thread} ({function}): {first}{end}")
    }
}

/// The renderer passes notes on as they are, and they quote the user's names and files.
fn printable(note: &str) -> String {
    note.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
