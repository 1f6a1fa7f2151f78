//! Each kernel of the catalog is chosen for some problem, and gets it right.

use crate::checker::{Case, Way, in_parallel};
use fftdx::{Sm75, Sm86};
use fftdx_host::Device;
use fftdx_host::plan::Placement;
use fftdx_host::plan::internal::{Blueprint, Description, Domain};
use fftdx_passes::Role;
use fftdx_passes::catalog::{ENTRIES, Entry};

/// Larger problems would take the emulator minutes.
const EMULATED_POINTS: usize = 1 << 17;

/// Problems that may need `entry`, the smallest first.
fn candidates(entry: &Entry) -> Vec<Case> {
    let (points, slots) = (entry.points as usize, entry.shape.items_per_block());
    let line = |length: usize| [1, 1, length];
    let primes = |from: usize| (from..).filter(|n| (2..=n.isqrt()).all(|factor| n % factor != 0));
    let shapes: Vec<_> = match entry.role {
        Role::Rows | Role::RealRows | Role::RealRowsBack => vec![line(points)],
        Role::Squares => vec![[1, points, points]],
        Role::Columns => vec![[1, points, slots + 1], [1, points, slots]],
        Role::Transposing => (5..=14).flat_map(|bits| [1, 3].map(|odd| line((odd * points) << bits))).collect(),
        Role::Staged | Role::Rough => (points / 3..points).rev().map(line).collect(),
        Role::ChirpedRows => primes(points * 3 / 7).take(9).map(line).chain([line(points / 2 - 1)]).collect(),
        Role::ChirpedColumns => primes(points * 3 / 7).take(9).map(|prime| [1, prime, 33]).collect(),
        Role::Converting => vec![line(1)],
        _ => (11..22).flat_map(|bits| [7, 11].map(|odd| line(primes(odd << bits >> 3).next().unwrap()))).collect(),
    };
    let way = match entry.role {
        Role::RealRows => Way::R2c,
        Role::RealRowsBack => Way::C2r,
        _ => Way::Inverse,
    };
    let batch = |lengths: [usize; 3]| if lengths.iter().product::<usize>() < 1 << 14 { 3 } else { 1 };
    shapes.into_iter().map(|lengths| Case::new(way, lengths, batch(lengths), false)).collect()
}

fn chooses(device: &Device, case: &Case, entry: &Entry) -> bool {
    let domain = [Domain::C2c, Domain::C2c, Domain::R2c, Domain::C2r][case.way as usize];
    let (lengths, batch, real_bytes, placement) =
        (case.lengths, case.batch, entry.value_bytes / 2, Placement::OutOfPlace);
    let description = Description { domain, real_bytes, lengths, batch, input: None, output: None, placement };
    Blueprint::new(&description, device).unwrap().entries().any(|chosen| chosen.name == entry.name)
}

on_both!(every_kernel, |device| {
    let devices = [device.clone(), device.limited_to::<Sm86>(), device.limited_to::<Sm75>()];
    in_parallel(ENTRIES.iter().filter(|entry| entry.shape.shared_bytes() <= device.max_shared_bytes()), |entry| {
        let cases = candidates(entry);
        let mut options = devices.iter().flat_map(|device| cases.iter().map(move |case| (device, case)));
        let chosen = options.find(|(device, case)| chooses(device, case, entry));
        let (device, case) = chosen.unwrap_or_else(|| panic!("nothing chose {}", entry.name));
        if !device.is_emulator() || case.lengths.iter().product::<usize>() <= EMULATED_POINTS {
            if entry.value_bytes == 8 { case.check_in::<f32>(device) } else { case.check_in::<f64>(device) }
        }
    });
});
