//! Steps through a failure, and sorts what each instruction takes from outside into a transcript.

use rustc_hash::FxHashSet;

use super::call::Open;
use super::{Allocation, Argument, Number, Returned, Role, Transcript, pieces};
use crate::analysis::budget::{Budget, Exhausted};
use crate::analysis::inputs::Serial;
use crate::analysis::machine::state::{Machine, Step, Stop};
use crate::analysis::machine::value::{ObjectId, Value};
use crate::analysis::machine::{Cause, Failure, Source, Storage};
use crate::analysis::observer::Observer;
use crate::ir::{self, Body, GlobalId, InputKind, Instr, Location, Program, Reg, Width};

/// The model that decides whether an allocation fails.
const ALLOCATION_FAILS: &str = "__heapmark_allocation_fails";

/// What a native frame, and each object in it, takes beyond the variables.
const STACK_OVERHEAD: u64 = 96;

struct Recorder<'r> {
    machine: Machine<'r>,
    failure: &'r Failure,
    entry: &'r str,
    /// By function.
    roles: &'r [Role],
    reads_external_bytes: bool,
    transcript: Transcript,
    open: Option<Open>,
    /// The heap blocks that stand for open files.
    streams: FxHashSet<ObjectId>,
    /// For each frame, the size of the stack up to and with it.
    frames: Vec<u64>,
    /// How many of each there have been.
    values: usize,
    serials: u32,
    allocations: u64,
    stack_blocks: u64,
}

/// The transcript of a failure of a program that starts in `entry`. `roles` is by function.
pub fn transcribe(
    (program, observer): (&Program, &Observer),
    failure: &Failure,
    entry: &str,
    roles: &[Role],
    budget: &Budget,
) -> Result<Transcript, Exhausted> {
    let mut recorder = Recorder {
        machine: Machine::new(program, observer, &failure.inputs),
        failure,
        entry,
        roles,
        reads_external_bytes: failure.readings_are_cut
            || (failure.readings.iter())
                .any(|reading| matches!(reading.source, Source::Memory { external: true, .. })),
        transcript: Transcript::default(),
        open: None,
        streams: FxHashSet::default(),
        frames: vec![0],
        values: 0,
        serials: program.globals.len() as u32,
        allocations: 0,
        stack_blocks: 0,
    };
    if let Err(stop) = recorder.run(budget)
        && let Stop::Exhausted(exhausted) = *stop
    {
        return Err(exhausted);
    }
    if let Cause::Pointer { block: Some(block), .. } = failure.cause {
        let Machine { stack, memory, .. } = &recorder.machine;
        recorder.transcript.is_in_scope_again =
            stack.slot_objects().any(|id| memory.objects[id].block.storage == block.storage);
    }
    let broken = recorder.open.filter(|open| open.role.is_played_back);
    let last = broken.map(|open| open.break_off(&recorder.machine, &failure.cause));
    recorder.transcript.calls.extend(last);
    Ok(recorder.transcript)
}

