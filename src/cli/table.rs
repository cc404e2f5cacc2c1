//! `heapmark table`: tables and plots of result files.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Mutex;

use clap::Parser;

use super::Outcome;
use crate::report::{Request, generate};
use crate::task::{InputError, one_line, read_text};

/// The most that a file of arguments may hold.
const MAX_MEGABYTES: u64 = 10;

#[derive(Parser)]
#[command(
    bin_name = "heapmark table",
    args_override_self = true,
    after_help = "@FILE stands for the arguments in FILE, one a line."
)]
pub struct Table {
    #[command(flatten)]
    request: Request,
    /// Open the page in the default browser
    #[arg(long)]
    show: bool,
    /// Do not say which files were written
    #[arg(short, long)]
    quiet: bool,
}

impl Table {
    pub fn run(self) -> Outcome {
        self.with_argument_files()?.write()
    }

    /// The command line again, with the lines of FILE in place of each `@FILE`.
    fn with_argument_files(self) -> Result<Self, InputError> {
        let file = |word: &OsStr| Some(PathBuf::from(word.to_str()?.strip_prefix('@')?));
        if !self.request.results.iter().any(|word| file(word.as_os_str()).is_some()) {
            return Ok(self);
        }
        let mut words = Vec::new();
        for word in std::env::args_os().skip(1) {
            match file(&word) {
                Some(file) => {
                    let text = read_text(&file, MAX_MEGABYTES)?;
                    let lines =
                        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
                    words.extend(lines.map(OsString::from));
                }
                None => words.push(word),
            }
        }
        Ok(Self::parse_from(words))
    }

    fn write(self) -> Outcome {
        let warn = warnings();
        let mut stdout = io::BufWriter::new(Stdout);
        let files = generate(&self.request, &mut stdout, &warn)?;
        stdout.flush()?;
        if !self.quiet {
            // A closed standard error is no reason to fail.
            let _ = files
                .iter()
                .try_for_each(|file| writeln!(io::stderr(), "Wrote {}", file.display()));
        }
        let is_page =
            |file: &&PathBuf| file.extension().is_some_and(|extension| extension == "html");
        if let Some(page) = files.iter().find(is_page).filter(|_| self.show) {
            let mut open = Command::new("xdg-open");
            let opened = open
                .arg(std::path::absolute(page)?)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn();
            opened
                .err()
                .into_iter()
                .for_each(|error| warn(format!("cannot start xdg-open to show the page: {error}")));
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Prints warnings, each of them once.
pub(super) fn warnings() -> impl Fn(String) + Sync {
    let said = Mutex::new(HashSet::new());
    move |warning| {
        if said.lock().is_ok_and(|mut said| said.insert(warning.clone())) {
            super::warn(one_line(&warning));
        }
    }
}

/// Standard output, on which a reader that has gone away (`| head`) is no error.
struct Stdout;

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush())
    }
}
