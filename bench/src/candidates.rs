//! The configurations of ours that are worth timing.

use crate::case::Format;
use fftdx::internal::{Bins, Kind, Plan, Request};
use fftdx::{AUTO, Architecture, Pair, Sm75, Sm80, Sm86, Sm90, f16};

/// Lengths other than powers of two have dozens of configurations. The cost model picks this many.
const CHEAPEST_PLANS: usize = 5;

/// The first is plain `Block`'s.
pub fn plans(format: Format, size: usize, sm: u32) -> Vec<Plan> {
    let max_shared_bytes = match sm {
        75 => Sm75::MAX_SHARED_BYTES,
        80 => Sm80::MAX_SHARED_BYTES,
        90 | 100 => Sm90::MAX_SHARED_BYTES,
        _ => Sm86::MAX_SHARED_BYTES,
    };
    let request = match format {
        Format::F16 => Request::block::<Pair<f16>, Sm90>,
        Format::F32 | Format::F32Real => Request::block::<f32, Sm90>,
        Format::F64 | Format::F64Real => Request::block::<f64, Sm90>,
    };
    let kind = if format.is_real() { Kind::Real(Bins::Natural) } else { Kind::Complex };
    let plan = |held, ffts| kind.plan(Request { sm: sm as usize, max_shared_bytes, ..request(size, held, ffts) }).ok();

    let Some(plain) = plan(AUTO, AUTO) else { return Vec::new() };
    // The same range as cuFFTDx is searched over. 64 `f64` values overflow a thread's registers.
    let range = (if plain.size > 64 { 8 } else { 2 })..=512 / plain.value_bytes;
    let mut candidates = Vec::new();
    if (size as u32).is_power_of_two() {
        let block_threads: &[usize] = if size < 64 { &[128] } else { &[64, 128, 256] };
        for held in range.filter(|held| plain.size.is_multiple_of(*held)) {
            candidates
                .extend(block_threads.iter().flat_map(|threads| plan(held, (threads * held / plain.size).max(1))));
        }
    } else {
        candidates.extend(range.flat_map(|held| plan(held, AUTO)));
        candidates.sort_by_key(|plan| plan.cost);
        candidates.truncate(CHEAPEST_PLANS);
    }
    let (mut plans, shape) = (vec![plain], |plan: &Plan| (plan.elements_per_thread, plan.ffts_per_block));
    for candidate in candidates {
        if !plans.iter().any(|old| shape(old) == shape(&candidate)) {
            plans.push(candidate);
        }
    }
    plans
}
