//! Kernels as native code, by Cranelift.

#[cfg(feature = "jit")]
mod arithmetic;
#[cfg(feature = "jit")]
mod calls;
mod context;
#[cfg(feature = "jit")]
mod control;
#[cfg(feature = "jit")]
mod emitter;
mod helpers;
#[cfg(feature = "jit")]
mod interval;
#[cfg(feature = "jit")]
mod keys;
#[cfg_attr(not(feature = "jit"), path = "absent.rs")]
mod module;
#[cfg(feature = "jit")]
mod output;
mod patches;
#[cfg(feature = "jit")]
mod relax;
mod routine;

pub use context::{Code, Mode, Runtime};
pub use module::is_available;
pub use routine::{Native, Row};
