//! The threads of a block share a 4096-point transform.

use fftdx::prelude::*;

const N: usize = 4096;
type Spectrum = Fft<N, Forward, f32, Block>;

#[kernel]
fn block_fft(cx: Context<Spectrum>, input: &Batch<Complex<f32>, N>, output: &mut Batch<Complex<f32>, N>) {
    let mut regs = Spectrum::load(input, cx);
    Spectrum::execute(&mut regs, cx);
    Spectrum::store(&regs, output, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let device = Device::detect()?;
    let batch = 10;
    println!("{batch} FFTs of {N} points, each on {} threads of {} points", Spectrum::STRIDE, Spectrum::STORAGE_SIZE);

    let signals = validate::random::<f32>(batch * N, 1);
    let (input, mut output) = (device.upload(&signals)?, device.allocate(batch * N)?);
    device.load::<block_fft>(include_ptx!("simple_fft_block"))?.launch(batch, (&input, &mut output))?;

    let error = validate::check(&output.download()?, &validate::reference::<Forward, _>(&signals, N), 2e-7)?;
    println!("relative L2 error: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
