//! Seeded tests of whole scripts that force native code, press Ctrl-C or look at the engines.
//!
//! `GRUNDY_TEST_SCALE=50` runs fifty times as many cases, and `GRUNDY_TEST_SEED=123` runs only that seed.

mod acyclic;
mod boards;
#[cfg(feature = "jit")]
mod data;
mod disguises;
mod endless;
mod harness;
mod heaps;
mod history;
mod isomorphism;
mod lines;
mod literal;
mod loopy;
mod misere;
#[cfg(feature = "jit")]
mod native;
mod plain;
pub mod probe;
#[cfg(feature = "jit")]
mod rounds;
#[cfg(feature = "parallel")]
mod scouts;
mod series;
#[cfg(feature = "jit")]
mod sets;
#[path = "../../tests/properties/shared/mod.rs"]
mod shared;
mod tables;
#[cfg(feature = "parallel")]
mod threads;
#[cfg(feature = "jit")]
mod unrolled;
