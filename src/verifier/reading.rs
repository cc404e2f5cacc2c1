//! From the user's options to those of the front end.

use super::VerifyOptions;
use super::session::Question;
use crate::frontend;
use crate::task::Property;

impl VerifyOptions {
    /// How the program is read for this question.
    pub(crate) fn reading(&self, question: &Question) -> frontend::Options {
        frontend::Options {
            include_dirs: self.include_dirs.clone(),
            defines: self.defines.clone(),
            file_arguments: self.file_arguments.clone(),
            check_overflow: question.property == Property::NoOverflow,
            assume_undefined_functions: self.assume_undefined_functions,
            malloc_may_fail: self.malloc_may_fail,
            entry: question.entry.clone(),
            automaton: question.property.automaton().cloned(),
            ..frontend::Options::new(self.data_model)
        }
    }
}
