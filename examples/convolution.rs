//! The textbook convolution: a signal of 50 points and a filter of 11, padded with zeros.

use fftdx::prelude::*;

type Fir = Convolution<Linear<50, 11>, f32, Block>;
type Rows<const N: usize> = Batch<Complex<f32>, N>;

#[kernel]
fn prepare(cx: Context<Fir>, taps: &Rows<11>, filters: &mut Batch<Gain<Fir>, { Fir::BINS }>) {
    Fir::prepare(taps, filters, cx);
}

#[kernel]
fn convolve(cx: Context<Fir>, input: &Rows<50>, filter: &Array<Gain<Fir>, { Fir::BINS }>, output: &mut Rows<60>) {
    let mut regs = Fir::load(input, cx);
    Fir::convolve(&mut regs, filter, 0, cx);
    Fir::store(&regs, output, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let (device, ptx) = (Device::detect()?, include_ptx!("convolution"));
    println!("{}", Fir::plan());

    let (signal, taps) = (validate::random::<f32>(50, 1), validate::random::<f32>(11, 2));
    let (mut filter, mut output) = (device.allocate(Fir::BINS)?, device.allocate(60)?);
    device.load::<prepare>(ptx)?.launch(1, (&device.upload(&taps)?, &mut filter))?;
    device.load::<convolve>(ptx)?.launch(1, (&device.upload(&signal)?, &filter, &mut output))?;

    let mut expected = [Complex::ZERO; 60];
    for (delay, tap) in validate::widen(&taps).iter().enumerate() {
        expected[delay..].iter_mut().zip(validate::widen(&signal)).for_each(|(sum, point)| *sum += tap * point);
    }
    println!(
        "relative L2 distance from the direct sum: {:.2e}",
        validate::check(&output.download()?, &expected, 1e-6)?
    );
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
