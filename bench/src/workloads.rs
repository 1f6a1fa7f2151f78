//! Our side of the benchmark, compiled for the GPU. `cufftdx/kernels.cu` is the peer's.

/// Declares workloads of one forward transform. All have the same parameters.
macro_rules! workloads {
    ($suffix:ident: $convolution:ty: filtered $work:ident) => {
        mod $suffix {
            use fftdx::prelude::*;

            type F = $convolution;
            type Samples = Batch<<F as Operation>::InputElement, { F::INPUT_LEN }>;
            type Operand = Array<Complex<<F as Operation>::Scalar>, { F::BINS }>;

            workloads!(@kernel $work $suffix: F Samples => F Samples, |regs, cx, gains, _repeats| {
                F::filter_with(&mut regs, cx, |bin, value| *value = multiply(*value, splat(gains.read(bin))));
            });
        }
    };
    ($suffix:ident: $transform:ty: $($work:ident)*) => {
        mod $suffix {
            use fftdx::prelude::*;

            type F = $transform;
            type Opposite = <F as Transform>::Opposite;
            type Samples = Batch<<F as Operation>::InputElement, { F::INPUT_LEN }>;
            #[allow(dead_code, reason = "a repeated transform has no row of bins")]
            type Bins = Batch<<F as Operation>::OutputElement, { F::OUTPUT_LEN }>;
            type Operand = Array<Complex<<F as Operation>::Scalar>, { F::OUTPUT_LEN }>;

            $(workloads!($work $suffix);)*
        }
    };
    (@kernel $work:ident $suffix:ident: $From:ident $from:ident => $To:ident $to:ident,
        |$regs:ident, $cx:ident, $operand:ident, $repeats:ident| $body:expr) => {
        #[kernel(name = concat!(stringify!($work), stringify!($suffix)))]
        pub fn $work($cx: Context<F>, input: &$from, output: &mut $to, $operand: &Operand, $repeats: u32) {
            let mut $regs = [<F as Operation>::Value::default(); F::STORAGE_SIZE];
            $regs.copy_from_slice(&$From::load(input, $cx));
            $body;
            $To::store(&$regs, output, $cx);
        }
    };
    (once $suffix:ident) => {
        workloads!(@kernel once $suffix: F Samples => F Bins, |regs, cx, _a, _b| F::execute(&mut regs, cx));
    };
    (inverse $suffix:ident) => {
        workloads!(@kernel inverse $suffix: Opposite Bins => Opposite Samples, |regs, cx, _a, _b| Opposite::execute(&mut regs, cx));
    };
    // A real signal goes there and back.
    (repeated $suffix:ident) => {
        workloads!(@kernel repeated $suffix: F Samples => Opposite Samples, |regs, cx, scale, repeats| {
            let scale = splat::<<F as Operation>::Real>(scale.read(0)).re;
            for _ in 0..repeats {
                F::execute(&mut regs, cx);
                if size_of::<<F as Operation>::InputElement>() == size_of::<<F as Operation>::Scalar>() {
                    Opposite::execute(&mut regs, cx);
                }
                F::for_each_input(&mut regs, cx, |_, value| *value *= scale);
            }
        });
    };
    (conv $suffix:ident) => {
        workloads!(@kernel conv $suffix: F Samples => Opposite Samples, |regs, cx, gains, _repeats| {
            F::execute(&mut regs, cx);
            F::for_each_output(&mut regs, cx, |bin, value| *value = multiply(*value, splat(gains.read(bin))));
            Opposite::execute(&mut regs, cx)
        });
    };
}

