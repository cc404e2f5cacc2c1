//! `heapmark exec`: one command under limits, with the flags and output of `runexec`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use super::harness::{IsolationArgs, LimitArgs, directory, or_none, stop_on_signal};
use super::{Outcome, warn};
use crate::runner::exec::cgroup::{Cgroups, Controller};
use crate::runner::exec::container::Container;
use crate::runner::exec::{
    Executor, Exit, Job, Limits, Measurement, Placement, ResultFiles, TEMPORARY_VARIABLES,
    Termination, tool_output,
};
use crate::runner::units::{Bytes, NumberList, parse_duration, timestamp};
use crate::runner::{Isolation, Setting, check_allowed};
use crate::task::paths;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// The command; put `--` before it
    #[arg(required = true, value_name = "ARG")]
    command: Vec<String>,
    /// The file for standard input, or `-` for heapmark's own [default: none]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The log of standard output and standard error
    #[arg(long, value_name = "FILE", default_value = "output.log")]
    output: PathBuf,
    /// Log standard error to this file instead
    #[arg(long, value_name = "FILE")]
    error_output: Option<PathBuf>,
    /// The command's working directory
    #[arg(long, value_name = "DIR", default_value = ".", value_parser = directory)]
    dir: PathBuf,
    /// Where the result files go
    #[arg(long, value_name = "DIR", default_value = "output.files")]
    output_directory: PathBuf,
    /// Which of the files written in the container are result files
    #[arg(long, value_name = "PATTERN", default_value = ".")]
    result_files: Vec<String>,
    /// Print no warnings
    #[arg(long)]
    quiet: bool,
    /// Print the job and the cgroups that it gets
    #[arg(long)]
    debug: bool,
    /// Keep the directory that $TMPDIR names for a command without a container
    #[arg(long, requires = "no_container")]
    skip_cleanup: bool,

    /// Memory and swap of all processes together
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    memlimit: Option<Bytes>,
    /// The CPU time after which the command is killed
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, help_heading = "Limits")]
    timelimit: Option<Duration>,
    /// The CPU time after which the command gets SIGTERM
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, help_heading = "Limits")]
    softtimelimit: Option<Duration>,
    /// The wall time after which the command is killed [default: the CPU time limit and 30 s]
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, help_heading = "Limits")]
    walltimelimit: Option<Duration>,
    /// The cores to use
    #[arg(long, value_name = "N,M-K", help_heading = "Limits")]
    cores: Option<NumberList>,
    /// The memory nodes to use
    #[arg(long = "memoryNodes", value_name = "N,M-K", help_heading = "Limits")]
    memory_nodes: Option<NumberList>,
    /// Leave out the middle of a log that is longer than this (-1: never)
    #[arg(
        long = "maxOutputSize",
        value_name = "BYTES",
        default_value = "-1",
        help_heading = "Limits"
    )]
    #[arg(value_parser = or_none::<Bytes>(str::parse), allow_negative_numbers = true)]
    max_output_size: Setting<Bytes>,
    /// Write a value to a file of the run's cgroup, as in `memory.swappiness=10`
    #[arg(long, value_name = "FILE=VALUE", value_parser = cgroup_value, help_heading = "Limits")]
    set_cgroup_value: Vec<(String, String)>,
    /// Refuse to run without this cgroup controller; may be repeated
    #[arg(long, value_name = "SUBSYSTEM", value_parser = controller, help_heading = "Limits")]
    require_cgroup_subsystem: Vec<Controller>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    isolation: IsolationArgs,
}

fn cgroup_value(text: &str) -> Result<(String, String), &'static str> {
    let parts = text
        .split_once('=')
        .filter(|(file, _)| !file.contains('/') && !file.starts_with("cgroup."));
    let parts = parts.filter(|(file, _)| file.contains('.'));
    parts
        .map(|(file, value)| (file.into(), value.into()))
        .ok_or("expected CONTROLLER.SETTING=VALUE")
}

fn controller(text: &str) -> Result<Controller, String> {
    let known = Controller::ALL.into_iter().find(|controller| controller.name() == text);
    known.ok_or_else(|| {
        format!("heapmark uses {}", Controller::ALL.map(Controller::name).join(", "))
    })
}

