//! The complex FFT.

use super::configuration::{Family, transform_type};
use super::{Direction, Execution, Operation, Thread, Transform};
use crate::plan::Kind;
use crate::{Complex, Precision};
use core::marker::PhantomData;

/// A complex FFT of `N` points in direction `D` and precision `T`, computed by one [`Thread`] or shared in a
/// [`Block`](crate::Block).
///
/// It is only ever a type. [`Transform`] and [`Operation`] have its constants and methods.
pub struct Fft<const N: usize, D, T, X>(PhantomData<(D, T, X)>);

pub enum ComplexKind {}

impl Family for ComplexKind {
    const KIND: Kind = Kind::Complex;
}

transform_type!([const N: usize] Fft<N, D, T, X>, on a thread Fft<N, D, T, Thread>, of ComplexKind, holding Complex<T>);

impl<const N: usize, D: Direction, T: Precision, X: Execution> Operation for Fft<N, D, T, X> {
    type Real = T;
    type Scalar = T::Scalar;
    type Value = Complex<T>;
    type Input = Complex<T>;
    type Output = Complex<T>;
    type InputElement = Complex<T::Scalar>;
    type OutputElement = Complex<T::Scalar>;
}

impl<const N: usize, D: Direction, T: Precision, X: Execution> Transform for Fft<N, D, T, X> {
    type Opposite = Fft<N, D::Opposite, T, X>;
}
