//! Two ways to transform rows of `f16`: two at a time in packed instructions, or each with `f32` arithmetic.

use fftdx::{norm, prelude::*};

const N: usize = 4096;
type Rows = Batch<Complex<f16>, N>;
type Packed = Fft<N, Forward<norm::Ortho>, Pair<f16>, Block>;
type Widened = Fft<N, Forward<norm::Ortho>, f32, Block>;

#[kernel]
fn packed(cx: Context<Packed>, input: &Rows, output: &mut Rows) {
    let mut regs = Packed::load(input, cx);
    Packed::execute(&mut regs, cx);
    Packed::store(&regs, output, cx);
}

#[kernel]
fn widened(cx: Context<Widened>, input: &Rows, output: &mut Rows) {
    let mut regs = Widened::load(input, cx);
    Widened::execute(&mut regs, cx);
    Widened::store(&regs, output, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let (device, ptx) = (Device::detect()?, include_ptx!("half_precision"));
    // The batch counts rows, so it may be odd.
    let batch = 5;
    let signals = validate::random::<f16>(batch * N, 1);
    let (input, expected) = (device.upload(&signals)?, validate::reference::<Forward<norm::Ortho>, _>(&signals, N));

    let mut output = device.allocate(batch * N)?;
    device.load::<packed>(ptx)?.launch(batch, (&input, &mut output))?;
    println!("relative L2 error in f16: {:.2e}", validate::check(&output.download()?, &expected, 1.6e-3)?);

    let mut output = device.allocate(batch * N)?;
    device.load::<widened>(ptx)?.launch(batch, (&input, &mut output))?;
    println!("relative L2 error in f32, stored as f16: {:.2e}", validate::check(&output.download()?, &expected, 3e-4)?);
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
