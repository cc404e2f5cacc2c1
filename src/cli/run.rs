//! `heapmark run`: benchmark definitions, with the flags of `benchexec`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::harness::{IsolationArgs, LimitArgs, or_none, stop_on_signal};
use super::progress::Progress;
use super::{Outcome, warn};
use crate::runner::units::{
    Bytes, NumberList, parse_count, parse_duration, parse_memory_limit, shell_line,
};
use crate::runner::{
    self, CoreChoice, LimitSettings, RerunKind, Selection, Setting, Settings, ValidatorChoice,
    slurm,
};
use crate::task::{paths, read_text};

/// The exit status of a benchmark that was interrupted, as shells report Ctrl-C.
const INTERRUPTED: u8 = 130;
/// With more runs than this the page is left to `heapmark table`, to keep the runner small.
const LARGEST_PAGE: usize = 20_000;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// Benchmark definitions in BenchExec's format
    #[arg(required = true, value_name = "BENCHMARK.xml")]
    definitions: Vec<PathBuf>,
    /// Print each run's run definition, task set, task and command, and execute nothing
    #[arg(long)]
    dry_run: bool,
    /// Print no line for each run
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    runs: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    isolation: IsolationArgs,
    #[command(flatten)]
    slurm: SlurmArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What to run")]
