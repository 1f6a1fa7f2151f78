//! Identities that need no reference, and thread transforms as ordinary CPU code.

use crate::checker::tone;
use crate::reference::Row;
use fftdx::norm::{self, Ortho};
use fftdx::{Float, Kernel, Point, layout::Full, prelude::*};
use fftdx_host::{Device, Ptx, validate};

/// Rounds `row` to the kernel's input, and widens its output.
fn run<K, T: Float, P: Point<T>, Q: Point<T>, const N: usize>(row: &[Complex<f64>]) -> Row
where
    K: Kernel<Parameters = (&'static Batch<P, N>, &'static mut Batch<Q, N>)>,
{
    let narrow = |value: &Complex<f64>| P::from_complex(Complex::new(T::from_f64(value.re), T::from_f64(value.im)));
    let device = Device::emulator();
    let (input, mut output) =
        (device.upload(&Vec::from_iter(row.iter().map(narrow))).unwrap(), device.allocate(N).unwrap());
    device.load::<K>(Ptx::NONE).unwrap().launch(1, (&input, &mut output)).unwrap();
    validate::widen(&output.download().unwrap())
}

/// A unitary transform and its inverse.
struct Unitary {
    there: fn(&[Complex<f64>]) -> Row,
    back: fn(&[Complex<f64>]) -> Row,
    size: usize,
    real_input: bool,
    is_fourier: bool,
    tolerance: f64,
}

impl Unitary {
    fn check(&self, seed: u64) {
        let Self { there, back, size, tolerance, .. } = *self;
        let random = |seed| match self.real_input {
            true => validate::widen(&validate::random_real::<f64>(size, seed)),
            false => validate::random::<f64>(size, seed),
        };
        let (x, y) = (random(seed), random(100 + seed));
        let (spectrum_x, spectrum_y) = (there(&x), there(&y));
        validate::check(&back(&spectrum_x), &x, tolerance).expect("round trip");

        let weight = Complex::new(0.5, if self.real_input { 0.0 } else { 2.0 });
        let mix = |x: &Row, y: &Row| Row::from_iter(x.iter().zip(y).map(|(x, y)| x + weight * y));
        validate::check(&there(&mix(&x, &y)), &mix(&spectrum_x, &spectrum_y), tolerance).expect("linearity");

        let energy = |values: &Row| Complex::from(values.iter().map(Complex::norm_sqr).sum::<f64>());
        validate::check(&[energy(&spectrum_x)], &[energy(&x)], 2.0 * tolerance).expect("Parseval");

        if self.is_fourier {
            let shift = 37 * seed as usize % size;
            let turned =
                Row::from_iter(spectrum_x.iter().zip(tone::<f64>(shift, size)).map(|(bin, phase)| bin * phase));
            validate::check(&there(&[&x[shift..], &x[..shift]].concat()), &turned, tolerance).expect("shift");
        }
    }
}

macro_rules! unitary {
    ($($name:ident: $F:ty, fourier $is_fourier:literal, within $tolerance:literal;)*) => {$(
        mod $name {
            use super::*;

            type F = $F;
            one_kernel_for_each_type!(there: F, back: <F as Transform>::Opposite);

            #[test]
            fn undoes_itself_is_linear_keeps_energy_and_turns_with_a_shift() {
                type T = <F as Operation>::Scalar;
                let unitary = Unitary {
                    there: run::<there, T, _, _, _>,
                    back: run::<back, T, _, _, _>,
                    size: F::SIZE,
                    real_input: <<F as Operation>::InputElement as Point<T>>::PARTS == 1,
                    is_fourier: $is_fourier,
                    tolerance: $tolerance,
                };
                (1..4).for_each(|seed| unitary.check(seed));
            }
        }
    )*};
}
unitary!(
    power_of_two: Fft<512, Forward<Ortho>, f64, Block>, fourier true, within 1e-15;
    mixed_radix: Fft<360, Forward<Ortho>, f32, Block>, fourier true, within 4e-7;
    rader: Fft<257, Forward<Ortho>, f64, Block>, fourier true, within 1.5e-15;
    bluestein: Fft<509, Forward<Ortho>, f64, Block>, fourier true, within 1.5e-15;
    even_real: RealFft<90, Forward<Ortho>, f64, Block, Full>, fourier true, within 1e-15;
    odd_real: RealFft<75, Forward<Ortho>, f64, Block, Full>, fourier true, within 1e-15;
    packed_f16: Fft<256, Forward<Ortho>, Pair<f16>, Block>, fourier true, within 2e-3;
    packed_bf16: Fft<100, Forward<Ortho>, Pair<bf16>, Block>, fourier true, within 2e-2;
    dct_1: Dct<65, 1, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
    dct_2: Dct<96, 2, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
    dct_4: Dct<45, 4, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
    dst_1: Dst<47, 1, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
    dst_3: Dst<81, 3, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
    dst_4: Dst<64, 4, Forward<Ortho>, f64, Block>, fourier false, within 1e-15;
);

