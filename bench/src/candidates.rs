//! The configurations of ours that are worth timing.

use crate::case::Format;
use fftdx::internal::planner::{Bins, Choice, FORWARD, Kind, Plan, Profile, Request, blocks_to_try, score};
use fftdx::{AUTO, Architecture, Pair, Sm75, Sm80, Sm86, Sm90, bf16, f16};

/// How many plans are taken for their estimate at a length that is not a power of two, which has dozens. As many again
/// are taken for their estimate in registers.
const LIKELIEST_PLANS: usize = 3;

/// The shortest signal at which a cluster may beat one block.
const CLUSTER_FROM_BYTES: usize = 256 << 10;

pub fn request(format: Format, size: usize, sm: u32) -> Request {
    let max_shared_bytes = match sm {
        75 => Sm75::MAX_SHARED_BYTES,
        80 => Sm80::MAX_SHARED_BYTES,
        90 | 100 => Sm90::MAX_SHARED_BYTES,
        _ => Sm86::MAX_SHARED_BYTES,
    };
    let request = match format {
        Format::F16 => Request::block::<Pair<f16>, Sm90>,
        Format::Bf16 => Request::block::<Pair<bf16>, Sm90>,
        Format::F32 | Format::F32Real | Format::F32Dct => Request::block::<f32, Sm90>,
        Format::F64 | Format::F64Real => Request::block::<f64, Sm90>,
    };
    Request { sm: sm as usize, max_shared_bytes, ..request(size, AUTO, AUTO) }
}

pub fn kind(format: Format) -> Kind {
    match format {
        Format::F32Dct => Kind::Trigonometric { sine: false, number: 2 },
        _ if format.is_real() => Kind::Real(Bins::Natural),
        _ => Kind::Complex,
    }
}

/// The plan of plain `Block`, or past its limit of plain `Cluster`.
pub fn plain(format: Format, size: usize, sm: u32, as_a_type: bool) -> Option<Plan> {
    let cluster = (size > format.longest_in_a_block()).then_some(AUTO);
    let kind = if as_a_type { Kind::Convolution { real: format.is_real() } } else { kind(format) };
    kind.plan(Request { cluster, ..request(format, size, sm) }).ok()
}

/// The plan of `Repeated<Block>`.
pub fn for_repeats(format: Format, size: usize, sm: u32) -> Option<Plan> {
    kind(format).plan(Request { repeats: true, ..request(format, size, sm) }).ok()
}

/// Elements per thread, by FFTs per block or by the blocks of a cluster.
pub fn name(plan: &Plan) -> String {
    match plan.distribution().blocks {
        1 => format!("{}x{}", plan.elements_per_thread, plan.ffts_per_block),
        blocks => format!("{}c{blocks}", plan.elements_per_thread),
    }
}

/// The plans to time beside the plain ones. Each is what its elements per thread and its FFTs or blocks give.
pub fn plans(format: Format, size: usize, sm: u32) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for candidate in in_a_block(format, size, sm).into_iter().chain(in_a_cluster(format, size, sm)) {
        if !plans.iter().any(|old| name(old) == name(&candidate)) {
            plans.push(candidate);
        }
    }
    plans
}

fn in_a_cluster(format: Format, size: usize, sm: u32) -> Vec<Plan> {
    let request = request(format, size, sm);
    let shapes = [2, 4, 8, 16].into_iter().flat_map(|blocks| [128, 256, 512].map(|bytes| (blocks, bytes)));
    let plan = |(blocks, bytes): (usize, usize)| {
        kind(format).plan(Request {
            cluster: Some(blocks),
            elements_per_thread: bytes / request.value_bytes,
            ..request
        })
    };
    shapes.filter(|_| size * request.value_bytes >= CLUSTER_FROM_BYTES).flat_map(plan).collect()
}

fn in_a_block(format: Format, size: usize, sm: u32) -> Vec<Plan> {
    let request = request(format, size, sm);
    let plan = |elements_per_thread, ffts_per_block| {
        kind(format).plan(Request { elements_per_thread, ffts_per_block, ..request }).ok()
    };
    // No table is read for this architecture, so it has the rule's choice.
    let Ok(plain) = kind(format).plan(Request { sm: 0, ..request }) else { return Vec::new() };
    // The same range as cuFFTDx is searched over. 64 `f64` values overflow a thread's registers.
    let range = (if plain.size > 64 { 8 } else { 2 })..=512 / plain.value_bytes;
    let mut candidates = Vec::new();
    if (size as u32).is_power_of_two() {
        let block_threads: &[usize] = match size {
            ..64 => &[128],
            64..=256 if format == Format::F64 => &[64, 128, 256],
            _ => &[64, 128],
        };
        for held in range.filter(|held| plain.size.is_multiple_of(*held)) {
            candidates
                .extend(block_threads.iter().flat_map(|threads| plan(held, (threads * held / plain.size).max(1))));
        }
    } else {
        let usual = (2..=64).flat_map(|held| plan(held, AUTO));
        let in_each_block =
            |usual: Plan| blocks_to_try(usual.threads_per_fft).map(|ffts| plan(usual.elements_per_thread, ffts));
        let mut all = Vec::from_iter(usual.flat_map(in_each_block).flatten());
        for repeats in [false, true] {
            let time = |plan: &Plan| {
                let choice = Choice::cooley_tukey(plan.threads_per_fft, plan.factorisations[FORWARD].radices);
                let (choice, core) =
                    (Choice { algorithm: plan.algorithm, ..choice }, Request { repeats, ..kind(format).core(request) });
                score(&core, &Profile::new(&core, &choice, plan.ffts_per_block, plan.size < size))
            };
            all.sort_by(|a, b| time(a).total_cmp(&time(b)));
            all.dedup();
            candidates.extend(all.iter().take(LIKELIEST_PLANS));
        }
    }
    candidates
}
