//! What the process has used and what it may use, as the kernel tells it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use nix::sys::resource::{RLIM_INFINITY, Resource, UsageWho, getrlimit, getrusage};
use nix::sys::time::TimeValLike;
use nix::unistd::{Pid, SysconfVar, sysconf};

/// The CPU time of this process and of the children that it has waited for.
pub fn settled_cpu_time() -> Duration {
    let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(getrusage);
    let times = usages.iter().flatten().map(|usage| usage.user_time() + usage.system_time());
    times.map(|time| Duration::from_micros(time.num_microseconds().unsigned_abs())).sum()
}

/// The CPU time of this process and of all its descendants, running or not.
pub fn cpu_time() -> Duration {
    // A child that ends between the two readings is missed once, and never counted twice.
    let settled = settled_cpu_time();
    let ticks: u64 = descendants().into_iter().filter_map(clock_ticks).sum();
    settled + Duration::from_millis(ticks * 1000 / system_constant(SysconfVar::CLK_TCK).max(1))
}

/// The running processes that this one has started, directly or not.
pub fn descendants() -> Vec<Pid> {
    let mut found = children(Pid::this());
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(children(parent));
        next += 1;
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let pids = threads.flat_map(|thread| numbers_in(&thread.path().join("children")));
    pids.map(|pid| Pid::from_raw(pid as i32)).collect()
}

/// The sum of `utime`, `stime`, `cutime` and `cstime`.
fn clock_ticks(process: Pid) -> Option<u64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let (_, after_name) = stat.rsplit_once(')')?;
    after_name.split_whitespace().skip(11).take(4).map(|field| field.parse::<u64>().ok()).sum()
}

fn numbers_in(file: &Path) -> Vec<u64> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn system_constant(name: SysconfVar) -> u64 {
    sysconf(name).ok().flatten().map_or(0, |value| value as u64)
}

/// The greatest resident size that the process has had, in bytes. `getrusage` would count the
/// program that it was forked from.
pub fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

pub fn rlimit(resource: Resource) -> u64 {
    getrlimit(resource).map_or(RLIM_INFINITY, |(soft, _)| soft)
}

/// How near the process is to a memory limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pressure {
    Low,
    /// Engines should stop.
    High,
    /// The kernel may end the process at any moment.
    Critical,
}

impl Pressure {
    fn of(used: u64, limit: u64) -> Self {
        // The margin covers what a program can touch between two measurements.
        let margin = (limit / 10).max(64 << 20).min(limit / 3);
        match limit.saturating_sub(used) {
            left if left < margin / 2 => Self::Critical,
            left if left < margin => Self::High,
            _ => Self::Low,
        }
    }
}

/// The limits on three measures of memory, in bytes.
#[derive(Debug)]
pub struct MemoryLimits {
    address_space: u64,
    data: u64,
    resident: u64,
}

impl MemoryLimits {
    pub fn of_process() -> Self {
        let machine =
            system_constant(SysconfVar::_PHYS_PAGES) * system_constant(SysconfVar::PAGE_SIZE);
        let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let cgroup = cgroup_limit(Path::new("/sys/fs/cgroup"), &membership);
        Self {
            address_space: rlimit(Resource::RLIMIT_AS),
            data: rlimit(Resource::RLIMIT_DATA),
            resident: cgroup.map_or(machine, |limit| limit.min(machine)),
        }
    }

    pub fn least(&self) -> u64 {
        self.address_space.min(self.data).min(self.resident)
    }

    pub fn pressure(&self) -> Pressure {
        let [size, resident, _, _, _, data, ..] = numbers_in(Path::new("/proc/self/statm"))[..]
        else {
            return Pressure::Low;
        };
        let page = system_constant(SysconfVar::PAGE_SIZE);
        // Past a resource limit an allocation merely fails, which the guard survives.
        let mapped = Pressure::of(size * page, self.address_space)
            .max(Pressure::of(data * page, self.data))
            .min(Pressure::High);
        mapped.max(Pressure::of(resident * page, self.resident))
    }
}

/// The tightest memory limit on the cgroups of `/proc/self/cgroup` and on their ancestors.
fn cgroup_limit(mount: &Path, membership: &str) -> Option<u64> {
    let groups = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        match controllers {
            "" => Some((mount.to_owned(), group, "memory.max")),
            "memory" => Some((mount.join("memory"), group, "memory.limit_in_bytes")),
            _ => None,
        }
    });
    let files = groups.flat_map(|(root, group, file)| {
        Path::new(group).ancestors().map(move |group| root.join(group).join(file))
    });
    files.flat_map(|file| numbers_in(&file)).min()
}

/// Hands the allocator's free pages back to the kernel, so that they no longer count as used.
#[allow(unsafe_code)]
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `malloc_trim` takes no pointer and locks the arenas that it trims.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Has the allocator merge small blocks as they are freed. Left to itself it merges them much later,
/// when they are out of the cache, which takes a fifth of the time to load a long function.
#[allow(unsafe_code)]
pub fn merge_free_memory_at_once() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `mallopt` takes no pointer, and zero is a valid value of this parameter.
    unsafe {
        libc::mallopt(libc::M_MXFAST, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_limit_counts() {
        let mount = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("a/b/c/memory.max", "max\n");
        write("a/b/memory.max", "9000\n");
        write("a/memory.max", "7000\n");
        write("memory/old/memory.limit_in_bytes", "5000\n");
        assert_eq!(cgroup_limit(mount.path(), "0::/a/b/c\n"), Some(7000));
        assert_eq!(cgroup_limit(mount.path(), "5:cpu:/a\n4:memory:/old\n"), Some(5000));
        assert_eq!(cgroup_limit(mount.path(), "0::/\n"), None);
    }

    #[test]
    fn pressure_rises_before_the_limit() {
        let at = |megabytes: u64| Pressure::of(megabytes << 20, 1000 << 20);
        assert_eq!(
            [at(800), at(920), at(980)],
            [Pressure::Low, Pressure::High, Pressure::Critical]
        );
    }
}
