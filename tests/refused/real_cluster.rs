//! a cluster computes only complex FFTs of 1 axis: use `Block`

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<RealFft<131072, Forward, f32, Cluster>>) {}
