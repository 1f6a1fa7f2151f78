//! Real and half-precision data as users hold it, and the faults that other libraries have had with it.

use crate::checker;
use crate::device::rows::*;
use fftdx::internal::launch::Word;
use fftdx::{Float, Kernel, Point, norm, prelude::*};
use fftdx_host::{Buffer, Device, Ptx, include_ptx, validate};

static PTX: Ptx = include_ptx!("rows");

fn one_row<K, P: Point<T>, Q: Point<T>, T: Float, const A: usize, const B: usize>(
    device: &Device,
    row: [P; A],
) -> Vec<Q>
where
    K: Kernel<Parameters = (&'static Batch<P, A>, &'static mut Batch<Q, B>)>,
{
    let mut output = device.allocate(B).unwrap();
    device.load::<K>(PTX).unwrap().launch(1, (&device.upload(&row).unwrap(), &mut output)).unwrap();
    output.download().unwrap()
}

on_both!(c2r_ignores_imaginary_dc_and_nyquist, |device| {
    for [dc, nyquist] in [[5.0, 7.0], [f32::NAN; 2]] {
        let bins = [(1.0, dc), (0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (2.0, nyquist)].map(|(re, im)| Complex::new(re, im));
        let expected = [3.0, -1.0, 3.0, -1.0, 3.0, -1.0, 3.0, -1.0];
        assert_eq!(one_row::<short_c2r, _, _, f32, _, _>(device, bins), expected);
        assert_eq!(RealFft::<8, Inverse, f32, Thread>::transform(bins), expected);
    }
});

on_both!(an_odd_c2r_has_no_nyquist_bin, |device| {
    let bins = [Complex::new(1.0, 5.0), Complex::ZERO, Complex::I];
    let expected = validate::widen(&[1.0, -0.175571, 2.902113, -0.902113, 2.175571]);
    validate::check(&one_row::<odd_c2r, _, _, f32, _, _>(device, bins), &expected, 4e-7).unwrap();
    validate::check(&RealFft::<5, Inverse, f32, Thread>::transform::<3, 5>(bins), &expected, 4e-7).unwrap();
});

on_both!(in_place_rows_do_not_collide, |device| {
    let batch = if device.is_emulator() { 11 } else { 4099 };
    let row = |b: usize| [[(b + 1) as f32; 1024].as_slice(), &[f32::NAN; 2]].concat();
    let mut rows = device.upload(&Vec::from_iter((0..batch).flat_map(row))).unwrap();
    device.load::<real_in_place>(PTX).unwrap().launch(batch, (&mut rows,)).unwrap();
    for (b, bins) in rows.download().unwrap().chunks(1026).enumerate() {
        assert_eq!((bins[0], &bins[1..]), (1024.0 * (b + 1) as f32, &[0.0; 1025][..]));
    }
});

on_both!(real_rows_may_start_at_an_odd_element, |device| {
    let mut numbers = validate::random_real::<f32>(2 + 1026, 1);
    let expected = validate::reference::<Forward, _>(&numbers[1..][..1024], 1024);
    if device.is_emulator() {
        let start = numbers.as_mut_ptr().wrapping_add(1);
        assert_eq!(start.addr() % 8, 4);
        let words = [Word::new(start), Word::new(1026usize)];
        // SAFETY: the words are a row's address and length.
        fftdx_host::emulate("odd", real_in_place::SHAPE, 1, &|this| unsafe { real_in_place::run(this, &words) })
            .unwrap();
    } else {
        let whole = device.upload(&numbers).unwrap();
        // SAFETY: the row lies in `whole`, which outlives it.
        let mut row = unsafe { Buffer::<f32>::from_raw(device, whole.address() + 4, 1026) };
        device.load::<real_in_place>(PTX).unwrap().launch(1, (&mut row,)).unwrap();
        numbers = whole.download().unwrap();
    }
    let bins: Vec<_> = numbers[1..].chunks_exact(2).map(|parts| Complex::new(parts[0], parts[1])).collect();
    validate::check(&bins, &expected[..513], 4e-7).unwrap();
});

on_both!(real_samples_are_converted_and_visited_in_order, |device| {
    let pcm: Vec<_> = validate::random_real::<f32>(3 * 400, 1).iter().map(|value| (value * 3e4) as i16).collect();
    let (window, mut power) = (validate::random_real::<f32>(400, 2), device.allocate(3 * 201).unwrap());
    let arguments = (&device.upload(&pcm).unwrap(), &device.upload(&window).unwrap(), &mut power);
    device.load::<windowed_speech>(PTX).unwrap().launch(3, arguments).unwrap();

    let weighed: Vec<_> = pcm.iter().zip(window.iter().cycle()).map(|(a, b)| f64::from(*a) * f64::from(*b)).collect();
    let spectra = validate::reference::<Forward, _>(&weighed, 400);
    let expected: Vec<_> = spectra.chunks(400).flat_map(|row| &row[..201]).map(|bin| bin.norm_sqr().into()).collect();
    validate::check(&power.download().unwrap(), &expected, 4e-7).unwrap();
});

on_both!(half_storage_costs_one_rounding, |device| {
    let errors = [
        checker::any::<stored_f16, Fft<96, Forward, f32, Block>, f16, _, _, _, _>(device, PTX).0,
        checker::any::<stored_real_f16, RealFft<400, Forward, f32, Block>, f16, _, _, _, _>(device, PTX).0,
        checker::any::<stored_bf16, Fft<96, Forward, f32, Block>, bf16, _, _, _, _>(device, PTX).0 / 8.0,
        checker::any::<stored_real_bf16, RealFft<13, Inverse, f32, Block>, bf16, _, _, _, _>(device, PTX).0 / 8.0,
    ];
    assert!(errors.iter().all(|error| *error < 2.5e-4), "{errors:?}");
});

on_both!(scaled_f16_does_not_overflow, |device| {
    let constant = |value: f32| Complex::new(f16::from_f32(value), f16::ZERO);
    let only_bin_0 = |bins: Vec<Complex<f16>>, value: f32| {
        assert_eq!((bins[0], &bins[1..]), (constant(value), &vec![constant(0.0); bins.len() - 1][..]));
    };
    only_bin_0(one_row::<mean, _, _, f16, _, _>(device, [constant(32.0); 4096]), 32.0);
    only_bin_0(one_row::<unitary, _, _, f16, _, _>(device, [constant(32.0); 4096]), 2048.0);
    only_bin_0(one_row::<real_mean, _, _, f16, _, _>(device, [f16::from_f32(60000.0); 1024]), 60000.0);

    let (input, gains) =
        (device.upload(&[constant(32.0); 4096]).unwrap(), device.upload(&[constant(1.0); 4096]).unwrap());
    let mut output = device.allocate(4096).unwrap();
    device.load::<half_convolution>(PTX).unwrap().launch(1, (&input, &gains, &mut output)).unwrap();
    assert_eq!(output.download().unwrap(), [constant(32.0); 4096]);
});

on_both!(a_scaled_f16_convolution_inside_keeps_its_range, |device| {
    // The chirp that Bluestein's algorithm turns into a constant, at a large and at a small amplitude.
    for amplitude in [30000.0, 0.05] {
        let chirp =
            std::array::from_fn(|j| Complex::from_polar(amplitude, std::f64::consts::PI * (j * j) as f64 / 509.0));
        let chirp = chirp.map(|value| Complex::new(f16::from_f64(value.re), f16::from_f64(value.im)));
        let expected = validate::reference::<Forward<norm::Forward>, _>(&chirp, 509);
        validate::check(&one_row::<prime_mean, _, _, f16, _, _>(device, chirp), &expected, 3.3e-3).unwrap();
    }
});

on_both!(a_thread_moves_its_own_row_whatever_its_neighbours_do, |device| {
    let (batch, other_input, no_output) = (300, 70, 101);
    let inputs = [1, 2].map(|seed| validate::random_real::<f32>(24 * batch, seed));
    let [first, second] = inputs.each_ref().map(|rows| device.upload(rows).unwrap());
    let mut output = device.allocate(12 * batch).unwrap();
    let launcher = device.load::<lanes_that_differ>(PTX).unwrap();
    launcher.launch(batch, (&first, &second, &mut output, other_input, no_output)).unwrap();
    for (item, bins) in output.download().unwrap().chunks(12).enumerate() {
        let samples = &inputs[usize::from(item % other_input == 0)][24 * item..][..22];
        if item % no_output == 0 {
            assert!(bins.iter().all(|bin| bin.re.is_nan()), "item {item} was stored");
        } else {
            validate::check(bins, &validate::reference::<Forward, _>(samples, 22)[..12], 4e-7).unwrap();
        }
    }
});
