//! From the command line to the files of a program, and the options to read them with.

mod compile_commands;
mod flags;

use std::path::{Path, PathBuf};

use super::note;
use crate::task::{DataModel, InputError, TaskDefinition};
use crate::verifier::VerifyOptions;
use compile_commands::Database;

/// The arguments that say what the program is.
#[derive(clap::Args)]
pub struct ProgramArguments {
    /// The C files of one program, or one task definition (.yml)
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The sizes of C's types [default: that of the task, or the host's]
    #[arg(long, value_name = "ILP32|LP64")]
    data_model: Option<DataModel>,
    /// Look for headers in this directory
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Take each file's include paths and macros from a compile_commands.json, or from the one in
    /// this directory
    #[arg(long, value_name = "FILE|DIR")]
    compile_commands: Option<PathBuf>,
    /// The function in which the program starts [default: that of the property, or main]
    #[arg(long, value_name = "FUNCTION")]
    pub entry: Option<String>,
    /// Assume that an undefined function with only arithmetic arguments and result returns any
    /// value and does nothing else
    #[arg(long)]
    assume_undefined_functions: bool,
    /// Let malloc, calloc, realloc and their kin return null
    #[arg(long)]
    malloc_may_fail: bool,
    /// It counts if neither the command line nor the task gives one.
    #[arg(skip)]
    pub fallback_data_model: Option<DataModel>,
}

/// A program, once a task definition has been looked into.
pub struct Subject {
    pub files: Vec<PathBuf>,
    pub options: VerifyOptions,
    pub task: Option<TaskDefinition>,
}

impl ProgramArguments {
    pub fn subject(&self) -> Result<Subject, InputError> {
        let task = self.task()?;
        let defaults = VerifyOptions::default();
        let data_model = self.data_model.or(task.as_ref().and_then(|task| task.data_model));
        let mut options = VerifyOptions {
            data_model: data_model.or(self.fallback_data_model).unwrap_or(defaults.data_model),
            include_dirs: self.include_dirs.clone(),
            defines: self.defines.clone(),
            entry: self.entry.clone().unwrap_or(defaults.entry),
            assume_undefined_functions: self.assume_undefined_functions,
            malloc_may_fail: self.malloc_may_fail,
            ..defaults
        };
        let files = task.as_ref().map_or(&self.files, |task| &task.input_files).clone();
        if let Some(database) = &self.compile_commands {
            self.follow_build(database, &files, &mut options)?;
        }
        Ok(Subject { files, options, task })
    }

    /// Reads the files as their build does. Where it has other types than heapmark, an answer would
    /// be about another program, so the user must ask for that with `--data-model`.
    fn follow_build(
        &self,
        database: &Path,
        files: &[PathBuf],
        options: &mut VerifyOptions,
    ) -> Result<(), InputError> {
        let database = Database::read(database)?;
        let mut built_for = None;
        for file in files {
            let flags = database.flags_of(file, files)?;
            if !flags.unheeded.is_empty() {
                let (file, flags) = (file.display(), flags.unheeded.join(" "));
                note(&format!("{file} is verified as if it were compiled without {flags}"));
            }
            options.file_arguments.insert(file.clone(), flags.preprocessor);
            if self.data_model.is_some() {
                continue;
            }
            options.data_model = flags.data_model.unwrap_or(DataModel::HOST);
            let (first, model) = *built_for.get_or_insert((file, options.data_model));
            let cause = match flags.foreign {
                Some(word) => format!("with {word}, whose types heapmark does not have"),
                None if model == options.data_model => continue,
                None => format!("for another data model than {}", first.display()),
            };
            let fix = "to verify it with the types of x86 all the same, give --data-model";
            let cause = format!("{} is compiled {cause}; {fix}", file.display());
            return Err(InputError::new(&database.path, cause));
        }
        Ok(())
    }

    fn task(&self) -> Result<Option<TaskDefinition>, InputError> {
        let Some(file) = self.files.iter().find(|file| TaskDefinition::is_named_like_one(file))
        else {
            return Ok(None);
        };
        if self.files.len() > 1 {
            let cause = "a task definition must be the only file; `heapmark run` takes many";
            return Err(InputError::new(file, cause));
        }
        let task = TaskDefinition::read(file)?;
        match &task.language {
            Some(language) if !language.eq_ignore_ascii_case("C") => {
                Err(InputError::new(file, format!("the task's language is {language}, not C")))
            }
            _ => Ok(Some(task)),
        }
    }
}
