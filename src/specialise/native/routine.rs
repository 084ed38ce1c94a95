//! Calls the native code of a kernel, compiling each mode when it is first needed.

use std::sync::Arc;

use super::context::{Code, Context, FUEL, LARGEST_SWEPT_ARGUMENT, Mode, Runtime, Status, TANK, Watch};
use super::helpers::Environment;
use super::module::Compiled;
use crate::diagnostic::Result;
use crate::game::{Copies, DenseBox, Entry, InstanceId, MOST_AXES, OptionBuffer, Sweep, SweptCells, Watcher};
use crate::platform::grow;
use crate::specialise::kernel::{Kernel, Node};

/// How much of the stack that it is called on a recursion may use. Past that, it starts again on one of its own.
const FIRST_STACK: usize = 1 << 20;
const LARGEST_STACK: u64 = 1 << 28;
/// What helpers may need below the deepest call.
const STACK_FOR_HELPERS: usize = 48 << 20;

#[derive(Clone)]
pub struct Native {
    pub kernel: Arc<Kernel>,
    pub only_emits_keys: bool,
    pub(super) axes: usize,
    can_sweep: bool,
    /// By mode. The inner `None` means that it can't be compiled.
    code: [Option<Option<Arc<Compiled>>>; 8],
}

/// Some positions along the last axis, from a point on.
pub struct Row<'a> {
    pub first: [i64; MOST_AXES],
    pub length: u64,
    pub bounds: &'a DenseBox,
}

impl Native {
    pub fn new(kernel: Arc<Kernel>, instance: InstanceId, axes: usize) -> Native {
        let mut can_sweep = axes > 0;
        Node::walk(&kernel.body, &mut |node| match node {
            Node::Emit(targets) => can_sweep &= targets.iter().all(|target| target.instance == instance),
            Node::EmitCopies(terms) => can_sweep &= terms.iter().all(|(target, _)| target.instance == instance),
            Node::EmitStored { .. } => can_sweep = false,
            _ => {}
        });
        Native { only_emits_keys: kernel.only_emits_keys(), kernel, axes, can_sweep, code: Default::default() }
    }

    pub fn entry(&mut self, mode: Mode) -> Option<Code> {
        Some(
            self.code[mode as usize]
                .get_or_insert_with(|| Compiled::new(&self.kernel, mode, self.axes).map(Arc::new))
                .as_ref()?
                .entry,
        )
    }

    /// Lists the options for an input, or as many as the watcher needs. Returns false if the kernel bailed.
    #[inline]
    pub fn expand(
        &mut self,
        input: &[i64],
        copies: Copies,
        options: &mut OptionBuffer,
        watcher: Option<Watcher>,
        runtime: &mut dyn Runtime,
    ) -> Result<bool> {
        let (entries, mark) = (&mut options.entries, runtime.arena().top);
        let mut watch = watcher.map(|watcher| Watch { first: std::ptr::null(), watcher });
        entries.clear();
        loop {
            let room = entries.spare_capacity_mut().as_mut_ptr_range();
            let mut context =
                Context { output: room.start.cast(), output_end: room.end.cast(), copies, ..Context::empty() };
            if let Some(watch) = &mut watch {
                watch.first = context.output;
                context.watch = std::ptr::from_mut(watch).cast();
            }
            let status = self.call(Mode::Expand, &mut context, input, runtime);
            runtime.arena().release(mark);
            let budget = runtime.budget();
            match status? {
                Status::Done | Status::Enough => {
                    // SAFETY: the kernel has filled the entries up to `output`, which it keeps within the capacity.
                    unsafe { entries.set_len(context.output.offset_from(entries.as_ptr()) as usize) };
                    return budget.spend(4 + entries.len() + work(&context)).map(|()| true);
                }
                Status::OutputFull => {
                    budget.reserve::<Entry>(2 * entries.capacity() as u64)?;
                    budget.spend(entries.capacity())?;
                    *entries = Vec::with_capacity(64 + 2 * entries.capacity());
                }
                _ => return budget.spend(4).map(|()| false),
            }
        }
    }

    /// Runs a script, and leaves its result in the arena. Returns false if it bailed.
    pub fn run(&mut self, input: &[i64], runtime: &mut dyn Runtime) -> Result<bool> {
        let mut context = Context::empty();
        let status = self.call(Mode::Script, &mut context, input, runtime)?;
        runtime.budget().spend(4 + work(&context)).map(|()| status == Status::Done)
    }

