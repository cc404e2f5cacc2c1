//! How a native run is made to notice a fault, and the reasons for which it may not.

use super::Subject;
use super::execution::{Execution, Locals, has_fixed_size, is_local};
use super::functions::is_unchecked;
use crate::analysis::machine::transcript::Argument;
use crate::analysis::machine::{Access, Block, Cause, Failure, Flaw, Reading, Source, Storage};
use crate::ir::{Body, Instr, Liveness, Location, Program, Scalar, Undefined};
use crate::task::{DataModel, one_line};
use crate::witness::describe::Describer;

/// The least that the sanitiser guards around a variable or an `alloca` block, and the least and
/// the most around a heap block, in bytes.
const VARIABLE_GUARD: u64 = 12;
const ALLOCA_GUARD: u64 = 32;
const HEAP_GUARD: [u64; 2] = [16, 2048];

/// A process can count on the first, and can be given up to the second.
const STACK_BYTES: [u64; 2] = [4 << 20, 512 << 20];

/// The largest block that the sanitiser's allocator can be relied on for.
const LARGEST_BLOCK: u64 = 1 << 30;

/// The most variables that an obstacle names.
const NAMED_VARIABLES: usize = 3;

pub struct Detection {
    /// For gcc.
    pub flags: Vec<String>,
    pub sanitiser_options: Vec<String>,
    /// The size of stack to ask for, where the usual one is too small.
    pub stack_bytes: Option<u64>,
    pub obstacles: Vec<String>,
}

impl Detection {
    pub fn new(subject: Subject<'_>, execution: &Execution<'_>) -> Self {
        let Execution { failure, transcript, .. } = execution;
        let mut detection = Self {
            flags: vec!["-fsanitize=address".into()],
            // Frames that the sanitiser moves off the stack would escape the search for pointers.
            sanitiser_options: vec!["detect_stack_use_after_return=0".into()],
            stack_bytes: (transcript.stack_bytes > STACK_BYTES[0])
                .then(|| 2 * transcript.stack_bytes.min(STACK_BYTES[1]) + STACK_BYTES[0]),
            obstacles: Vec::new(),
        };
        match failure.cause {
            Cause::Pointer { access, flaw, address, block } => {
                detection.pointer(subject.program, access, flaw, address, block);
                if let Access::Read(_) | Access::Write(_) = access {
                    detection.blind_spots(subject.program, execution, flaw, block);
                }
            }
            Cause::Undefined(Undefined::SignedOverflow, _) => {
                detection.overflow(subject.program, failure);
            }
            Cause::Lost { .. } | Cause::Unfreed { .. } if transcript.leaked.is_none() => {
                detection.obstacle("the block comes from a function that the harness cannot wrap");
            }
            // The search for pointers starts at the stack pointer.
            Cause::Lost { .. } => detection.flags.push("-mno-red-zone".into()),
            _ => {}
        }
        if !subject.options.check_overflow {
            detection.flags.push("-fwrapv".into());
        }
        // The sanitiser does not guard what the linker may merge.
        let is_in_global = matches!(
            failure.cause,
            Cause::Pointer { block: Some(Block { storage: Storage::Global(_), .. }), .. }
        );
        if subject.files.len() > 1 && !is_in_global {
            detection.flags.push("-fcommon".into());
        }
        detection.memory(subject.program, execution);
        detection.inputs(subject, execution);
        detection
    }

    fn obstacle(&mut self, text: impl Into<String>) {
        self.obstacles.push(one_line(&text.into()));
    }

    fn pointer(
        &mut self,
        program: &Program,
        access: Access,
        flaw: Flaw,
        address: u64,
        block: Option<Block>,
    ) {
        let Some(block) = block else {
            if flaw == Flaw::Dead {
                self.sanitiser_options = vec!["detect_stack_use_after_return=1".into()];
            }
            return;
        };
        match (access, flaw, block.storage) {
            (Access::Free | Access::Call, ..) => {}
            (_, Flaw::Dead, Storage::Slot(..)) => {
                self.sanitiser_options = vec!["detect_stack_use_after_return=1".into()];
            }
            (Access::Read(_), _, Storage::Function(_)) => {
                self.obstacle("the code of a function can be read");
            }
            (_, Flaw::Offset, _) => {
                let offset = address.wrapping_sub(block.address);
                self.out_of_bounds(block, program.pointer_width().signed(offset.into()));
            }
            _ => {}
        }
    }

    /// The invalid accesses that gcc leaves out, or that its sanitiser takes for valid.
    fn blind_spots(
        &mut self,
        program: &Program,
        execution: &Execution<'_>,
        flaw: Flaw,
        block: Option<Block>,
    ) {
        let Execution { failure, transcript, .. } = execution;
        if let Some(function) = failure.library.map(|id| program.function(id)) {
            if is_unchecked(function) && matches!(flaw, Flaw::Dead | Flaw::Offset) {
                self.obstacle(format!("the sanitiser does not look into `{}`", function.name));
            }
        } else if failure.stack.first().is_some_and(|&at| is_discarded_read(program, at)) {
            self.obstacle("the value that is read is not used, so gcc does not read it");
        }
        let (is_dead, is_outside) = (flaw == Flaw::Dead, flaw == Flaw::Offset);
        let obstacle = match block.map(|block| block.storage) {
            Some(Storage::Alloca) if is_dead => {
                "the sanitiser does not notice the end of an `alloca` block's life"
            }
            Some(Storage::Slot(id, slot)) if is_dead || is_outside => {
                let function = program.function(id);
                if function.slots[slot.index()].variable.is_none() {
                    "the sanitiser does not guard every temporary object"
                } else if is_dead && !has_fixed_size(function, slot) {
                    "the sanitiser does not notice the end of a variable-length array's life"
                } else if is_dead && transcript.is_in_scope_again {
                    "the variable is in scope again, and may be at its old address"
                } else {
                    return;
                }
            }
            _ => return,
        };
        self.obstacle(obstacle);
    }

