//! Half precision on the CPU, rounded as the GPU rounds it.

use half::{bf16, f16};

macro_rules! half {
    ($half:ty, $widen:ident, $narrow:ident, $fma:ident, $negate:ident) => {
        pub fn $widen(value: $half) -> f32 {
            value.to_f32()
        }

        pub fn $narrow(value: f32) -> $half {
            <$half>::from_f32(value)
        }

        pub fn $fma(a: u32, b: u32, c: u32) -> u32 {
            let lane = |shift: u32| {
                let part = |pair: u32| f64::from($widen(<$half>::from_bits((pair >> shift) as u16)));
                u32::from($narrow(sum_rounded_to_odd(part(a) * part(b), part(c))).to_bits()) << shift
            };
            lane(0) | lane(16)
        }

        pub fn $negate(pair: u32) -> u32 {
            pair ^ 0x8000_8000
        }
    };
}
half!(f16, widen_f16, narrow_to_f16, fma_f16x2, negate_f16x2);
half!(bf16, widen_bf16, narrow_to_bf16, fma_bf16x2, negate_bf16x2);

/// An inexact sum gets an odd last bit. Rounding that again, to fewer bits, is then as good as rounding once.
fn sum_rounded_to_odd(a: f64, b: f64) -> f32 {
    let sum = a + b;
    let (rounded, lost) = (sum as f32, if a.abs() >= b.abs() { b - (sum - a) } else { a - (sum - b) });
    let excess = (sum - f64::from(rounded)) + lost;
    if !rounded.is_finite() || excess == 0.0 || rounded.to_bits() & 1 == 1 {
        rounded
    } else if excess > 0.0 {
        rounded.next_up()
    } else {
        rounded.next_down()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tiny_addend_breaks_a_tie() {
        // 3 · 683 and 3 · 87 lie halfway between two numbers of each type.
        let f16_fma = |c: f16| fma_f16x2(0x4200, f16::from_f32(683.0).to_bits().into(), c.to_bits().into()) as u16;
        assert_eq!([f16::ZERO, f16::from_bits(1)].map(|c| f16::from_bits(f16_fma(c)).to_f32()), [2048.0, 2050.0]);
        let bf16_fma = |c: bf16| fma_bf16x2(0x4040, bf16::from_f32(87.0).to_bits().into(), c.to_bits().into()) as u16;
        assert_eq!([bf16::ZERO, bf16::from_bits(1)].map(|c| bf16::from_bits(bf16_fma(c)).to_f32()), [260.0, 262.0]);
    }
}
