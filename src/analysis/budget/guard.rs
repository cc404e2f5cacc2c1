//! The last resort of a process that does nothing but verify: it answers when the engines cannot.
//!
//! The guard steps in when a limit is overrun, when the process is told to end, and when it would
//! abort (a failed allocation in Rust or C++, a stack overflow). Signal handlers only leave a note;
//! the answer is given on the monitor's thread, where anything may be called.

use std::ffi::c_int;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, kill, sigaction};

use super::{Budget, Exhausted, usage};

/// The signal that has arrived, or [`FAILED_ALLOCATION`], or zero.
static NOTE: AtomicI32 = AtomicI32::new(0);

const FAILED_ALLOCATION: c_int = -1;

/// Memory that is set aside, untouched, so that there is some to answer with.
const RESERVE_BYTES: usize = 2 << 20;

/// Starts a budget under guard. `give_up` is told why nothing more will be found out; it prints
/// the answers that are missing and returns the exit status of the process.
pub fn start(cpu_time: Option<Duration>, give_up: impl Fn(&str) -> u8 + Send + 'static) -> Budget {
    install_handlers();
    usage::merge_free_memory_at_once();
    let mut reserve = Some(Vec::<u8>::with_capacity(RESERVE_BYTES));
    Budget::monitored(cpu_time, move |overrun| {
        let note = NOTE.load(Relaxed);
        if note != 0 || overrun.is_some() {
            drop(reserve.take());
            let status = give_up(&reason(note, overrun));
            for child in usage::descendants() {
                // It fails only if the child has ended by itself.
                let _ = kill(child, Signal::SIGKILL);
            }
            exit_at_once(status.into());
        }
    })
}

/// Declares that the process ends as soon as the analysis now starting has its answer, so that
/// [`Budget::dispose`] may leave its states to the kernel.
pub fn skip_cleanup(budget: &Budget) {
    budget.0.ends_process.store(true, Relaxed);
}

fn reason(note: c_int, overrun: Option<Exhausted>) -> String {
    match (note, overrun) {
        (_, Some(exhausted)) => exhausted.to_string(),
        (libc::SIGXCPU, _) => Exhausted::Time.to_string(),
        (FAILED_ALLOCATION, _) => Exhausted::Memory.to_string(),
        (libc::SIGABRT, _) => "internal error: aborted".into(),
        _ => "terminated".into(),
    }
}

#[allow(unsafe_code)]
fn install_handlers() {
    let flags = SaFlags::SA_RESTART | SaFlags::SA_ONSTACK;
    let action = SigAction::new(SigHandler::Handler(leave_note), flags, SigSet::empty());
    for signal in [Signal::SIGTERM, Signal::SIGXCPU, Signal::SIGABRT] {
        // SAFETY: the handler only stores to an atomic and sleeps, which is async-signal-safe.
        unsafe { sigaction(signal, &action) }.expect("these signals can be caught");
    }
}

extern "C" fn leave_note(signal: c_int) {
    let aborting = signal == libc::SIGABRT;
    let failed_allocation = aborting && Errno::last() == Errno::ENOMEM;
    NOTE.store(if failed_allocation { FAILED_ALLOCATION } else { signal }, Relaxed);
    if aborting {
        // The process dies when this handler returns, so the monitor must get there first.
        nix::unistd::sleep(10);
    }
}

/// Ends the process without running destructors under the feet of its other threads.
#[allow(unsafe_code)]
fn exit_at_once(status: c_int) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}
