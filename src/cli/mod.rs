//! The command line: one file per subcommand. It is no part of the library's interface.
//!
//! A subcommand is a `clap::Args` type with `fn run(self) -> Outcome`. It writes to standard
//! output with [`say!`], and leaves errors to [`main`], which ends with exit status 2.
//! Nothing is set up before the subcommand is known, so that the verifier starts at once.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Like `println!`, but a reader that has gone away (`| head`) is no error.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::cli::write_out(format_args!("{}\n", format_args!($($argument)*)))
    };
}

/// The exit status of a subcommand, or why it could not do its job.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// The exit status for bad usage or input.
const BAD_INPUT: u8 = 2;

/// Verify C programs that use the heap; run, score and compare SV-COMP benchmarks.
#[derive(Parser)]
#[command(name = "heapmark", version, propagate_version = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Verify a C program
    Verify(verify::Verify),
    /// Confirm or refute a witness
    Validate(validate::Validate),
    /// Run a benchmark: a tool on many tasks, under limits
    Run(Box<run::Args>),
    /// Run one command under limits, and measure it
    Exec(Box<exec::Args>),
    /// Make tables, a page and plots of result files
    Table(table::Table),
    /// Say what changed between two results, and fail on a regression
    Compare(compare::Compare),
    /// Say what works for benchmarking on this machine, and how to mend the rest
    Doctor,
    #[command(flatten)]
    Internal(internal::Command),
    /// Run a C program on the concrete machine
    #[command(hide = true)]
    Interpret(interpret::Interpret),
    /// Print a script that completes heapmark's command line in a shell
    Completions {
        /// The shell that is to read the script
        shell: clap_complete::Shell,
    },
    /// Write the man pages of heapmark and of each subcommand
    Man {
        /// Where they go, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        directory: PathBuf,
    },
    /// Print heapmark.h, which declares the __VERIFIER_* functions, for compilers and editors
    Header,
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Verify(verify) => verify.run(),
            Self::Validate(validate) => validate.run(),
            Self::Run(run) => run.run(),
            Self::Exec(exec) => exec.run(),
            Self::Doctor => doctor::run(),
            Self::Internal(internal) => internal.run(),
            Self::Table(table) => table.run(),
            Self::Compare(compare) => compare.run(),
            Self::Interpret(interpret) => interpret.run(),
            Self::Completions { shell } => companions::completions(shell),
            Self::Man { directory } => companions::manual(&directory),
            Self::Header => companions::header(),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        report(&error);
        ExitCode::from(BAD_INPUT)
    })
}

fn report(error: &dyn fmt::Display) {
    // With standard error closed as well, the exit status is all that is left to say it with.
    let _ = writeln!(io::stderr(), "error: {error}");
}

fn warn(text: String) {
    let _ = writeln!(io::stderr(), "warning: {text}");
}

/// Tells the user something that is no answer.
fn note(text: &str) {
    // A note that nobody can read is no reason to stop.
    let _ = writeln!(io::stderr(), "note: {text}");
}

/// Writes to standard output. A closed pipe leaves the subcommand to finish and to give its own
/// exit status; any other failure, such as a full disk, must not pass for success.
fn write_out(text: fmt::Arguments<'_>) {
    let mut stdout = io::stdout().lock();
    match stdout.write_fmt(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            report(&format_args!("cannot write to standard output: {error}"));
            std::process::exit(BAD_INPUT.into());
        }
        _ => {}
    }
}

// The subcommands come after `say!`, so that they see it.
mod companions;
mod compare;
mod doctor;
mod exec;
#[cfg(fuzzing)]
pub mod fuzzing;
mod harness;
mod internal;
mod interpret;
mod program;
mod progress;
mod run;
mod table;
mod validate;
mod verify;
