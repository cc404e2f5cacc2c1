//! The keeper: the parent of one run. In a container it is the init process, and otherwise a
//! subreaper, so every process of the run stays its descendant. It kills them all when the first
//! one ends or the worker hangs up.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::poll::PollTimeout;
use nix::sched::{CloneFlags, CpuSet, sched_setaffinity};
use nix::sys::prctl;
use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::time::TimeValLike;
use nix::sys::wait::waitpid;
use nix::time::ClockId;
use nix::unistd::{Pid, setsid};
use serde::{Deserialize, Serialize};

use super::cgroup::Entrance;
use super::channel::Channel;
use super::container::Blueprint;
use super::sys::{self, Reaped};
use super::{Doing, Exit, Failure, Job, TEMPORARY_VARIABLES, container, tree};
use crate::runner::units::Bytes;

/// What the worker tells the keeper.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The user namespace has its identities.
    Begin,
    /// Send SIGTERM to the first process.
    Terminate,
}

/// What the keeper and its child tell the worker. Times are those of [`now`].
#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The container stands; this descriptor of the keeper's leads to the files written in it.
    Built(i32),
    Started(Duration),
    /// The command could not be executed.
    NotStarted(String),
    Exited(Exit, Duration),
    /// No process is left. The figures are those of all that were waited for.
    Cleared {
        cpu_time: Duration,
        largest_process: Bytes,
    },
    Broken(Failure),
}

/// Everything that starting the tool takes.
pub struct Launch<'a> {
    pub job: &'a Job,
    pub cores: &'a [usize],
    pub container: Option<&'a Blueprint>,
    /// Takes the temporary files of a run that has no container.
    pub temporary: Option<&'a Path>,
    pub cgroups: Entrance,
    pub rlimits: Vec<(Resource, u64)>,
    pub stdout: PipeWriter,
    pub stderr: PipeWriter,
}

/// The monotonic clock, which all processes share.
pub fn now() -> Duration {
    ClockId::CLOCK_MONOTONIC.now().map_or(Duration::ZERO, Duration::from)
}

/// The worker's handle on a keeper. Dropping it ends the run, and waits until nothing is left.
pub struct Keeper {
    pub pid: Pid,
    pub channel: Channel,
}

impl Keeper {
    pub fn start(launch: Launch<'_>) -> Result<Self, Failure> {
        let (ours, theirs) = UnixStream::pair()?;
        let input = open_input(launch.job)?;
        let namespaces = launch.container.map_or(CloneFlags::empty(), Blueprint::namespaces);
        let pid = match sys::fork(namespaces) {
            Ok(Some(pid)) => pid,
            Ok(None) => {
                drop(ours);
                live(launch, input, Channel::new(theirs))
            }
            Err(error) if launch.container.is_some() => {
                return Err(Failure::Isolation(format!("cannot create them: {error}")));
            }
            Err(error) => return Err(Failure::Other(format!("cannot fork: {error}"))),
        };
        let keeper = Self { pid, channel: Channel::new(ours) };
        if launch.container.is_some() {
            container::map_identities(pid)
                .map_err(|error| Failure::Isolation(error.to_string()))?;
        }
        keeper.channel.send(&Order::Begin)?;
        Ok(keeper)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.channel.hang_up();
        // A tool without a container can stop or kill its keeper; the orphans then come here.
        let _ = kill(self.pid, Signal::SIGKILL);
        let _ = waitpid(self.pid, None);
        tree::end_descendants();
    }
}

fn open_input(job: &Job) -> io::Result<Stdio> {
    Ok(match &job.input {
        Some(path) if path.as_os_str() == "-" => Stdio::inherit(),
        Some(path) => File::open(path).doing(format_args!("read {}", path.display()))?.into(),
        None => File::open("/dev/null")?.into(),
    })
}

/// The whole life of the keeper process.
fn live(launch: Launch<'_>, input: Stdio, mut worker: Channel) -> ! {
    let is_init = launch.container.is_some();
    let outcome = keep(launch, input, &mut worker);
    if is_init {
        // For the init process of a namespace, -1 is every other process in it, all at once.
        let _ = kill(Pid::from_raw(-1), Signal::SIGKILL);
    }
    tree::end_descendants();
    let last_word = outcome.and_then(|()| Ok(cleared()?)).unwrap_or_else(Event::Broken);
    // The container must stand until the worker has taken hold of its files.
    if worker.send(&last_word).is_ok() {
        while let Ok(Some(Order::Terminate)) = worker.receive() {}
    }
    sys::exit_at_once(0)
}