#[test]
fn a_thread_fft_is_ordinary_code() {
    let mut regs: [Complex<f64>; 8] = validate::random(8, 1).try_into().unwrap();
    let expected = validate::reference::<Forward, _>(&regs, 8);
    Fft::<8, Forward, f64, Thread>::execute(&mut regs);
    validate::check(&regs, &expected, 8e-16).unwrap();
}

#[test]
fn each_norm_scales_as_numpys() {
    fn check<M: norm::Norm>([forward, inverse]: [f64; 2]) {
        let signal: [Complex<f64>; 12] = validate::random(12, 1).try_into().unwrap();
        let scaled = |values: Row, factor: f64| Row::from_iter(values.iter().map(|value| value * factor));
        let (mut there, mut back) = (signal, signal);
        Fft::<12, Forward<M>, f64, Thread>::execute(&mut there);
        Fft::<12, Inverse<M>, f64, Thread>::execute(&mut back);
        validate::check(&there, &scaled(validate::reference::<Forward, _>(&signal, 12), forward), 8e-16).unwrap();
        validate::check(&back, &scaled(validate::reference::<Inverse, _>(&signal, 12), inverse), 8e-16).unwrap();
    }
    check::<norm::Unscaled>([1.0, 1.0]);
    check::<norm::Backward>([1.0, 1.0 / 12.0]);
    check::<norm::Ortho>([1.0 / 12f64.sqrt(); 2]);
    check::<norm::Forward>([1.0 / 12.0, 1.0]);
}

/// The values are SciPy 1.17's, unscaled and with `norm="ortho"`.
#[test]
fn cosine_and_sine_transforms_are_scipys() {
    macro_rules! check {
        ($($Kind:ident $number:literal $unscaled:tt $ortho:tt,)*) => {$(
            let (mut unscaled, mut ortho) = ([1.0, -2.0, 4.0], [1.0, -2.0, 4.0]);
            $Kind::<3, $number, Forward, f64, Thread>::execute(&mut unscaled);
            $Kind::<3, $number, Forward<Ortho>, f64, Thread>::execute(&mut ortho);
            let expected = validate::widen(&[$unscaled, $ortho].concat());
            validate::check(&[unscaled, ortho].concat(), &expected, 2e-7).unwrap();
        )*};
    }
    check!(
        Dct 1 [1.0, -3.0, 9.0] [1.085786, -2.12132, 3.914214],
        Dct 2 [6.0, -5.196152, 9.0] [1.732051, -2.12132, 3.674235],
        Dct 3 [1.535898, -7.0, 8.464102] [0.79613, -2.688636, 3.624557],
        Dct 4 [1.173977, -std::f64::consts::SQRT_2, 11.073472] [0.479274, -0.57735, 4.520726],
        Dst 1 [3.071068, -6.0, 11.071068] [1.085786, -2.12132, 3.914214],
        Dst 2 [1.0, -5.196152, 14.0] [0.408248, -2.12132, 4.041452],
        Dst 3 [1.535898, -2.0, 8.464102] [1.303436, -1.492904, 4.131863],
        Dst 4 [5.416618, -7.071068, 6.830831] [2.211325, -2.886751, 2.788675],
    );
}