    #[inline]
    pub fn sweep(
        &mut self,
        first: [i64; MOST_AXES],
        length: u64,
        sweep: Sweep,
        runtime: &mut dyn Runtime,
    ) -> Result<u64> {
        let row = Row { first, length: length.min(u64::from(u32::MAX - *sweep.stamp)), bounds: sweep.bounds };
        let (context, mode) = match sweep.cells {
            SweptCells::Narrow(cells) => (self.row(&row, cells), Mode::SweepSmall),
            SweptCells::Wide(cells) => (self.row(&row, cells), Mode::Sweep),
        };
        let Some(mut context) = context else { return Ok(0) };
        assert!(sweep.marks.len() > sweep.value_limit as usize);
        (context.marks, context.stamp, context.value_limit) =
            (sweep.marks.as_mut_ptr(), (*sweep.stamp).into(), sweep.value_limit.into());

        let solved = self.solved(mode, &mut context, &row, runtime);
        *sweep.stamp = context.stamp as u32;
        solved
    }

    /// A sweep for outcomes or for remoteness, with the cells of that mode.
    #[inline]
    pub fn sweep_cells<T>(&mut self, mode: Mode, row: &Row, cells: &mut [T], runtime: &mut dyn Runtime) -> Result<u64> {
        assert!(size_of::<T>() == if mode == Mode::SweepOutcomes { 1 } else { 4 });
        self.row(row, cells).map_or(Ok(0), |mut context| self.solved(mode, &mut context, row, runtime))
    }

    #[inline(always)]
    fn solved(&mut self, mode: Mode, context: &mut Context, row: &Row, runtime: &mut dyn Runtime) -> Result<u64> {
        let mark = runtime.arena().top;
        let status = self.call(mode, context, &row.first, runtime);
        runtime.arena().release(mark);
        // The caller has to hear of the cells that were filled. If a payment fails, so does the next.
        _ = runtime.budget().spend(4 + context.solved as usize + work(context));
        status.map(|_| context.solved)
    }

    /// The context for a sweep of a row, if it can be swept.
    #[inline(always)]
    fn row<T>(&self, &Row { first, length, bounds }: &Row, cells: &mut [T]) -> Option<Context> {
        let is_small = first.iter().all(|coordinate| (0..=LARGEST_SWEPT_ARGUMENT).contains(coordinate));
        let index = (self.can_sweep && length > 0 && is_small).then(|| bounds.index(&first, self.axes))??;
        let axis = self.axes - 1;
        let in_row = bounds.extent[axis] - first[axis].wrapping_sub(bounds.origin[axis]) as u64;
        let length = length.min(in_row).min((LARGEST_SWEPT_ARGUMENT - first[axis]) as u64 + 1);
        // Native code checks coordinates against the box and trusts the rest.
        assert!(cells.len() as u64 == bounds.volume());
        let base = cells.as_mut_ptr();
        let [cells, first_cell, cells_end] =
            [0, index, index + length as usize].map(|offset| base.wrapping_add(offset).cast());
        Some(Context { bounds: *bounds, cells, first_cell, cells_end, ..Context::empty() })
    }

    #[inline]
    pub(super) fn call(
        &mut self,
        mode: Mode,
        context: &mut Context,
        input: &[i64],
        runtime: &mut dyn Runtime,
    ) -> Result<Status> {
        let Some(code) = self.entry(mode) else { return Ok(Status::Bailed) };
        let output = context.output;
        match enter(code, context, input, FIRST_STACK, runtime)? {
            Status::TooDeep if matches!(mode, Mode::Expand | Mode::Script) => {
                let room = (runtime.budget().headroom() / 4).min(LARGEST_STACK) as usize;
                if runtime.budget().reserve_addresses((room + STACK_FOR_HELPERS) as u64).is_err() {
                    return Ok(Status::Bailed);
                }
                context.output = output;
                grow(room + STACK_FOR_HELPERS, || enter(code, context, input, room, runtime))
            }
            status => Ok(status),
        }
    }
}

#[inline(always)]
fn enter(code: Code, context: &mut Context, input: &[i64], stack: usize, runtime: &mut dyn Runtime) -> Result<Status> {
    context.arena = runtime.arena();
    let mut environment = Environment { runtime, stop: None };
    context.environment = (&raw mut environment).cast();
    context.stack_limit = (context.environment as usize).saturating_sub(stack);
    // SAFETY: every pointer that this mode uses is set and outlives the call, as does the kernel's data. The kernel
    // checks each index against its array, and each write against what it allocated or `output_end`. It indexes the
    // marks by an xor of stored values unchecked, which a `Sweep` keeps below its `value_limit`.
    let status = unsafe { code(context, input.as_ptr() as i64, input.len() as i64, 0) };
    environment.stop.map_or(Ok(Status::ALL[status as usize]), Err)
}

pub(super) fn work(context: &Context) -> usize {
    (FUEL - context.fuel + TANK - context.tank) as usize
}
