//! `cufftResult`.

use fftdx_host::Error;
use std::panic::{self, AssertUnwindSafe};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidPlan = 1,
    AllocFailed = 2,
    InvalidType = 3,
    InvalidValue = 4,
    InternalError = 5,
    ExecFailed = 6,
    SetupFailed = 7,
    InvalidSize = 8,
    NoWorkspace = 13,
    NotSupported = 16,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        const DRIVER_OUT_OF_MEMORY: u32 = 2;
        match error {
            Error::ZeroSize { .. } | Error::TooLarge { .. } => Self::InvalidSize,
            Error::OverlappingOutput | Error::MisalignedMemory { .. } => Self::InvalidValue,
            Error::OutOfMemory { .. } | Error::Driver { code: DRIVER_OUT_OF_MEMORY, .. } => Self::AllocFailed,
            Error::Driver { call: "cuLaunchKernel", .. } => Self::ExecFailed,
            Error::NoGpu { .. } | Error::OldDriver { .. } | Error::OldGpu { .. } => Self::SetupFailed,
            _ => Self::InternalError,
        }
    }
}

/// No panic leaves it.
pub fn guarded(work: impl FnOnce() -> Result<(), Status>) -> Status {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Status::InternalError));
    outcome.err().unwrap_or(Status::Success)
}

/// Where the caller wants a result. C may pass it uninitialised.
pub type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

#[test]
fn a_panic_is_an_internal_error() {
    assert_eq!(guarded(|| panic!("on purpose")), Status::InternalError);
}
