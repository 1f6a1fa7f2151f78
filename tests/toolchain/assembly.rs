//! The PTX assembles for every GPU generation, and default configurations keep their data in registers.

use crate::ptxas::assemble_file;
use std::collections::BTreeMap;
use std::path::Path;

const DEFAULTS: [&str; 4] = ["single", "double", "thread", "resident"];
/// The examples that do whole jobs.
const JOBS: [&str; 6] = ["log_mel", "phase_correlation", "radar", "split_step", "stft_filter", "welch"];
/// The modules that are assembled only for sm_90: most are slow to assemble.
const LENGTHS: [&str; 6] = ["arrays", "clusters", "short_lengths", "long_lengths", "real_kinds", "trigonometric_kinds"];
/// The modules that use `bf16`, which sm_75 lacks.
const HALVES: [&str; 4] = ["half_kinds", "rows", "convolutions", "long_convolution"];
const OTHERS: [&str; 17] = [
    "convolution_3d",
    "collectives",
    "configured",
    "real_arrays",
    "regions",
    "short_time",
    "fitted",
    "fused",
    "spellings",
    "own_entry",
    "convolution",
    "fir_filter",
    "dct",
    "half_precision",
    "real_fft",
    "simple_fft_thread",
    "simple_fft_block",
];

/// The kernels whose data and butterfly fill the registers, a block's 256 KiB or a thread's 255, with the most bytes
/// that their stack frames may have on sm_90. `b…` are block FFTs of that length, and `t…` thread FFTs in `f64`.
const FULL: [(&str, u32); 32] = [
    ("b12167", 1048),
    ("b24389", 120),
    ("b29791", 224),
    ("b318", 384),
    ("b32760", 496),
    ("b4099", 160),
    ("bf16_b32768", 400),
    ("c2r_b32768_f64", 416),
    ("c2r_b65536_f32", 208),
    ("convolve_f32_32768", 264),
    ("convolve_f64_16384", 400),
    ("f16_b32768", 224),
    ("forward_f32_32768", 176),
    ("forward_f64_16384", 264),
    ("inverse_f32_32768", 176),
    ("inverse_f64_16384", 264),
    ("r2c_b32768_f64", 376),
    ("r2c_b65536_f32", 160),
    ("t37", 144),
    ("t41", 296),
    ("t43", 352),
    ("t47", 464),
    ("t49", 256),
    ("t51", 416),
    ("t53", 952),
    ("t55", 520),
    ("t57", 512),
    ("t59", 1720),
    ("t61", 1944),
    ("t63", 584),
    ("thread_forward_f64_64", 352),
    ("thread_inverse_f64_64", 240),
];

/// Kernels that would fit the registers, but spill a little under their launch bounds.
const CAPPED: [(&str, u32); 15] = [
    ("apply_circular_4096", 40),
    ("apply_on_a_thread", 8),
    ("apply_rader_257", 8),
    ("apply_real_causal_333", 8),
    ("convolve_f32_128", 8),
    ("convolve_f32_256", 8),
    ("convolve_f64_32", 8),
    ("convolve_f64_4096", 8),
    ("convolve_f64_8192", 16),
    ("cosine_columns", 16),
    ("dct4_b2048", 152),
    ("differentiate", 24),
    ("dst1_b1023", 32),
    ("dst3_b4096", 8),
    ("log_mel", 8),
];

fn assemble(module: &str, sm: u32) -> BTreeMap<String, u32> {
    assemble_file(&Path::new(env!("OUT_DIR")).join(format!("{module}.ptx")), sm)
}

#[test]
#[cfg_attr(not(feature = "all-kernels"), ignore = "skipped: no PTX")]
fn only_the_listed_kernels_have_a_stack_frame_on_sm_90() {
    let mut frames: BTreeMap<_, _> =
        DEFAULTS.iter().chain(&LENGTHS).chain(&HALVES).chain(&JOBS).flat_map(|module| assemble(module, 90)).collect();
    let ceilings = BTreeMap::from_iter(FULL.into_iter().chain(CAPPED));
    assert!(ceilings.keys().all(|kernel| frames.contains_key(*kernel)), "a listed kernel does not exist");
    frames.retain(|kernel, bytes| *bytes > ceilings.get(kernel.as_str()).copied().unwrap_or(0));
    assert_eq!(frames, BTreeMap::new(), "these stack frames are above their ceilings");
    OTHERS.iter().for_each(|module| drop(assemble(module, 90)));
}

#[test]
#[cfg_attr(not(feature = "all-kernels"), ignore = "skipped: no PTX")]
fn clusters_assemble_for_later_generations() {
    assemble("clusters", 100);
}

/// Without the fence, an H100 spoils up to one transform in 2000, and only under a load that no quick test makes.
#[test]
#[cfg_attr(not(feature = "all-kernels"), ignore = "skipped: no PTX")]
fn reads_are_complete_before_other_blocks_may_write() {
    let ptx = include_str!(concat!(env!("OUT_DIR"), "/clusters.ptx"));
    let before = Vec::from_iter(ptx.match_indices("barrier.cluster.arrive.relaxed").map(|(at, _)| &ptx[..at]));
    assert!(!before.is_empty() && before.iter().all(|code| code.trim_end().ends_with("fence.acq_rel.cta;")));
}

macro_rules! assembles {
    ($($name:ident $sm:literal),*) => {$(
        #[test]
        #[cfg_attr(not(feature = "all-kernels"), ignore = "skipped: no PTX")]
        fn $name() {
            let halves = HALVES.iter().filter(|_| $sm == 80);
            DEFAULTS.iter().chain(&OTHERS).chain(&JOBS).chain(halves).for_each(|module| drop(assemble(module, $sm)));
        }
    )*};
}
assembles!(assembles_for_sm_75 75, assembles_for_sm_80 80, assembles_for_sm_120 120);
