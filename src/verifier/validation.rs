//! Validates a witness: builds it into the program, and has the engines analyse the result.
//!
//! So the contract holds here too. FALSE is a replayed execution that the witness describes, or
//! that breaks one of its invariants, and TRUE has covered all executions.

use super::session::{Finding, Question, Session};
use crate::analysis::observer::{Awaited, FAILED_ASSERTION, Observer, Places};
use crate::frontend::watch::{self, Itinerary, Probes, Unreadable};
use crate::ir::{Expr, Instr, Location, Pc, Program};
use crate::task::{InputError, Property, Verdict, Violation, one_line};
use crate::witness::exchange::graphml::{Automaton, Matched, Reading};
use crate::witness::exchange::yaml::{self, Sequence};
use crate::witness::exchange::{Content, Layout, Witness};

/// The witness or the program is at fault, and the message says which.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Witness(#[from] InputError),
    #[error(transparent)]
    Program(#[from] crate::frontend::Error),
}

#[derive(Clone, Copy)]
pub struct Validation<'a> {
    pub session: Session<'a>,
    pub question: &'a Question,
    pub witness: &'a Witness,
    /// Tells the user something that is no answer.
    pub note: fn(&str),
}

impl Validation<'_> {
    /// It needs a large stack.
    pub fn answer(self) -> Result<Finding, Error> {
        let finding = self.verdict()?;
        let claims_proof = matches!(self.witness.content, Content::Invariants(_));
        let judgement = match (&finding.verdict, claims_proof) {
            (Verdict::True, true) | (Verdict::False(_), false) => Some("confirmed"),
            (Verdict::True, false) | (Verdict::False(_), true) => Some("refuted"),
            (Verdict::Unknown(_), _) => None,
        };
        Ok(Finding { judgement, ..finding })
    }

    fn verdict(self) -> Result<Finding, Error> {
        let Session { files, options, .. } = self.session;
        let (sites, sources) = watch::sites(files, &options.reading(self.question))?;
        let aliases = self.witness.header.identify(files).map_err(|cause| self.fault(cause))?;
        let layout = Layout::new(sites, sources, &self.question.entry, &aliases);
        let unsupported = |what| Finding::unknown(format!("unsupported: a witness with {what}"));
        match (&self.witness.content, &self.question.property) {
            (_, Property::Unsupported(name)) => {
                Ok(Finding::unknown(format!("unsupported property: {name}")))
            }
            (Content::Unsupported(what), _) => Ok(unsupported(what)),
            (Content::Sequence(_), Property::MemCleanup) => {
                Err(self.fault("format 2.0 has no violations of valid-memcleanup").into())
            }
            (Content::Sequence(sequence), _) => self.sequence(sequence, &layout),
            (Content::Automaton(automaton), _) => self.automaton(automaton, &layout),
            (Content::Invariants(invariants), property) => {
                match yaml::invariant_probes(invariants, &layout)
                    .map_err(|cause| self.fault(cause))?
                {
                    Ok(probes) => {
                        let program = self.load_strictly(probes)?;
                        Ok(self.analyse(
                            &program,
                            &Observer::new(&program, property)
                                .and_forbidding(&program, watch::FAILURE),
                        ))
                    }
                    Err(what) => Ok(unsupported(&what)),
                }
            }
        }
    }

    fn sequence(self, sequence: &Sequence, layout: &Layout) -> Result<Finding, Error> {
        let program =
            self.load_strictly(sequence.probes(layout).map_err(|cause| self.fault(cause))?)?;
        let places = sequence.targets(layout, &program).map_err(|cause| self.fault(cause))?;
        let finding = self.search(&program, watch::SIGNAL, Some(places), false);
        Ok(self.unless_doubtful(finding, &program, self.may_mean_a_leak()))
    }

    /// Tools write assumptions about variables of their own, so those are passed over.
    fn automaton(self, automaton: &Automaton, layout: &Layout) -> Result<Finding, Error> {
        let matched = self.matched(automaton, layout)?;
        if let Some(line) = matched.first_unchecked() {
            (self.note)(&format!(
                "passing over edges that fit no operation, such as one at line {line}"
            ));
        }
        let (program, unreadable) = self.load(matched.probes(Reading::Narrow), None)?;
        if let Some(first) = unreadable.first() {
            let example = describe(first, &program);
            (self.note)(&format!("passing over what has no meaning, such as {example}"));
        }
        if program.has_threads {
            return self.interleaving(automaton, layout, &program);
        }
        let finding = self.search(&program, watch::SIGNAL, None, self.may_mean_a_leak());
        if let Verdict::False(_) = finding.verdict {
            return Ok(finding);
        }
        drop(program);
        let (program, _) = self.load(matched.probes(Reading::Wide), None)?;
        let finding = self.search(&program, watch::SIGNAL, None, self.may_mean_a_leak());
        Ok(self.unless_doubtful(finding, &program, false))
    }

    /// Tools differ on what one move of a thread is, and the engines' reductions do not keep the
    /// order of a signal and a violation. So only a proof of the whole program refutes.
    fn interleaving(
        self,
        automaton: &Automaton,
        layout: &Layout,
        program: &Program,
    ) -> Result<Finding, Error> {
        let Some((moves, rest)) = automaton.interleaving(layout) else {
            return Ok(Finding::unknown(
                "unsupported: a witness with threads that is not one path",
            ));
        };
        let (matched, mut itinerary) =
            (self.matched(&rest, layout)?, Itinerary::new(program, moves));
        let Self { session, question, .. } = self;
        for reading in [Reading::Narrow, Reading::Wide] {
            itinerary.waits = reading == Reading::Narrow;
            let (program, _) = self.load(matched.probes(reading), Some(&itinerary))?;
            let observer = self.awaiting(&program, watch::ARRIVAL, None, self.may_mean_a_leak());
            let finding = session.observe(&program, question, &observer);
            if let Verdict::False(_) = finding.verdict {
                return Ok(finding);
            }
        }
        let (program, _) = self.load(Probes::new(), None)?;
        let finding =
            session.observe(&program, question, &Observer::new(&program, &question.property));
        Ok(match finding.verdict {
            Verdict::False(_) => Finding::unknown(
                "the program has a violation, but none was found that the witness describes",
            ),
            _ => finding,
        })
    }

    fn matched<'w>(
        self,
        automaton: &'w Automaton,
        layout: &'w Layout,
    ) -> Result<Matched<'w>, Error> {
        let forbidden = match &self.question.property {
            Property::UnreachCall(function) => &[function.as_str()][..],
            Property::Assertions => &FAILED_ASSERTION,
            _ => &[],
        };
        Ok(automaton.matched(layout, forbidden).map_err(|cause| self.fault(cause))?)
    }

    fn may_mean_a_leak(self) -> bool {
        let claim = &self.witness.header.specification;
        self.question.property == Property::MemSafety
            && (claim.contains("valid-memtrack")
                || !(claim.contains("valid-deref") || claim.contains("valid-free")))
    }

    /// A search has found no violation. That refutes nothing if a path has ended in a fault of the
    /// witness's own expressions, or if the witness may mean a lost block that was not looked for.
    fn unless_doubtful(self, finding: Finding, program: &Program, lost_blocks: bool) -> Finding {
        let can_fail = |instr: &Instr| match (instr, &self.question.property) {
            (Instr::Load { address, .. }, Property::MemSafety) => {
                !matches!(address, Expr::Address(..))
            }
            (Instr::Require { .. }, Property::NoOverflow) => true,
            _ => false,
        };
        let code = program.numbered_functions().flat_map(|(function, code)| {
            (0..).map(Pc).zip(&code.code).map(move |(pc, edge)| (Location { function, pc }, edge))
        });
        let risky = code.filter(|(_, edge)| edge.origin.is_probe && can_fail(&edge.instr));
        let places: Places = risky.map(|(at, _)| at).collect();
        if finding.verdict != Verdict::True || places.is_empty() && !lost_blocks {
            return finding;
        }
        let second = self.search(program, &self.question.entry, Some(places), lost_blocks);
        match second.verdict {
            Verdict::True => finding,
            Verdict::False(Violation::ValidMemtrack) => {
                Finding::unknown("unsupported: a block is lost, and format 2.0 has no leaks")
            }
            Verdict::False(_) => {
                Finding::unknown("an assumption of the witness has undefined behaviour")
            }
            Verdict::Unknown(_) => second,
        }
    }

    /// Looks for a violation after a call of `signal`.
    fn search(
        self,
        program: &Program,
        signal: &str,
        places: Option<Places>,
        lost_blocks: bool,
    ) -> Finding {
        self.analyse(program, &self.awaiting(program, signal, places, lost_blocks))
    }

    fn awaiting(
        self,
        program: &Program,
        signal: &str,
        places: Option<Places>,
        lost_blocks: bool,
    ) -> Observer {
        let awaited = Awaited { signal: signal.into(), places, lost_blocks };
        Observer::new(program, &self.question.property).awaiting(program, awaited)
    }

    fn load(
        self,
        probes: Probes,
        itinerary: Option<&Itinerary>,
    ) -> Result<(Program, Vec<Unreadable>), Error> {
        let options = self.session.options.reading(self.question);
        Ok(watch::load(self.session.files, &options, probes, itinerary)?)
    }

    fn load_strictly(self, probes: Probes) -> Result<Program, Error> {
        let (program, unreadable) = self.load(probes, None)?;
        match unreadable.first() {
            Some(first) => Err(self.fault(describe(first, &program)).into()),
            None => Ok(program),
        }
    }

    fn analyse(self, program: &Program, observer: &Observer) -> Finding {
        if program.has_threads {
            return Finding::unknown("unsupported: format 2.0 for a program with threads");
        }
        self.session.observe(program, self.question, observer)
    }

    fn fault(self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.witness.file, cause)
    }
}

fn describe(Unreadable { text, at, cause }: &Unreadable, program: &Program) -> String {
    let text = one_line(text);
    format!("`{text:.200}` at {}: {cause}", program.sources.describe(*at))
}
