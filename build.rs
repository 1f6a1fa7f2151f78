//! Compiles the examples' kernels to PTX, and with the feature `all-kernels` those of `fftdx-kernels` and the tests.

use fftdx_build::{Error, Kernels};
use std::env;

const EXAMPLES: [&str; 8] = [
    "convolution",
    "dct",
    "fir_filter",
    "half_precision",
    "long_convolution",
    "real_fft",
    "simple_fft_block",
    "simple_fft_thread",
];

fn main() -> Result<(), Error> {
    let mut kernels = Kernels::new().dependency(r#"libm = "0.2""#);
    for example in ["convolution_3d", "log_mel"] {
        kernels = kernels.named_file(example, format!("examples/{example}/kernels.rs"));
    }
    for example in EXAMPLES {
        kernels = kernels.file(format!("examples/{example}.rs"));
    }
    if env::var_os("CARGO_FEATURE_ALL_KERNELS").is_some() {
        let library = concat!(env!("CARGO_MANIFEST_DIR"), "/fftdx-kernels");
        kernels = kernels
            .dependency(format!("fftdx-kernels = {{ path = {library:?} }}"))
            .file("fftdx-kernels/src/single.rs")
            .file("fftdx-kernels/src/double.rs");
        let lists =
            ["arrays", "clusters", "long_lengths", "short_lengths", "half_kinds", "real_kinds", "trigonometric_kinds"];
        for file in
            lists.into_iter().chain(["configured", "convolutions", "fitted", "fused", "resident", "rows", "thread"])
        {
            kernels = kernels.file(format!("tests/device/{file}.rs"));
        }
    }
    #[cfg(feature = "rust-cuda")]
    let kernels = kernels.rust_cuda();
    kernels.build()
}
