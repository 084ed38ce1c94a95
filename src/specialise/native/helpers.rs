//! The functions that native code calls. Each takes the context and three words, and none unwinds.

use std::slice;
use std::sync::atomic::Ordering::Relaxed;

use super::context::{Code, Context, Runtime, Status, TANK, Watch};
use crate::compile::ir::BinaryOp;
use crate::diagnostic::{Error, Result, unless_faulty};
use crate::game::{Entry, InstanceId};
use crate::runtime::builtins::numbers;
use crate::runtime::{self, operators};
use crate::specialise::data::{Room, Term};
use crate::specialise::foreign::{Callee, Foreign};
use crate::specialise::kernel::Helper;
use crate::specialise::packing::Packing;
use crate::specialise::sets::{Bits, SetOp};

/// Returned on any failure. It is no key, and where it is a true result the VM takes over.
pub const FAILED: i64 = -1;

pub struct Environment<'a> {
    pub runtime: &'a mut dyn Runtime,
    /// Why a helper failed, if that was no fault of the code. The VM would only meet it again, or worse, miss it.
    pub stop: Option<Error>,
}

impl Environment<'_> {
    #[inline]
    fn unless_failed<T>(&mut self, result: Result<T>) -> Option<T> {
        unless_faulty(result).map_err(|stop| self.stop = Some(stop)).ok()?
    }
}

pub fn function(helper: Helper) -> Code {
    match helper {
        Helper::Gcd => gcd,
        Helper::Sort => sort,
        Helper::SetKey => set_key,
        Helper::PackedKey => key,
        Helper::Narrowed => narrowed,
        Helper::Widened => widened,
    }
}

/// # Safety
/// `context` is that of the running kernel, whose caller lends the environment for the whole call.
unsafe fn environment<'a>(context: *mut Context) -> &'a mut Environment<'a> {
    // SAFETY: as the caller promises.
    unsafe { &mut *(*context).environment.cast() }
}

/// # Safety
/// The kernel passes an array: one that it was given, a constant, or one that it wrote.
unsafe fn words<'a>(address: i64, count: i64) -> &'a [i64] {
    // SAFETY: as the caller promises.
    unsafe { slice::from_raw_parts(address as *const i64, count as usize) }
}

pub extern "C" fn power(_: *mut Context, base: i64, exponent: i64, _: i64) -> i64 {
    // Here -1 is a common result, so the least integer stands for a failure.
    operators::integer(BinaryOp::Power, base, exponent).unwrap_or(i64::MIN)
}

pub extern "C" fn isqrt(_: *mut Context, number: i64, _: i64, _: i64) -> i64 {
    numbers::isqrt(number).unwrap_or(FAILED)
}

extern "C" fn gcd(_: *mut Context, a: i64, b: i64, _: i64) -> i64 {
    numbers::gcd(a, b).unwrap_or(FAILED)
}

unsafe extern "C" fn sort(context: *mut Context, address: i64, count: i64, _: i64) -> i64 {
    // SAFETY: called by a kernel, which sorts only a copy that it has just written.
    let (environment, words) =
        unsafe { (environment(context), slice::from_raw_parts_mut(address as *mut i64, count as usize)) };
    let sorted = runtime::sort(words, environment.runtime.budget());
    environment.unless_failed(sorted).map_or(FAILED, |()| 0)
}

unsafe extern "C" fn key(context: *mut Context, instance: i64, address: i64, count: i64) -> i64 {
    // SAFETY: called by a kernel, with an array.
    let (environment, words) = unsafe { (environment(context), words(address, count)) };
    let key = environment.runtime.key(InstanceId(instance as u32), words);
    environment.unless_failed(key).map_or(FAILED, |key| key as i64)
}

extern "C" fn narrowed(_: *mut Context, key: i64, count: i64, is_nested: i64) -> i64 {
    Packing::of(key as u64, is_nested != 0, count as u32).narrowed(key as u64) as i64
}

extern "C" fn widened(_: *mut Context, key: i64, count: i64, is_nested: i64) -> i64 {
    let packing = Packing::of(key as u64, is_nested != 0, count as u32);
    packing.repacked(key as u64, packing.width + 1) as i64
}

unsafe extern "C" fn set_key(context: *mut Context, instance: i64, address: i64, count: i64) -> i64 {
    // SAFETY: called by a kernel, with the words of a set.
    unsafe {
        let packed = Bits::from_words(words(address, count)).packed();
        packed.map_or_else(|| key(context, instance, address, count), |key| key as i64)
    }
}

pub unsafe extern "C" fn foreign(context: *mut Context, call: i64, address: i64, count: i64) -> i64 {
    // SAFETY: called by a kernel, with one of its calls, and the words of the arguments on its stack.
    unsafe {
        let environment = environment(context);
        let done = environment.runtime.perform(&*(call as *const Foreign), words(address, count));
        if environment.unless_failed(done) == Some(true) { 0 } else { FAILED }
    }
}

/// Gives the address of a function's code.
pub unsafe extern "C" fn link(context: *mut Context, callee: i64, _: i64, _: i64) -> i64 {
    // SAFETY: called by a kernel, with one of its callees.
    let (environment, callee) = unsafe { (environment(context), &*(callee as *const Callee)) };
    let Some(code) = environment.runtime.link(callee.id) else { return FAILED };
    callee.entry.store(code as usize, Relaxed);
    code as usize as i64
}

