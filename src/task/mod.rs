//! The vocabulary that the verifier and the harness share: properties, verdicts, data models
//! and task definitions. Nothing here knows how an answer is found or how a run is measured.

mod automaton;
mod data_model;
mod definition;
mod input;
pub mod paths;
mod property;
mod set_file;
mod specification;
mod text;
mod verdict;
mod xml;

pub use automaton::{Automaton, Claim, Event, Signal, number_in};
pub use data_model::DataModel;
pub use definition::{ListedProperty, TaskDefinition};
pub use input::{InputError, parse_yaml, read_text};
pub use property::{Property, Violation};
pub use set_file::SetFile;
pub use specification::{Goal, Specification};
pub use text::{matches_wildcard, one_line, replace_variables};
pub use verdict::Verdict;
pub use xml::{children, parse_xml};
