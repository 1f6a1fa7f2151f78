//! The factors of a norm. `scaling` counts how often the result is divided by the square root of the size.

pub const fn factor(scaling: u32, size: usize) -> f64 {
    let size = size as f64;
    // Newton's method, which from above falls to the root and then stops falling.
    let mut root = size;
    while 0.5 * (root + size / root) < root {
        root = 0.5 * (root + size / root);
    }
    [1.0, 1.0 / root, 1.0 / size][scaling as usize]
}

/// The largest power of two that is at most [`factor`]. Scaling by it on the way adds no rounding error.
pub const fn early_factor(scaling: u32, size: usize) -> f64 {
    let mut divisor = 1;
    while divisor * divisor < size.pow(scaling) {
        divisor *= 2;
    }
    1.0 / divisor as f64
}
