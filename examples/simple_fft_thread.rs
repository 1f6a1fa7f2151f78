//! Four threads each transform eight points in their own registers.

use fftdx::prelude::*;

#[kernel]
fn thread_fft(cx: Context<Threads<4>>, data: &mut Batch<Complex<f64>, 8>) {
    let mut regs = [Complex::ZERO; 8];
    let first = 8 * cx.item();
    for (i, value) in regs.iter_mut().enumerate() {
        *value = data.read(first + i);
    }
    Fft::<8, Forward, f64, Thread>::execute(&mut regs);
    for (i, value) in regs.into_iter().enumerate() {
        data.write(first + i, value);
    }
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let print_first = |title: &str, values: &[Complex<f64>]| {
        println!("{title} [1st FFT]:");
        values[..8].iter().for_each(|value| println!("{} {}", value.re, value.im));
    };

    let device = Device::detect()?;
    let input: Vec<_> = (0..4 * 8).map(|i| Complex::new(f64::from(i), f64::from(-i))).collect();
    print_first("input", &input);

    let mut data = device.upload(&input)?;
    device.load::<thread_fft>(include_ptx!("simple_fft_thread"))?.launch(4, (&mut data,))?;
    let output = data.download()?;
    print_first("output", &output);

    for (signal, spectrum) in input.chunks(8).zip(output.chunks(8)) {
        validate::check(spectrum, &validate::reference::<Forward, _>(signal, 8), 8e-16)?;
    }
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
