//! The release of cuFFT whose interface this is.

use crate::status::{Out, Status};
use std::ffi::c_int;

/// In the order of `libraryPropertyType`: major, minor and patch level.
const VERSION: [c_int; 3] = [12, 0, 0];

export! {
    fn cufftGetVersion(version: Out<c_int>) {
        version.ok_or(Status::InvalidValue)?.write(1000 * VERSION[0] + 100 * VERSION[1] + VERSION[2]);
        Ok(())
    }

    fn cufftGetProperty(property: c_int, value: Out<c_int>) {
        let part = VERSION.get(property as usize).ok_or(Status::InvalidType)?;
        value.ok_or(Status::InvalidValue)?.write(*part);
        Ok(())
    }
}