fn cleared() -> io::Result<Event> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Event::Cleared {
        cpu_time: Duration::from_micros(microseconds as u64),
        largest_process: Bytes(usage.max_rss() as u64 * 1024),
    })
}

/// Starts the tool, and returns when its first process has ended.
fn keep(launch: Launch<'_>, input: Stdio, worker: &mut Channel) -> Result<(), Failure> {
    if worker.receive::<Order>()?.is_none() {
        return Ok(());
    }
    if let Some(blueprint) = launch.container {
        let written = blueprint.build().map_err(|error| Failure::Isolation(error.to_string()))?;
        worker.send(&Event::Built(written))?;
    }
    let children = adopt_orphans()?;
    let (child, is_inside) = launch.cgroups.fork()?;
    let Some(tool) = child else {
        let Err(event) = become_tool(launch, input, is_inside, worker);
        let _ = worker.send(&event);
        sys::exit_at_once(127)
    };
    drop(launch);
    let exit = wait_for(tool, &children, worker)?;
    Ok(worker.send(&Event::Exited(exit, now()))?)
}

/// Makes this process the parent of orphans, and gives a source that tells when a child ends.
fn adopt_orphans() -> io::Result<SignalFd> {
    // Out of the worker's process group, a signal to that group leaves the keeper to clear up.
    setsid()?;
    prctl::set_child_subreaper(true)?;
    let ended = SigSet::from(Signal::SIGCHLD);
    ended.thread_block()?;
    Ok(SignalFd::with_flags(&ended, SfdFlags::SFD_CLOEXEC | SfdFlags::SFD_NONBLOCK)?)
}

fn wait_for(tool: Pid, children: &SignalFd, worker: &mut Channel) -> io::Result<Exit> {
    let mut listening = true;
    loop {
        while let Reaped::Child(pid, exit) = sys::reap() {
            if pid == tool {
                return Ok(exit);
            }
        }
        let sources = [Some(children.as_fd()), listening.then(|| worker.as_fd())];
        if worker.has_buffered() || sys::wait_readable(sources, PollTimeout::NONE)?[1] {
            listening = worker.receive::<Order>()?.is_some();
            kill(tool, if listening { Signal::SIGTERM } else { Signal::SIGKILL })?;
        }
        children.read_signal()?;
    }
}

/// Turns this process into the tool, or says why not.
fn become_tool(
    launch: Launch<'_>,
    input: Stdio,
    is_in_cgroup: bool,
    worker: &Channel,
) -> Result<Infallible, Event> {
    let broken = |error: io::Error| Event::Broken(error.into());
    let Some((program, arguments)) = launch.job.command.split_first() else {
        return Err(Event::NotStarted(launch.job.refusal.clone().unwrap_or_default()));
    };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&launch.job.directory);
    command.envs(launch.container.iter().flat_map(|blueprint| blueprint.environment()));
    command.envs(
        launch.temporary.iter().flat_map(|path| TEMPORARY_VARIABLES.map(|name| (name, path))),
    );
    for (name, value) in &launch.job.environment {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    confine(&launch, is_in_cgroup).map_err(broken)?;
    command.stdin(input).stdout(launch.stdout).stderr(launch.stderr);
    worker.send(&Event::Started(now())).map_err(broken)?;
    let error = command.exec();
    let lacks_interpreter = error.kind() == io::ErrorKind::NotFound && Path::new(program).is_file();
    let hint =
        if lacks_interpreter { "; check its `#!` line, also for a carriage return" } else { "" };
    Err(Event::NotStarted(format!("cannot start {program}: {error}{hint}")))
}

fn confine(launch: &Launch<'_>, is_in_cgroup: bool) -> io::Result<()> {
    setsid()?;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    SigSet::empty().thread_set_mask()?;
    sys::close_others_on_exec();
    if launch.container.is_some() {
        sys::drop_capabilities();
    }
    if !is_in_cgroup {
        launch.cgroups.enter().doing("enter the run's cgroup")?;
    }
    if !launch.cores.is_empty() {
        let mut cores = CpuSet::new();
        launch.cores.iter().try_for_each(|&core| cores.set(core))?;
        sched_setaffinity(Pid::from_raw(0), &cores).doing("move to the run's cores")?;
    }
    for &(resource, limit) in &launch.rlimits {
        let limit = limit.min(getrlimit(resource)?.0);
        setrlimit(resource, limit, limit)?;
    }
    Ok(())
}
