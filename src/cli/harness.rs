//! What `run` and `exec` share: the flags for containers and limits, and stopping on a signal.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

use crate::runner::exec::Limits;
use crate::runner::exec::cgroup::Delegation;
use crate::runner::exec::container::{Access, Container};
use crate::runner::units::Bytes;
use crate::runner::{Isolation, Setting};

#[derive(clap::Args)]
#[command(next_help_heading = "Isolation")]
pub struct IsolationArgs {
    /// Refuse to run without namespaces, whatever the tool
    #[arg(long)]
    container: bool,
    /// Run without namespaces
    #[arg(long, conflicts_with_all = [
        "container", "hidden_dir", "read_only_dir", "overlay_dir", "full_access_dir",
        "files_count_limit", "files_size_limit",
    ])]
    no_container: bool,
    /// Let runs use the network
    #[arg(long)]
    network_access: bool,
    /// Keep the files that a run writes on disk, not in memory that counts towards its limit
    #[arg(long)]
    no_tmpfs: bool,
    /// Keep $HOME, under an overlay, instead of giving runs an empty one
    #[arg(long)]
    keep_system_config: bool,
    /// Give runs the real /tmp
    #[arg(long)]
    keep_tmp: bool,
    /// Show this directory empty (the default for /tmp, /var/tmp, /run and /dev/shm)
    #[arg(long, value_name = "DIR", value_parser = directory)]
    hidden_dir: Vec<PathBuf>,
    /// Show this directory read-only (the default for /)
    #[arg(long, value_name = "DIR", value_parser = directory)]
    read_only_dir: Vec<PathBuf>,
    /// Let runs change this directory for themselves alone (the default for the working directory)
    #[arg(long, value_name = "DIR", value_parser = directory)]
    overlay_dir: Vec<PathBuf>,
    /// Let runs change this directory for real
    #[arg(long, value_name = "DIR", value_parser = directory)]
    full_access_dir: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Kill a run that has more processes and threads than this at one time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 22))]
    process_limit: Option<u64>,
    /// Kill a run that prints more than this
    #[arg(long, value_name = "BYTES")]
    output_limit: Option<Bytes>,
    /// Kill a run that writes more files than this in its container
    #[arg(long = "filesCountLimit", value_name = "N")]
    files_count_limit: Option<u64>,
    /// Kill a run whose files in its container are larger than this together
    #[arg(long = "filesSizeLimit", value_name = "BYTES")]
    files_size_limit: Option<Bytes>,
    /// Measure by process accounting even where cgroups are available
    #[arg(long)]
    no_cgroups: bool,
}

impl LimitArgs {
    pub fn limits(&self, log_size: Option<Bytes>) -> Limits {
        Limits {
            processes: self.process_limit,
            output: self.output_limit,
            files_count: self.files_count_limit,
            files_size: self.files_size_limit,
            log_size,
            ..Limits::default()
        }
    }

    pub fn delegation(&self) -> Delegation {
        if self.no_cgroups { Delegation::Off } else { Delegation::AskSystemd }
    }
}

impl IsolationArgs {
    pub fn isolation(&self) -> Result<Isolation, String> {
        let container = Container {
            rules: self.rules()?,
            network: self.network_access,
            scratch_on_disk: self.no_tmpfs,
            keep_home: self.keep_system_config,
            ..Container::default()
        };
        Ok(if self.no_container {
            Isolation::Off
        } else if self.container || container != Container::default() {
            Isolation::Required(container)
        } else {
            Isolation::Default
        })
    }

    fn rules(&self) -> Result<BTreeMap<PathBuf, Access>, String> {
        let tmp = self.keep_tmp.then(|| directory("/tmp")).transpose()?;
        let lists = [
            (&self.hidden_dir[..], Access::Hidden),
            (&self.read_only_dir, Access::ReadOnly),
            (&self.overlay_dir, Access::Overlay),
            (&self.full_access_dir, Access::Full),
            (tmp.as_slice(), Access::Full),
        ];
        let mut rules = BTreeMap::new();
        for (path, access) in
            lists.iter().flat_map(|(list, access)| list.iter().map(|path| (path, *access)))
        {
            if path.starts_with("/proc") || (path == Path::new("/") && access == Access::Hidden) {
                return Err(format!("{} cannot be given this mode", path.display()));
            }
            if rules.insert(path.clone(), access).is_some_and(|earlier| earlier != access) {
                return Err(format!("{} is given two different modes", path.display()));
            }
        }
        Ok(rules)
    }
}

/// The canonical path of an existing directory.
pub fn directory(text: &str) -> Result<PathBuf, String> {
    let path = Path::new(text).canonicalize().map_err(|error| error.to_string())?;
    if path.is_dir() { Ok(path) } else { Err("not a directory".into()) }
}

/// A parser that also takes `-1`, for no limit.
pub fn or_none<T>(
    parse: fn(&str) -> Result<T, String>,
) -> impl Fn(&str) -> Result<Setting<T>, String> + Clone {
    move |text| (text.trim() != "-1").then(|| parse(text)).transpose().map(Setting)
}

/// A flag that Ctrl-C and SIGTERM set.
pub fn stop_on_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    // A file that passes `ulimit -f` is then an error like a full disk, and not the end.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(stop)
}
