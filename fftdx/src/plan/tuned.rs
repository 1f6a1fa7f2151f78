//! What plain `Block` is on an H100, where that was measured. `./x tune --table` writes this file.

/// Whether the signal is real, the bits of its precision, the length of the complex FFT, its elements per thread, and
/// its FFTs per block.
pub const TUNED: &[(bool, usize, usize, usize, usize)] = &[];
