//! Half precision in inline PTX. `fftdx-build` raises the target of a module that uses `bf16` to sm_80.

use core::arch::asm;
use half::{bf16, f16};

/// The register that an instruction computes from others.
macro_rules! computed {
    ($instruction:expr, $($operand:expr),*) => {{
        let result;
        // SAFETY: it touches only its operands.
        unsafe { asm!($instruction, out(reg32) result, $(in(reg32) $operand,)* options(pure, nomem, nostack)) };
        result
    }};
}

macro_rules! half {
    ($half:ident, $narrow:ident, $fma:ident, $negate:ident) => {
        #[inline(always)]
        pub fn $narrow(value: f32) -> $half {
            let bits: u32 = computed!(
                concat!("{{ .reg .b16 h; cvt.rn.", stringify!($half), ".f32 h, {1}; cvt.u32.u16 {0}, h; }}"),
                value
            );
            $half::from_bits(bits as u16)
        }

        #[inline(always)]
        pub fn $fma(a: u32, b: u32, c: u32) -> u32 {
            computed!(concat!("fma.rn.", stringify!($half), "x2 {}, {}, {}, {};"), a, b, c)
        }

        #[inline(always)]
        pub fn $negate(pair: u32) -> u32 {
            computed!(concat!("neg.", stringify!($half), "x2 {}, {};"), pair)
        }
    };
}
half!(f16, narrow_to_f16, fma_f16x2, negate_f16x2);
half!(bf16, narrow_to_bf16, fma_bf16x2, negate_bf16x2);

#[inline(always)]
pub fn widen_f16(value: f16) -> f32 {
    computed!("{{ .reg .b16 h; cvt.u16.u32 h, {1}; cvt.f32.f16 {0}, h; }}", u32::from(value.to_bits()))
}

#[inline(always)]
pub fn widen_bf16(value: bf16) -> f32 {
    f32::from_bits(u32::from(value.to_bits()) << 16)
}