impl Recorder<'_> {
    fn run(&mut self, budget: &Budget) -> Step {
        self.machine.load()?;
        for (id, global) in (0..).map(GlobalId).zip(&self.machine.program.globals) {
            if global.initial.is_none() {
                let object = &self.machine.memory.objects[self.machine.global_object(id)];
                self.transcript.externals.push((id, pieces::arbitrary(object)));
            }
        }
        // The step that loses a block is completed.
        while self.machine.steps <= self.failure.steps {
            self.step(budget)?;
        }
        Ok(())
    }

    fn step(&mut self, budget: &Budget) -> Step {
        let frame = self.machine.stack.top;
        let instr = &frame.function.code[frame.at.pc.index()].instr;
        let is_users = frame.function.body == Body::Source;
        let is_played_back = self.open.as_ref().is_some_and(|open| open.role.is_played_back);
        let write = is_played_back.then(|| self.destination(instr)).flatten();
        let result = match instr {
            Instr::Return(Some(value)) if is_played_back => {
                Some((self.machine.evaluate(value), value.width()))
            }
            Instr::Leave(slot) if is_users => {
                let start = *self.machine.stack.slot(*slot);
                let size = start.map(|start| self.machine.memory.objects[start.object].block.size);
                self.grow_stack(size.map_or(0, |size| -((size + STACK_OVERHEAD) as i64)));
                None
            }
            _ => None,
        };
        self.machine.run_until(self.machine.steps + 1, budget)?;

        if let (Some((to, length)), Some(open)) = (write, &mut self.open) {
            open.wrote(&self.machine, to, length, matches!(instr, Instr::Scramble { .. }));
        }
        match instr {
            Instr::Input { to, kind } => self.input(*to, *kind),
            Instr::Call { .. } => self.called(frame.at, is_users),
            Instr::Return(_) => self.returned(result),
            Instr::Enter { slot, size } if is_users => {
                let start = self.machine.stack.slot(*slot).expect("it has just been entered");
                self.made_on_stack(start.object, size.as_const().is_some());
            }
            Instr::Allocate { to, kind, .. } => {
                let id = self.machine.stack.register(*to).tag.exact_object();
                match (id.expect("a new block is known"), kind) {
                    (id, ir::Allocation::Heap { .. }) => self.made_on_heap(id),
                    (id, ir::Allocation::Stack { .. }) if is_users => self.made_on_stack(id, false),
                    _ => {}
                }
            }
            // A model may also overwrite all that it has scrambled.
            Instr::Scramble { .. } if self.reads_external_bytes => self.library_input(),
            _ => {}
        }
        if matches!(instr, Instr::Enter { .. } | Instr::Allocate { .. } | Instr::Scramble { .. }) {
            self.serials += 1;
        }
        Ok(())
    }

    /// Where an instruction is about to write, and how much, unless that is the library's state.
    fn destination(&mut self, instr: &Instr) -> Option<(Value, u64)> {
        let (to, length) = match instr {
            Instr::Store { address, value } => (address, value.width().bytes()),
            Instr::Copy { to, length, .. }
            | Instr::Fill { to, length, .. }
            | Instr::Scramble { to, length } => (to, self.machine.number(length)),
            _ => return None,
        };
        let (to, program) = (self.machine.evaluate(to), self.machine.program);
        let is_private = match self.machine.memory.referent(to)?.0.block.storage {
            Storage::Global(id) => {
                program.sources.files[program.globals[id.index()].declared.file.index()].is_model
            }
            _ => self.streams.contains(&to.tag.exact_object()?),
        };
        (!is_private && length > 0).then_some((to, length))
    }

    fn number(&self, reg: Reg) -> Number {
        let frame = &self.machine.stack.top;
        let register = &frame.function.registers[reg.index()];
        let bits = self.machine.stack.registers_of(frame)[reg.index()].bits;
        Number { bits, width: register.width, kind: register.kind }
    }

    fn input(&mut self, to: Reg, kind: InputKind) {
        let (function, number) = (self.machine.stack.top.function, self.number(to));
        self.values += 1;
        if kind != InputKind::Environment {
            let local = (function.body == Body::Source).then_some(self.values - 1);
            self.transcript.local_values.extend(local);
        } else if function.body != Body::Model
            || self.machine.program.linkage.inputs.contains_key(&function.name)
        {
            self.transcript.values.push((number, self.machine.stack.user_locations().next()));
        } else if let Some(open) = self.open.as_mut().filter(|_| function.name == ALLOCATION_FAILS)
        {
            open.fails |= number.bits != 0;
        } else {
            self.library_input();
        }
    }

    fn library_input(&mut self) {
        if !self.open.as_ref().is_some_and(|open| open.role.is_played_back) {
            self.transcript.unrecorded.extend(self.machine.stack.site().library);
        }
    }

    fn called(&mut self, at: Location, by_user: bool) {
        let callee = self.machine.stack.top;
        self.frames.push(self.frames[self.frames.len() - 1]);
        if callee.function.body == Body::Source {
            let variables = callee.function.registers.iter().filter(|reg| reg.variable.is_some());
            self.grow_stack(STACK_OVERHEAD as i64 + 8 * variables.count() as i64);
        }
        let role = self.roles[callee.at.function.index()];
        if by_user && self.open.is_none() && (role.is_played_back || role.allocates) {
            self.allocations += u64::from(role.allocates);
            self.open = Some(Open::new(&self.machine, at, role, self.frames.len()));
        }
        if self.failure.cause == Cause::ForbiddenCall(callee.at.function) {
            self.transcript.allowed_calls +=
                u64::from(by_user || callee.function.body == Body::Source);
        }
        if !by_user
            && callee.function.name == self.entry
            && self.machine.stack.user_locations().count() == 1
        {
            let parameters = callee.function.parameters.iter();
            self.transcript.arguments = parameters.map(|&reg| self.argument(reg)).collect();
        }
    }

    fn argument(&self, parameter: Reg) -> Argument {
        let Machine { stack, memory, program, .. } = &self.machine;
        let value = stack.registers_of(&stack.top)[parameter.index()];
        match memory.referent(value) {
            None => Argument::Number(self.number(parameter)),
            Some((object, _)) if object.block.storage == Storage::Alloca => {
                let pointers = pieces::words(memory, value, program.pointer_width());
                Argument::Strings(pointers.map_while(|text| pieces::text(memory, text)).collect())
            }
            Some(_) => Argument::Structure,
        }
    }

    fn returned(&mut self, result: Option<(Value, Width)>) {
        let depth = self.frames.len();
        self.frames.pop();
        let Some(open) = self.open.take_if(|open| open.depth == depth) else { return };
        let mut block = open.block;
        if open.role.is_played_back {
            let call = open.close(&self.machine, result);
            self.streams.extend(block.take_if(|_| matches!(call.result, Returned::Stream)));
            self.transcript.calls.push(call);
        }
        let object = block.and_then(|id| self.machine.memory.objects.get(id));
        let pieces =
            object.filter(|object| object.alive).map(pieces::arbitrary).unwrap_or_default();
        if open.fails || !pieces.is_empty() {
            let allocation = Allocation { number: self.allocations, fails: open.fails, pieces };
            self.transcript.heap.push(allocation);
        }
    }

    fn made_on_heap(&mut self, id: ObjectId) {
        let made = self.machine.memory.objects[id].block;
        self.transcript.largest_block = self.transcript.largest_block.max(made.size);
        if let Some(open) = &mut self.open {
            open.block = Some(id);
        }
        // An address may be used again, so the latest block that has it is the one.
        if let Cause::Lost { block, .. } | Cause::Unfreed { block, .. } = self.failure.cause
            && block.address == made.address
        {
            self.transcript.leaked = self.open.as_ref().map(|_| self.allocations);
        }
    }

    fn made_on_stack(&mut self, id: ObjectId, has_fixed_size: bool) {
        let object = &self.machine.memory.objects[id];
        if has_fixed_size {
            self.transcript.local_objects.push(Serial(self.serials));
        } else {
            self.stack_blocks += 1;
            let (number, pieces) = (self.stack_blocks, pieces::arbitrary(object));
            let is_notable = !pieces.is_empty();
            self.transcript.stack.extend(is_notable.then_some(Allocation {
                number,
                fails: false,
                pieces,
            }));
        }
        self.grow_stack((object.block.size + STACK_OVERHEAD) as i64);
    }

    fn grow_stack(&mut self, bytes: i64) {
        let size = self.frames.last_mut().expect("the start of the program has a frame");
        *size = size.saturating_add_signed(bytes);
        self.transcript.stack_bytes = self.transcript.stack_bytes.max(*size);
    }
}