impl Args {
    pub fn run(self) -> Outcome {
        let mut job = self.job()?;
        let numbers = |list: &Option<NumberList>| list.clone().unwrap_or_default().0;
        let (cores, memory_nodes) = (numbers(&self.cores), numbers(&self.memory_nodes));
        check_allowed(&cores, self.memlimit)?;
        for log in job.error_log.iter().chain([&job.log]) {
            let folder = paths::directory_of(log);
            fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        }
        let stop = stop_on_signal()?;
        let cgroups = Cgroups::acquire(self.limits.delegation());
        let for_nodes = self.memory_nodes.as_ref().map(|_| &Controller::Cores);
        let mut required = self.require_cgroup_subsystem.iter().chain(for_nodes);
        if let Some(absent) = required.find(|&&c| !cgroups.hierarchy.has(c)) {
            let name = absent.name();
            return Err(format!("there is no usable {name} cgroup; see `heapmark doctor`").into());
        }
        cgroups.hierarchy.weakness().into_iter().filter(|_| !self.quiet).for_each(warn);
        let placement = Placement { cores, memory_nodes, cgroups: cgroups.hierarchy.clone() };
        if self.skip_cleanup {
            let kept = tempfile::TempDir::with_prefix("heapmark-")?.keep().display().to_string();
            job.environment
                .extend(TEMPORARY_VARIABLES.map(|name| (name.into(), Some(kept.clone()))));
            warn(format!("temporary files stay in {kept}"));
        }
        if self.debug {
            eprintln!("{job:#?}\n{placement:#?}");
        }
        let measured =
            Executor::start(&std::env::current_exe()?, &placement)?.execute(&job, &stop)?;
        if measured.termination == Some(Termination::Failed) && !self.quiet && job.log.is_file() {
            warn(tool_output(&job.log)?.trim().to_owned());
        }
        print(&measured);
        Ok(ExitCode::SUCCESS)
    }

    fn job(&self) -> Result<Job, String> {
        if self.softtimelimit.zip(self.timelimit).is_some_and(|(soft, hard)| soft > hard) {
            return Err("--softtimelimit must not be larger than --timelimit".into());
        }
        let input = self.input.as_ref().filter(|file| file.as_os_str() != "-");
        let files = [input, Some(&self.output), self.error_output.as_ref()].into_iter().flatten();
        let files = files.map(|file| paths::resolved(file));
        let mut seen = HashSet::new();
        // A device such as /dev/null can serve several streams.
        let mut regular = files.filter(|file| file.is_file() || !file.exists());
        if let Some(twice) = regular.find(|file| !seen.insert(file.clone())) {
            return Err(format!("{} is named for two streams", twice.display()));
        }
        let container = match self.isolation.isolation()? {
            Isolation::Off => None,
            Isolation::Default => Some(Container::default()),
            Isolation::Required(container) => Some(container),
        };
        let patterns =
            self.result_files.iter().filter(|pattern| !pattern.is_empty()).cloned().collect();
        Ok(Job {
            command: self.command.clone(),
            directory: self.dir.clone(),
            input: self.input.clone(),
            log: for_worker(&self.output),
            error_log: self.error_output.as_deref().map(for_worker),
            limits: Limits {
                soft_cpu_time: self.softtimelimit,
                cpu_time: self.timelimit,
                wall_time: self.walltimelimit,
                memory: self.memlimit,
                ..self.limits.limits(self.max_output_size.0)
            },
            container: container
                .map(|container| Container { readable: self.named_files(), ..container }),
            result_files: Some(ResultFiles {
                patterns,
                destination: self.output_directory.clone(),
            }),
            cgroup_values: self.set_cgroup_value.clone(),
            ..Job::default()
        })
    }

    /// The program, and the arguments that name files.
    fn named_files(&self) -> Vec<PathBuf> {
        let mut on_path = paths::on_search_path(&self.command[0]);
        let words = self
            .command
            .iter()
            .flat_map(|word| [Some(&**word), word.split_once('=').map(|split| split.1)]);
        let named = words.flatten().map(|word| self.dir.join(Path::new(word)));
        named.filter(|path| path.is_file()).chain(on_path.find(|path| path.is_file())).collect()
    }
}

/// A log's name in the worker process, which has a standard output of its own.
fn for_worker(log: &Path) -> PathBuf {
    let is_stdout = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&log);
    if is_stdout { format!("/proc/{}/fd/1", std::process::id()).into() } else { log.to_owned() }
}

fn print(measured: &Measurement) {
    say!("starttime={}", timestamp(measured.start));
    if let Some(termination) = measured.termination {
        say!("terminationreason={}", termination.name());
    }
    match measured.exit {
        Some(Exit::Code(code)) => say!("returnvalue={code}"),
        Some(Exit::Signal(signal)) => say!("exitsignal={signal}"),
        None => return,
    }
    say!("walltime={:.9}s", measured.wall_time.as_secs_f64());
    say!("cputime={:.9}s", measured.cpu_time.as_secs_f64());
    say!("memory={}B", measured.memory.0);
    say!("measurement={}", measured.mechanism);
}
