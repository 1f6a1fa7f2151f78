//! Lengths that users bring, those at the limits, and a random sample.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

/// Calls `$each!` with the rows that `one_kernel_each!` takes.
#[macro_export]
macro_rules! long_lengths {
    ($each:ident) => {
        $each!(b243 243 f32 Inverse Block, b257 257 f32 Forward Block, b360 360 f32 Inverse Block);
        $each!(b400 400 f32 Forward Block, b509 509 f32 Inverse Block, b625 625 f32 Forward Block);
        $each!(b1000 1000 f32 Inverse Block, b1001 1001 f32 Forward Block, b1009 1009 f32 Inverse Block);
        $each!(b1021 1021 f32 Forward Block, b1080 1080 f32 Inverse Block, b1234 1234 f32 Forward Block);
        $each!(b1536 1536 f32 Inverse Block, b1920 1920 f32 Forward Block, b2053 2053 f32 Inverse Block);
        $each!(b2187 2187 f32 Forward Block, b3000 3000 f32 Inverse Block, b4093 4093 f32 Forward Block);
        $each!(b6000 6000 f32 Inverse Block, b8191 8191 f32 Forward Block, b10000 10000 f32 Inverse Block);
        $each!(b24389 24389 f32 Forward Block, b29791 29791 f32 Inverse Block, b4095 4095 f64 Forward Block);
        $each!(b4099 4099 f64 Forward Block, b12167 12167 f64 Forward Block, b156 156 f32 Forward Block);
        $each!(b158 158 f64 Forward Block, b168 168 f32 Inverse Block, b178 178 f64 Inverse Block);
        $each!(b180 180 f32 Forward Block, b187 187 f64 Forward Block, b189 189 f32 Inverse Block);
        $each!(b220 220 f64 Inverse Block, b224 224 f32 Forward Block, b232 232 f64 Forward Block);
        $each!(b235 235 f32 Inverse Block, b247 247 f64 Inverse Block, b263 263 f32 Forward Block);
        $each!(b269 269 f64 Forward Block, b281 281 f32 Inverse Block, b318 318 f64 Inverse Block);
        $each!(b322 322 f32 Forward Block, b342 342 f64 Forward Block, b347 347 f32 Inverse Block);
        $each!(b352 352 f64 Inverse Block, b459 459 f32 Forward Block, b466 466 f64 Forward Block);
        $each!(b484 484 f32 Inverse Block, b510 510 f64 Inverse Block, b581 581 f32 Forward Block);
        $each!(b641 641 f64 Forward Block, b646 646 f32 Inverse Block, b700 700 f64 Inverse Block);
        $each!(b704 704 f32 Forward Block, b728 728 f64 Forward Block, b786 786 f32 Inverse Block);
        $each!(b852 852 f64 Inverse Block, b870 870 f32 Forward Block, b926 926 f64 Forward Block);
        $each!(b928 928 f32 Inverse Block, b1064 1064 f64 Inverse Block, b1278 1278 f32 Forward Block);
        $each!(b1415 1415 f64 Forward Block, b1575 1575 f32 Inverse Block, b1606 1606 f64 Inverse Block);
        $each!(b1635 1635 f32 Forward Block, b1718 1718 f64 Forward Block, b1822 1822 f32 Inverse Block);
        $each!(b1859 1859 f64 Inverse Block, b1921 1921 f32 Forward Block, b2008 2008 f64 Forward Block);
        $each!(b2022 2022 f32 Inverse Block, b2193 2193 f64 Inverse Block, b2255 2255 f32 Forward Block);
        $each!(b2321 2321 f64 Forward Block, b2372 2372 f32 Inverse Block);
        // The planner's longest search, and a table longer than the transform.
        $each!(b32760 32760 f32 Forward Block);
    };
}
long_lengths!(one_kernel_each);
