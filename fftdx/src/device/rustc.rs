//! What rustc's own NVPTX back end provides.

use core::arch::nvptx;

// Intrinsics and not `asm!`, so that LLVM knows not to copy them into divergent branches.
unsafe extern "C" {
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    safe fn warp_barrier(lanes: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.all"]
    safe fn block_barrier(id: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.count"]
    safe fn counted_barrier(id: u32, threads: u32);
}

pub use core::intrinsics::{fmaf32 as fma_f32, fmaf64 as fma_f64};

pub const CONSTANTS_ARE_GLOBAL: bool = true;

#[inline(always)]
pub fn thread_x() -> u32 {
    // SAFETY: this only reads a special register.
    unsafe { nvptx::_thread_idx_x() }
}

#[inline(always)]
pub fn thread_y() -> u32 {
    // SAFETY: as above.
    unsafe { nvptx::_thread_idx_y() }
}

#[inline(always)]
pub fn thread_z() -> u32 {
    // SAFETY: as above.
    unsafe { nvptx::_thread_idx_z() }
}

#[inline(always)]
pub fn block_x() -> u32 {
    // SAFETY: as above.
    unsafe { nvptx::_block_idx_x() }
}

#[inline(always)]
pub fn sync_warp() {
    warp_barrier(u32::MAX);
}

#[inline(always)]
pub fn sync_block() {
    block_barrier(0);
}

#[inline(always)]
pub fn sync_part(threads: u32) {
    counted_barrier(1, threads);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}

/// Makes a function an entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __entry_point {
    (#[$name:meta] unsafe fn $($entry:tt)*) => {
        #[$name]
        unsafe extern "ptx-kernel" fn $($entry)*
    };
}
