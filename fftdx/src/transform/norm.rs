//! How a transform is scaled: the parameter of [`Forward`](crate::Forward) and [`Inverse`](crate::Inverse), with
//! NumPy's names. With any but the default, an inverse undoes a forward transform.
//!
//! ```
//! use fftdx::{norm, prelude::*};
//!
//! let mut regs = [Complex::new(3.0, 0.0); 4];
//! Fft::<4, Forward<norm::Ortho>, f32, Thread>::execute(&mut regs);
//! assert_eq!(regs[0].re, 6.0);
//! Fft::<4, Inverse<norm::Ortho>, f32, Thread>::execute(&mut regs);
//! assert_eq!(regs, [Complex::new(3.0, 0.0); 4]);
//! ```

mod sealed {
    pub trait Sealed {}
}

/// [`Unscaled`], [`Backward`], [`Ortho`] or [`Forward`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a norm: use one of `fftdx::norm`")]
pub trait Norm: sealed::Sealed + 'static {
    /// `Direction::SCALING`, forward and inverse.
    #[doc(hidden)]
    const SCALINGS: [u32; 2];
}

macro_rules! norms {
    ($($name:ident $scalings:tt $summary:literal),*) => {$(
        #[doc = $summary]
        #[derive(Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {}
        impl Norm for $name {
            const SCALINGS: [u32; 2] = $scalings;
        }
    )*};
}
norms!(
    Unscaled [0, 0] "Neither direction is scaled, as in cuFFT. This is the default.",
    Backward [0, 2] "The inverse is divided by `N`, as NumPy does by default.",
    Ortho [1, 1] "Both directions are divided by `√N`, which makes them unitary.",
    Forward [2, 0] "The forward transform is divided by `N`."
);
