//! A JSON compilation database, as CMake, Meson and Bear write it: which flags each file has.
//! Its commands are read, and never run.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::flags::Flags;
use crate::cli::note;
use crate::task::{InputError, paths, read_text};

/// The name under which it is looked for in a directory.
const NAME: &str = "compile_commands.json";

const MAX_MEGABYTES: u64 = 1000;

/// How many response files one command may lead to.
const MAX_RESPONSE_FILES: usize = 100;

pub struct Database {
    pub path: PathBuf,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `directory`, `file`, and `arguments` or `command`")]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    /// `given` is the file, or the directory that holds it.
    pub fn read(given: &Path) -> Result<Self, InputError> {
        let path = if given.is_dir() { given.join(NAME) } else { given.to_owned() };
        let mut entries: Vec<Entry> = serde_json::from_str(&read_text(&path, MAX_MEGABYTES)?)
            .map_err(|error| {
                InputError::at(&path, error.line(), format!("not a compilation database: {error}"))
            })?;
        for entry in &mut entries {
            entry.directory = paths::resolved(&paths::directory_of(&path).join(&entry.directory));
            entry.file = paths::resolved(&entry.directory.join(&entry.file));
        }
        Ok(Self { path, entries })
    }

    /// A file that the build does not know, as is usual for one that is written for heapmark, gets
    /// the flags of the first of `program` that it does know.
    pub fn flags_of(&self, file: &Path, program: &[PathBuf]) -> Result<Flags, InputError> {
        if let Some(flags) = self.listed(file).next() {
            let flags = flags?;
            if self.listed(file).any(|other| other.as_ref() != Ok(&flags)) {
                note(&format!("{} is compiled in several ways; taking the first", file.display()));
            }
            return Ok(flags);
        }
        let known = program.iter().find_map(|other| Some((other, self.listed(other).next()?)));
        let Some((other, flags)) = known else {
            let cause = format!("it has no command for {}, or for any file given", file.display());
            return Err(InputError::new(&self.path, cause));
        };
        let [file, database, other] = [file, &self.path, other].map(Path::display);
        note(&format!("{file} is not in {database}, and gets the flags of {other}"));
        flags
    }

    fn listed(&self, file: &Path) -> impl Iterator<Item = Result<Flags, InputError>> {
        let wanted = paths::resolved(file);
        self.entries.iter().filter(move |entry| entry.file == wanted).map(move |entry| {
            let flags = entry.words().and_then(|words| Flags::parse(&words, &entry.directory));
            flags.map_err(|cause| {
                InputError::new(&self.path, format!("the command for {}: {cause}", file.display()))
            })
        })
    }
}

impl Entry {
    /// The command, with the words of each response file in the place of its `@name`.
    fn words(&self) -> Result<Vec<String>, String> {
        let split = |text: &str| shlex::split(text).ok_or("a quotation has no end");
        let mut words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => split(command)?,
            (None, None) => return Err("there is neither `arguments` nor `command`".into()),
        };
        for _ in 0..=MAX_RESPONSE_FILES {
            let Some(index) = words.iter().position(|word| word.starts_with('@')) else {
                return Ok(words);
            };
            let text = read_text(&self.directory.join(&words[index][1..]), 1);
            words.splice(index..=index, split(&text.map_err(|error| error.to_string())?)?);
        }
        Err(format!("it leads to more than {MAX_RESPONSE_FILES} response files"))
    }
}