struct RunArgs {
    /// Only this run definition; may be repeated and have wildcards
    #[arg(short, long, value_name = "NAME")]
    rundefinition: Vec<String>,
    /// Only this task set; may be repeated and have wildcards
    #[arg(short, long, value_name = "NAME")]
    tasks: Vec<String>,
    /// The checkout that stands for `sv-benchmarks` in the definition's paths
    #[arg(long, value_name = "DIR", env = "HEAPMARK_SV_BENCHMARKS")]
    sv_benchmarks: Option<PathBuf>,
    /// Look for the tool here, not on PATH
    #[arg(long, value_name = "DIR")]
    tool_directory: Option<PathBuf>,
    /// The tool's adapter file [default: TOOL.adapter.yml beside the definition, or a shipped one]
    #[arg(long, value_name = "FILE")]
    adapter: Option<PathBuf>,
    /// Go on with the latest execution of this benchmark in the output path
    #[arg(long)]
    resume: bool,
    /// Only the runs that went badly in this result file; may be repeated
    #[arg(long, value_name = "RESULTS.xml")]
    rerun: Vec<PathBuf>,
    /// What counts as going badly
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', requires = "rerun")]
    #[arg(default_value = "wrong,unknown,timeout")]
    rerun_only: Vec<RerunKind>,
    /// Execute each run this many times, and report median and spread
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// Score as the competition does: only with a witness that this validator confirms. It is a
    /// tool such as heapmark or cpachecker, an adapter (.yml), or a definition (.xml) with a tool's
    /// options and limits; =DIR says where the tool is. May be repeated
    #[arg(long, value_name = "VALIDATOR[=DIR]")]
    validate: Vec<ValidatorChoice>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
struct OutputArgs {
    /// The directory of the results (end a new one with `/`), or the start of their names
    #[arg(short, long, value_name = "PATH", default_value = "results/")]
    outputpath: PathBuf,
    /// Add this to the benchmark's name
    #[arg(short, long)]
    name: Option<String>,
    /// Put this file's text in the results
    #[arg(long, value_name = "FILE")]
    description_file: Option<PathBuf>,
    /// Name the results by this time
    #[arg(long = "startTime", value_name = "'YYYY-MM-DD hh:mm:ss'")]
    start_time: Option<jiff::civil::DateTime>,
    /// Write plain XML and a directory of logs
    #[arg(long)]
    no_compress_results: bool,
    /// Write a result file for each run definition
    #[arg(long)]
    results_per_rundefinition: bool,
    /// Write a result file for each task set
    #[arg(long)]
    results_per_taskset: bool,
    /// Give standard error a log of its own
    #[arg(long)]
    separate_stderr: bool,
    /// Leave out the middle of a log that is longer than this (-1: never)
    #[arg(long = "maxLogfileSize", value_name = "BYTES", default_value = "20MB")]
    #[arg(value_parser = or_none::<Bytes>(str::parse), allow_negative_numbers = true)]
    max_logfile_size: Setting<Bytes>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct ResourceArgs {
    /// The CPU time of each run, as in `90s` (-1: no limit)
    #[arg(short = 'T', long, value_name = "SECONDS")]
    #[arg(value_parser = or_none(parse_duration), allow_negative_numbers = true)]
    timelimit: Option<Setting<Duration>>,
    /// The wall time of each run (-1: the CPU time limit and 30 s)
    #[arg(short = 'W', long, value_name = "SECONDS")]
    #[arg(value_parser = or_none(parse_duration), allow_negative_numbers = true)]
    walltimelimit: Option<Setting<Duration>>,
    /// The memory of each run, as in `8GB` (-1: no limit)
    #[arg(short = 'M', long, value_name = "BYTES")]
    #[arg(value_parser = or_none(parse_memory_limit), allow_negative_numbers = true)]
    memorylimit: Option<Setting<Bytes>>,
    /// The cores of each run (-1: no limit)
    #[arg(short = 'c', long = "limitCores", value_name = "N")]
    #[arg(value_parser = or_none(parse_count), allow_negative_numbers = true)]
    limit_cores: Option<Setting<usize>>,
    /// Execute this many runs at a time
    #[arg(short = 'N', long = "numOfThreads", value_name = "N", value_parser = parse_count)]
    parallel_runs: Option<usize>,
    /// Give runs with a core limit only these cores
    #[arg(long = "allowedCores", value_name = "N,M-K", conflicts_with = "slurm")]
    allowed_cores: Option<NumberList>,
    /// Use only one hardware thread of each core
    #[arg(long)]
    no_hyperthreading: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm")]
struct SlurmArgs {
    /// Execute the runs as Slurm job arrays
    #[arg(long)]
    slurm: bool,
    /// An argument for sbatch, as in `--sbatch=--partition=long`; may be repeated
    #[arg(long, value_name = "ARG", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Execute this many runs in each job [default: as few as fit in 1000 jobs]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = parse_count)]
    runs_per_job: Option<usize>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let (definitions, dry_run, quiet) = (self.definitions.clone(), self.dry_run, self.quiet);
        let settings = self.settings()?;
        if dry_run {
            definitions.iter().try_for_each(|definition| list(definition, &settings))?;
            return Ok(ExitCode::SUCCESS);
        }
        let stop = stop_on_signal()?;
        for definition in &definitions {
            let status = execute(definition, &settings, quiet, &stop)?;
            if status != ExitCode::SUCCESS {
                return Ok(status);
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn settings(self) -> Result<Settings, Box<dyn std::error::Error>> {
        let Self { runs, output, resources, limits, isolation, slurm, .. } = self;
        let ResourceArgs {
            timelimit: cpu_time, walltimelimit: wall_time, memorylimit: memory, ..
        } = resources;
        let local =
            |time: jiff::civil::DateTime| time.to_zoned_datetime(jiff::tz::TimeZone::system());
        let description = output.description_file.map(|file| read_text(&file, 1)).transpose()?;
        Ok(Settings {
            heapmark: std::env::current_exe()?,
            output: output.outputpath,
            name: output.name,
            description: description.map(|text| Vec::from_iter(text.trim_end().lines()).join("\n")),
            start_time: output.start_time.map(local).transpose()?,
            selection: Selection {
                run_definitions: runs.rundefinition,
                task_sets: runs.tasks,
                sv_benchmarks: runs.sv_benchmarks,
            },
            tool_directory: runs.tool_directory,
            adapter: runs.adapter,
            limits: LimitSettings { cpu_time, wall_time, memory, cores: resources.limit_cores },
            other_limits: limits.limits(output.max_logfile_size.0),
            parallel_runs: resources.parallel_runs,
            cores: CoreChoice {
                allowed: resources.allowed_cores,
                no_hyperthreading: resources.no_hyperthreading,
            },
            cgroups: limits.delegation(),
            isolation: isolation.isolation()?,
            compress: !output.no_compress_results,
            per_run_definition: output.results_per_rundefinition,
            per_task_set: output.results_per_taskset,
            separate_stderr: output.separate_stderr,
            repetitions: runs.repeat.into(),
            resume: runs.resume,
            validators: runs.validate,
            rerun: runs.rerun,
            rerun_kinds: runs.rerun_only,
            slurm: slurm.slurm.then_some(slurm::Options {
                sbatch: slurm.sbatch,
                runs_per_job: slurm.runs_per_job,
            }),
        })
    }
}

fn list(definition: &Path, settings: &Settings) -> Result<(), runner::BenchmarkError> {
    runner::preview(definition, settings, &warn, |run, command| {
        let (set, block) = (run.set.name.as_deref().unwrap_or_default(), run.block.label());
        say!("{set}\t{block}\t{}\t{}", run.task.identifier, shell_line(command));
    })
}

fn execute(definition: &Path, settings: &Settings, quiet: bool, stop: &AtomicBool) -> Outcome {
    let progress = Mutex::new(Progress::new(quiet));
    let lock = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = runner::execute(definition, settings, stop, &|event| lock().show(event));
    lock().finish();
    let outcome = outcome?;
    if !outcome.result_files.is_empty() {
        conclude(&outcome, &lock());
    }
    let resume = "the same command with --resume goes on from here";
    match (outcome.failure, outcome.missing) {
        (Some(failure), _) => Err(format!("{failure}\nNo finished run is lost: {resume}.").into()),
        (None, 0) => {
            if outcome.result_files.is_empty() {
                say!("No run needs to be run again.");
            }
            Ok(ExitCode::SUCCESS)
        }
        (None, missing) => {
            warn(format!("interrupted with {missing} runs to go; {resume}"));
            Ok(ExitCode::from(INTERRUPTED))
        }
    }
}

/// Prints the summary and says where the results are.
fn conclude(outcome: &runner::Outcome, progress: &Progress) {
    say!("\n{}\n", progress.summary.to_string().trim_end());
    for file in &outcome.result_files {
        say!("Results: {}", file.display());
    }
    for file in &outcome.validation_files {
        say!("Validation: {}", file.display());
    }
    if progress.published > LARGEST_PAGE || outcome.failure.is_some() {
        return say!("`heapmark table` makes a page of these results.");
    }
    let name = format!("{}.results", outcome.base.file_name().unwrap_or_default().display());
    // That results are incomplete is said once, by the caller.
    let warn_of_page = |text| {
        if outcome.missing == 0 {
            warn(text)
        }
    };
    match crate::report::write_page(&outcome.result_files, &name, &warn_of_page) {
        Ok(page) => say!("Page:    {}", paths::normalise(&page).display()),
        Err(error) => warn(format!("no page was written: {error}")),
    }
}
