//! For the other fftdx crates of the same version only, in a module for each job. It may change in any release.

/// What the expansion of `#[kernel]` names.
pub mod expansion {
    #[cfg(not(all(target_os = "cuda", feature = "rust-cuda")))]
    pub use crate::__entry_point as entry_point;
    #[cfg(all(target_os = "cuda", feature = "rust-cuda"))]
    pub use crate::__rust_cuda_entry_point as entry_point;
    pub use crate::kernel::{
        ContextParameter, Parameter, add_array, added_array, hash, shape_of, signature, with_spare_items,
    };
    #[cfg(target_os = "cuda")]
    pub use crate::kernel::{describe, enter};
    #[cfg(feature = "rust-cuda")]
    pub use {cuda_std, fftdx_macros::export_as};
}

/// What a launch hands to a kernel, on a GPU or on the emulator.
pub mod launch {
    pub use crate::architecture::WARP_THREADS;
    pub use crate::device::ThisThread;
    #[cfg(not(target_os = "cuda"))]
    pub use crate::device::{Emulator, Scope, Site, Touch};
    pub use crate::kernel::{SPARE_ITEMS_SHIFT, Word};
}

/// The planner as ordinary functions, for the benchmark, the host's plans and the test of every length.
pub mod planner {
    pub use crate::architecture::max_cluster_blocks;
    pub use crate::factors::greatest_factor;
    pub use crate::plan::{
        Algorithm, Bins, COALESCED_BYTES, CONVOLUTION_POWER, Choice, Descriptor, FORWARD, Kind, Plan, Profile, Radices,
        Refusal, Request, Scaling, Side, TUNED, Tuned, Weights, blocks_to_try, cheapest_on, coalesces,
        interleaved_spacing, score, spacing, suits_plain,
    };
    pub use crate::roots::root;
}

/// Kernels that are made at run time.
#[cfg(feature = "run-time-plans")]
pub mod generator {
    pub use crate::generator::*;
}

/// Where the device build finds this crate and its macros.
pub const CRATE_FOLDERS: [&str; 2] = [env!("CARGO_MANIFEST_DIR"), fftdx_macros::crate_folder!()];