/// Pays for a tank that is down to `left`.
pub unsafe extern "C" fn refuel(context: *mut Context, left: i64, _: i64, _: i64) -> i64 {
    // SAFETY: called by a kernel.
    let environment = unsafe { environment(context) };
    let paid = environment.runtime.budget().spend((TANK - left) as usize);
    environment.unless_failed(paid).map_or(FAILED, |()| TANK)
}

/// What doesn't fit the memory is left to the VM, which may need less.
pub unsafe extern "C" fn allocate(context: *mut Context, count: i64, _: i64, _: i64) -> i64 {
    // SAFETY: called by a kernel, whose arena this is.
    let (budget, arena) = unsafe { (environment(context).runtime.budget(), &mut *(*context).arena) };
    arena.words(count as usize, budget).map_or(FAILED, |address| address as i64)
}

pub unsafe extern "C" fn release(context: *mut Context, mark: i64, _: i64, _: i64) -> i64 {
    // SAFETY: called by a kernel, whose arena this is.
    unsafe { &mut *(*context).arena }.release(mark as usize);
    0
}

/// Writes the option that has these terms, and gives a status.
pub unsafe extern "C" fn emit(context: *mut Context, _: i64, address: i64, count: i64) -> i64 {
    // SAFETY: called by a kernel that expands, with an array of terms.
    let (environment, terms, context) = unsafe {
        (environment(context), slice::from_raw_parts(address as *const Term, count as usize / 3), &mut *context)
    };
    let mut entries: u64 = 0;
    for term in terms {
        if !term.exists() && term.copies > 0 {
            return Status::Done as i64;
        }
        entries = entries.saturating_add(context.copies.listed(term.copies));
    }
    if entries.max(1) > ((context.output_end as usize - context.output as usize) / size_of::<Entry>()) as u64 {
        let fits = environment.runtime.budget().reserve::<Entry>(entries);
        return environment.unless_failed(fits).map_or(Status::Bailed, |()| Status::OutputFull) as i64;
    }
    let (copies, output) = (context.copies, &mut context.output);
    let mut push = |entry| {
        // SAFETY: there is room for all the entries.
        unsafe { output.write(entry) };
        *output = output.wrapping_add(1);
    };
    if entries == 0 {
        push(Entry::EMPTY);
    }
    for term in terms {
        for _ in 0..copies.listed(term.copies) {
            entries -= 1;
            push(Entry { part: term.part(), joined: (entries > 0).into() });
        }
    }
    // SAFETY: a watch outlives the call, and every entry from its first has been written.
    let is_enough = unsafe { context.watch.cast::<Watch>().as_mut() }.is_some_and(|Watch { first, watcher }| {
        watcher(unsafe { slice::from_raw_parts(*first, context.output.offset_from_unsigned(*first)) })
    });
    (if is_enough { Status::Enough } else { Status::Done }) as i64
}

/// The helper for an operation on sets. The hot ones have their own, with the instructions for bits where they exist.
pub fn on_sets(op: SetOp) -> Code {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
        unsafe extern "C" fn only<const OP: i64>(context: *mut Context, _: i64, address: i64, count: i64) -> i64 {
            // SAFETY: called by a kernel.
            unsafe { set_operation(context, OP, address, count) }
        }
        use std::arch::is_x86_feature_detected as has;
        match op {
            _ if !(has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2")) => {}
            SetOp::Regions => return only::<{ SetOp::Regions as i64 }>,
            SetOp::Canonical => return only::<{ SetOp::Canonical as i64 }>,
            SetOp::Components => return only::<{ SetOp::Components as i64 }>,
            _ => {}
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = op;
    set_operation
}

#[inline(always)]
unsafe extern "C" fn set_operation(context: *mut Context, op: i64, address: i64, count: i64) -> i64 {
    // SAFETY: called by a kernel, with words on its stack. The first is 0, or the address of room for 128 sets.
    let (given, results) = unsafe {
        let given = words(address, count);
        let results =
            if given[0] == 0 { (&raw mut (*(*context).arena).results).cast() } else { given[0] as *mut [i64; 3] };
        (&given[1..], results)
    };
    let (op, set, mut found) = (SetOp::ALL[op as usize], Bits::from_words(given), 0);
    let mut push = |set: Bits| {
        // SAFETY: a set has at most 128 pieces, and the other operations give one set.
        unsafe { results.add(found).write(set.words()) };
        found += 1;
    };
    match op {
        SetOp::Tighten => push(set.tight()),
        SetOp::Canonical => push(set.canonical()),
        SetOp::Regions => set.regions(push),
        SetOp::Components => {
            // SAFETY: the kernel passes its table of three words for each of 128 members.
            let table = unsafe { words(given[3], 3 * 128) };
            let neighbours = |place: u32| Bits::from_words(&table[3 * place as usize..]).bits;
            if set.places().any(|place| neighbours(place) >> place & 1 == 1) {
                return FAILED;
            }
            set.components(|bits| Bits { bits, ..set }.places().fold(0, |all, place| all | neighbours(place)), push);
        }
        _ => {
            let result = if op == SetOp::Insert {
                set.with_cell(given[3], given[4])
            } else {
                set.combine(op, Bits::from_words(&given[3..]))
            };
            let Some(result) = result else { return FAILED };
            push(result);
        }
    }
    found as i64
}
