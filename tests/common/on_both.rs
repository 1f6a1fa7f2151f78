//! Declares a test for each kind of device.

/// Runs a test on the emulator and on the GPU. Without one, that half is reported as ignored.
macro_rules! on_both {
    ($name:ident, |$device:ident| $body:expr) => {
        mod $name {
            use super::*;

            fn run($device: &fftdx_host::Device) {
                $body
            }

            #[test]
            fn emulator() {
                run(&fftdx_host::Device::emulator());
            }

            #[test]
            #[cfg_attr(not(feature = "cuda"), ignore = "skipped: no GPU")]
            fn gpu() {
                run(&fftdx_host::Device::gpu(0).unwrap());
            }
        }
    };
}