/// Declares the kernel between cuFFT's two transforms.
macro_rules! multiplication {
    ($bins:literal, $scalar:ty, $real:ty) => {
        use fftdx::{Stored, prelude::*};

        #[kernel]
        fn multiplication(
            cx: Context<Threads<256>>,
            data: &mut Global<Complex<$scalar>>,
            gains: &Array<Complex<$scalar>, $bins>,
        ) {
            if let Some(value) = data.get(cx.item()) {
                let [value, gain] = [value, gains.read(cx.item() % $bins)].map(Stored::<$real>::widen);
                data.write(cx.item(), Stored::<$real>::narrow(multiply(value, gain)));
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use crate::case::{Format, Work};
    use crate::expected::Problem;
    use fftdx::{Float, Kernel, Point};
    use fftdx_host::{Device, Ptx, validate};

    workloads!(complex: Fft<64, Forward, f64, Block>: once inverse repeated conv);
    workloads!(half: Fft<64, Forward, Pair<f16>, Block>: once inverse repeated conv);
    workloads!(real: RealFft<64, Forward, f64, Block>: once inverse repeated conv);
    workloads!(odd: RealFft<45, Forward, f64, Block>: once inverse repeated conv);
    workloads!(cosine: Dct<64, 2, Forward, f32, Block>: once repeated);
    workloads!(brain: Fft<64, Forward, Pair<bf16>, Block>: once conv);
    workloads!(causal: RealConvolution<Causal<32>, f64, Block>: filtered padded);
    workloads!(circular: Convolution<Circular<64>, f64, Block>: filtered conv);
    workloads!(paired: Convolution<Circular<64>, Pair<f16>, Block>: filtered conv);
    multiplication!(64, f16, f32);

    type Parameters<T, P, Q, const A: usize, const B: usize, const BINS: usize> =
        (&'static Batch<P, A>, &'static mut Batch<Q, B>, &'static Array<Complex<T>, BINS>, u32);

    fn check<K, T: Float, P: Point<T>, Q: Point<T>, const A: usize, const B: usize, const BINS: usize>(
        (format, size): (Format, usize),
        work: Work,
        as_a_type: bool,
    ) where
        K: Kernel<Parameters = Parameters<T, P, Q, A, B, BINS>>,
    {
        let device = Device::emulator();
        let problem = Problem::<T>::new(format, size, 101);
        let mut numbers = validate::random_real::<T>(3 * A * P::PARTS, 1);
        if work == Work::Inverse {
            problem.make_spectra(&mut numbers);
        }
        let element = |parts: &[T]| P::from_complex(Complex::new(parts[0], parts[P::PARTS - 1]));
        let input = device.upload(&Vec::from_iter(numbers.chunks(P::PARTS).map(element))).unwrap();
        let operand = device.upload(&problem.operand(work, as_a_type)).unwrap();
        let mut output = device.allocate(3 * B).unwrap();
        device.load::<K>(Ptx::NONE).unwrap().launch(3, (&input, &mut output, &operand, problem.repeats)).unwrap();
        let parts = |value: Q| [value.to_complex().re, value.to_complex().im].into_iter().take(Q::PARTS);
        let output: Vec<T> = output.download().unwrap().into_iter().flat_map(parts).collect();
        problem.check(work, &output, &problem.expected(work, &numbers)).unwrap();
    }

    #[test]
    fn each_workload_gives_what_the_harness_expects() {
        macro_rules! check_each {
            ($module:ident $format:ident $size:literal $as_a_type:literal: $($kernel:ident $work:ident),*) => {
                $(check::<$module::$kernel, _, _, _, _, _, _>((Format::$format, $size), Work::$work, $as_a_type);)*
            };
        }
        check_each!(complex F64 64 false: once Once, inverse Inverse, repeated Repeated, conv Conv);
        check_each!(half F16 64 false: once Once, inverse Inverse, repeated Repeated, conv Conv);
        check_each!(real F64Real 64 false: once Once, inverse Inverse, repeated Repeated, conv Conv);
        check_each!(odd F64Real 45 false: once Once, inverse Inverse, repeated Repeated, conv Conv);
        check_each!(cosine F32Dct 64 false: once Once, repeated Repeated);
        check_each!(brain Bf16 64 false: once Once, conv Conv);
        check_each!(causal F64Real 64 true: padded Padded);
        check_each!(circular F64 64 true: conv Conv);
        check_each!(paired F16 64 true: conv Conv);
    }
}
