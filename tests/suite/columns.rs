//! Strided signals, and blocks whose threads are transposed.

use crate::checker::{self, Defined};
use crate::device::arrays as kernels;
use fftdx::{AUTO, Float, Kernel, Point, norm::Ortho, prelude::*};
use fftdx_host::{BankConflict, Device, Error, Fault, Ptx, include_ptx, validate};

static PTX: Ptx = include_ptx!("arrays");

/// Three matrices, whose columns neither line up with the blocks nor fill the last.
fn check<K, F: Defined, T: Float, P: Point<T>, Q: Point<T>, const A: usize, const B: usize>(
    device: &Device,
) -> Vec<BankConflict>
where
    K: Kernel<Parameters = (&'static Batch<P, A>, &'static mut Batch<Q, B>, usize)>,
{
    const WIDTH: usize = 7;
    fn column<V: Copy>(matrices: &[V], number: usize, height: usize) -> Vec<V> {
        matrices[number / WIDTH * WIDTH * height + number % WIDTH..]
            .iter()
            .step_by(WIDTH)
            .take(height)
            .copied()
            .collect()
    }
    let batch = 3 * WIDTH;
    let input = Vec::from_iter(validate::random::<T>(batch * A, 1).into_iter().map(P::from_complex));
    let mut output = device.allocate((batch + 1) * B).unwrap();
    let report = device.load::<K>(PTX).unwrap().launch(batch, (&device.upload(&input).unwrap(), &mut output, WIDTH));
    let output = output.download().unwrap();
    assert!(validate::widen(&output[batch * B..]).iter().all(|value| value.re.is_nan()), "wrote past the batch");

    let signals = Vec::from_iter((0..batch).map(|number| validate::widen(&column(&input, number, A))));
    F::DEFINITION.check(&signals, &Vec::from_iter((0..batch).flat_map(|number| column(&output, number, B)))).unwrap();
    report.unwrap().bank_conflicts.unwrap_or_default()
}

macro_rules! each {
    ($name:ident: $F:ty) => {
        on_both!($name, |device| {
            let conflicts = check::<kernels::$name, $F, <$F as Operation>::Scalar, _, _, _, _>(device);
            assert!(conflicts.is_empty() || <$F>::SIZE < 256, "{conflicts:?}");
        });
    };
}
crate::columns!(each);

#[test]
fn neighbouring_threads_take_neighbouring_items() {
    assert_eq!(kernels::columns_256::SHAPE.block_dim(), [16, 8, 1]);
    assert_eq!(kernels::columns_1024::SHAPE.block_dim(), [8, 64, 1]);
}

on_both!(transposed_threads_fit_a_pair_and_a_larger_block, |device| {
    checker::transform::<kernels::transposed_inside, Forward, _, _>(device, PTX);
});

on_both!(a_line_may_end_at_the_last_element_and_leaves_the_rest, |device| {
    let before = validate::random::<f32>(2 + 63 * 3 + 1, 1);
    let mut data = device.upload(&before).unwrap();
    device.load::<kernels::along_a_line>(PTX).unwrap().launch(1, (&mut data, 2, 3)).unwrap();
    let mut expected = validate::widen(&before);
    let bins = validate::reference::<Forward, _>(&Vec::from_iter(before[2..].iter().step_by(3).copied()), 64);
    expected[2..].iter_mut().step_by(3).zip(bins).for_each(|(place, bin)| *place = bin);
    validate::check(&data.download().unwrap(), &expected, 2e-7).unwrap();
});

#[test]
fn a_line_that_overruns_its_buffer_panics_before_any_write() {
    let (device, before) = (Device::emulator(), validate::random::<f32>(192, 1));
    let mut data = device.upload(&before).unwrap();
    for (start, stride) in [(3, 3), (0, 4), (0, usize::MAX / 63 + 1)] {
        let launched = device.load::<kernels::along_a_line>(PTX).unwrap().launch(1, (&mut data, start, stride));
        let Err(Error::Emulated { fault: Fault::Panic { message, .. }, .. }) = launched else { panic!("{launched:?}") };
        assert!(message.contains("overrun a buffer of 192"), "{message}");
    }
    assert_eq!(data.download().unwrap(), before);
}
