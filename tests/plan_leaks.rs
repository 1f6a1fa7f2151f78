//! Plans give back all that they took. The emulator's buffers are on the heap too, so one count covers both.

use fftdx_host::Device;
use fftdx_host::plan::{Problem, R2c};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn ten_thousand_plans() {
    let device = Device::emulator();
    let bytes_after = |count: usize| {
        for turn in 0..count {
            Problem::<R2c<f32>>::new([2, [64, 6, 37, 32][turn % 4]]).plan(&device).unwrap();
        }
        HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated
    };
    assert_eq!(bytes_after(100), bytes_after(10_000));
}