    fn out_of_bounds(&mut self, block: Block, offset: i128) {
        let beyond = if offset < 0 { -offset } else { offset - i128::from(block.size) + 1 };
        let distance = u64::try_from(beyond).unwrap_or(0);
        let guard = match block.storage {
            Storage::Heap => {
                let guard = distance.clamp(HEAP_GUARD[0], HEAP_GUARD[1]).next_power_of_two();
                self.sanitiser_options.push(format!("redzone={guard}"));
                guard
            }
            Storage::Alloca => ALLOCA_GUARD,
            Storage::Global(_) if offset < 0 => 0,
            _ => VARIABLE_GUARD,
        };
        if distance > guard {
            self.flags.extend(["-fsanitize=bounds", "-fno-sanitize-recover"].map(String::from));
            let bytes = if distance == 1 { "byte" } else { "bytes" };
            self.obstacle(format!(
                "the access is {distance} {bytes} outside its object, where another may lie"
            ));
        }
    }

    fn overflow(&mut self, program: &Program, failure: &Failure) {
        // The check of shifts also stops at negative operands, which are no violation.
        let is_sum_or_product = matches!(failure.cause, Cause::Undefined(_, Some(_)));
        let shifts = if is_sum_or_product { "" } else { ",shift-base" };
        self.flags.push(format!("-fsanitize=signed-integer-overflow{shifts}"));
        self.flags.push("-fno-sanitize-recover".into());
        let instr = failure.stack.first().map(|&at| &program.edge(at).instr);
        if failure.library.is_some() {
            self.obstacle("the overflow is in a library function, which is not instrumented");
        } else if let Some(Instr::Require { condition, .. }) = instr
            && condition.as_const().is_some()
        {
            self.obstacle("the operands are constants, so gcc computes the result itself");
        }
    }

    /// What the execution needs of memory's layout and first contents.
    fn memory(&mut self, program: &Program, execution: &Execution<'_>) {
        let Execution { failure, transcript, locals, needs_addresses } = execution;
        match locals {
            Locals::Anything => {}
            Locals::Filled(fill) => self.flags.push(format!("-ftrivial-auto-var-init={fill}")),
            Locals::Particular => {
                let read = failure.readings.iter().filter(|reading| is_local(program, reading));
                let names = read.filter_map(|reading| name(Describer { program }, reading));
                let names: Vec<_> = names.take(NAMED_VARIABLES).collect();
                let list =
                    if names.is_empty() { "".into() } else { format!(": {}", names.join(", ")) };
                self.obstacle(format!(
                    "it needs particular values in uninitialised variables{list}"
                ));
            }
        }
        if *needs_addresses {
            self.obstacle("it needs objects to lie at particular addresses");
            // Most often, that is a new block where a freed one was.
            let no_quarantine = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0";
            self.sanitiser_options.push(no_quarantine.into());
        }
        if transcript.stack_bytes > STACK_BYTES[1] {
            self.obstacle(format!("it needs a stack of {} MB", transcript.stack_bytes / 1_000_000));
        }
        if transcript.largest_block > LARGEST_BLOCK {
            self.obstacle(format!(
                "it needs a block of {} MB",
                transcript.largest_block / 1_000_000
            ));
        }
    }

    fn inputs(&mut self, Subject { program, files, .. }: Subject<'_>, execution: &Execution<'_>) {
        for &id in &execution.transcript.unrecorded {
            let name = &program.function(id).name;
            self.obstacle(format!("the harness cannot give `{name}` its input"));
        }
        if execution.transcript.arguments.iter().any(|given| matches!(given, Argument::Structure)) {
            self.obstacle("the harness cannot pass a structure to or from the entry function");
        }
        for file in files.iter().filter(|file| !file.is_file()) {
            self.obstacle(format!("{} cannot be read a second time", file.display()));
        }
        if program.data_model == DataModel::Ilp32 {
            self.flags.push("-m32".into());
            let own = program.functions.iter().filter(|function| function.body == Body::Source);
            let mut registers = own.flat_map(|function| &function.registers);
            if registers.any(|register| matches!(register.kind, Scalar::Float(_))) {
                self.flags.extend(["-msse2", "-mfpmath=sse"].map(String::from));
            }
        }
    }
}

fn is_discarded_read(program: &Program, at: Location) -> bool {
    let (function, instr) = (program.function(at.function), &program.edge(at).instr);
    let &Instr::Load { to, .. } = instr else { return false };
    let liveness = Liveness::of(function);
    function.registers[to.index()].variable.is_none()
        && !instr.successors(at.pc).any(|next| liveness.is_live(next, to))
}

fn name(describer: Describer<'_>, reading: &Reading) -> Option<String> {
    match reading.source {
        Source::Register(function, reg) => Some(describer.register(function, reg)),
        Source::Memory { block, offset, .. } => {
            Some(describer.part_of(&block, offset, reading.width.bytes()))
        }
        Source::Environment(_) => None,
    }
}
