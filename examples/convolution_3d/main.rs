//! The circular convolution of two real cubes of 256³, in five passes over memory where cuFFT takes seven: the product
//! lies between the last forward pass and the first inverse one, in the same kernel.
//!
//! The emulator would take minutes, so it gets 32³.

mod kernels;

use fftdx::Complex;
use fftdx_host::{Buffer, Device, Error, include_ptx, validate};

/// The filter's nonzero voxels, at random places. They keep the direct sum short.
const TAPS: usize = 100;
const CHECKED_VOXELS: usize = 30_000;

/// The filter's spectrum, and then the convolution.
macro_rules! convolve {
    ($cube:ident, $device:ident, $volume:ident, $filter:ident) => {{
        use kernels::$cube::*;
        let (ptx, rows) = (include_ptx!("convolution_3d"), SIZE * SIZE);
        let (rows_kernel, columns_kernel) = ($device.load::<along_x>(ptx)?, $device.load::<along_y>(ptx)?);
        let transform_planes = |cube: &[f32]| -> Result<Buffer<Complex<f32>>, Error> {
            let mut spectrum = $device.upload(&vec![Complex::ZERO; SIZE * PLANE])?;
            rows_kernel.launch(rows, (&$device.upload(cube)?, &mut spectrum))?;
            columns_kernel.launch(PLANE, (&mut spectrum,))?;
            Ok(spectrum)
        };
        let mut gains = transform_planes(&$filter)?;
        $device.load::<along_z>(ptx)?.launch(PLANE, (&mut gains,))?;

        let (mut spectrum, mut result) = (transform_planes(&$volume)?, $device.allocate(rows * SIZE)?);
        $device.load::<filter_along_z>(ptx)?.launch(PLANE, (&mut spectrum, &gains))?;
        $device.load::<back_along_y>(ptx)?.launch(PLANE, (&mut spectrum,))?;
        $device.load::<back_along_x>(ptx)?.launch(rows, (&spectrum, &mut result))?;
        result.download()?
    }};
}

fn main() -> Result<(), Error> {
    let device = Device::detect()?;
    let size = if device.is_emulator() { kernels::small::SIZE } else { kernels::large::SIZE };
    let voxels = size.pow(3);
    let random_voxels = |count, seed| {
        validate::random_real::<f64>(count, seed).into_iter().map(|at| (at.abs() * voxels as f64) as usize % voxels)
    };
    let (volume, mut filter) = (validate::random_real::<f32>(voxels, 1), vec![0f32; voxels]);
    let taps = Vec::from_iter(random_voxels(TAPS, 2).zip(validate::random_real::<f32>(TAPS, 3)));
    taps.iter().for_each(|(at, tap)| filter[*at] += tap);

    let result: Vec<f32> = if device.is_emulator() {
        convolve!(small, device, volume, filter)
    } else {
        convolve!(large, device, volume, filter)
    };

    let minus = |a: usize, b: usize| -> usize {
        [1, size, size * size].iter().map(|stride| (a / stride + size - b / stride % size) % size * stride).sum()
    };
    let direct_sum = |at| taps.iter().map(|(lag, tap)| f64::from(*tap) * f64::from(volume[minus(at, *lag)])).sum();
    let (ours, expected): (Vec<f32>, Vec<f64>) =
        random_voxels(CHECKED_VOXELS, 4).map(|at| -> (f32, f64) { (result[at], direct_sum(at)) }).unzip();
    let error = validate::check(&ours, &validate::widen(&expected), 5e-7)?;
    println!("{size}³ voxels; relative L2 distance of {CHECKED_VOXELS} of them from the direct sum: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), Error> {
    main()
}
