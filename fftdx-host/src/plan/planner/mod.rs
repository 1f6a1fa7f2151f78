//! From a description to lists of launches. All of it is data: nothing here touches a device.

mod arrays;
mod axis;
mod catalog;
mod choice;
mod long_bluestein;
mod real;
mod schedule;
mod tables;
mod tiling;
mod work;

pub use schedule::Launch;
pub use work::Area;

use super::description::{Description, Placement};
use super::geometry::{self, Side};
use crate::{Device, Error};
use catalog::Catalog;
use fftdx_passes::catalog::Entry;
use schedule::Scheduler;
use std::fmt;
use tables::Tables;

/// That of the widest element.
const ALIGNMENT: u64 = 16;

/// All the device memory that a plan uses, but for its kernels' code.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Scratch for a run. It holds nothing between runs.
    pub workspace_bytes: usize,
    /// Constants, written once when the plan is made.
    pub table_bytes: usize,
}

/// The launches of a description, for each way in which it may be run.
pub struct Blueprint {
    /// Out of place, and in place.
    routes: [Option<Route>; 2],
    tables: Tables,
    preparation: Vec<Launch>,
    workspace_bytes: u64,
    /// The points of one transform.
    size: f64,
}

struct Route {
    sides: [Side; 2],
    launches: Vec<Launch>,
    /// For real numbers whose pairs are not aligned like complex ones.
    unpaired: Option<Vec<Launch>>,
}

impl Blueprint {
    /// Checks `description`, and chooses kernels that `device` can run.
    pub fn new(description: &Description, device: &Device) -> Result<Self, Error> {
        let catalog = Catalog::new(2 * description.real_bytes, device);
        let mut scheduler = Scheduler::new(&catalog);
        let mut routes = [None, None];
        for (route, excluded) in routes.iter_mut().zip([Placement::InPlace, Placement::OutOfPlace]) {
            if description.placement != excluded {
                let in_place = excluded == Placement::OutOfPlace;
                let sides = geometry::sides(description, in_place)?;
                let mut schedule = |paired| scheduler.schedule(description.domain, sides, in_place, paired);
                let is_real = sides[0].element_bytes != sides[1].element_bytes;
                let unpaired = (is_real && !in_place).then(|| schedule(false)).transpose()?;
                *route = Some(Route { sides, launches: schedule(true)?, unpaired });
            }
        }
        let Scheduler { tables, preparation, workspace_bytes, .. } = scheduler;
        let size = description.lengths.iter().map(|&length| length as f64).product();
        Ok(Self { routes, tables, preparation, workspace_bytes, size })
    }

    /// The memory that its plan uses.
    pub fn footprint(&self) -> Footprint {
        Footprint { workspace_bytes: self.workspace_bytes as usize, table_bytes: self.tables.bytes() as usize }
    }

    fn route(&self, in_place: bool) -> Result<&Route, Error> {
        self.routes[usize::from(in_place)].as_ref().ok_or(Error::WrongPlacement { in_place })
    }

    /// The bytes that the input and the output span.
    pub(super) fn extents(&self, in_place: bool) -> Result<[u64; 2], Error> {
        Ok(self.route(in_place)?.sides.map(|side| side.extent()))
    }

    /// Those for buffers at these addresses.
    pub(super) fn launches(&self, input: u64, output: u64) -> Result<&[Launch], Error> {
        let route = self.route(input == output)?;
        let [from, to] = route.sides.map(|side| side.element_bytes);
        check_alignment("input", input, from).and(check_alignment("output", output, to))?;
        let is_paired = (input | output).is_multiple_of(from.max(to));
        Ok(route.unpaired.as_ref().filter(|_| !is_paired).unwrap_or(&route.launches))
    }

    pub(super) fn check_workspace(&self, address: u64) -> Result<(), Error> {
        check_alignment("workspace", address, if self.workspace_bytes > 0 { ALIGNMENT } else { 1 })
    }

    pub(super) fn check_tables(&self, address: u64) -> Result<(), Error> {
        check_alignment("table memory", address, if self.tables.bytes() > 0 { ALIGNMENT } else { 1 })
    }

    pub(super) fn gain(&self, scaling: u32) -> f64 {
        [1.0, self.size.sqrt().recip(), self.size.recip()][scaling as usize]
    }

    /// The tables that the host computes, each with its offset.
    pub(super) fn table_contents(&self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        self.tables.contents()
    }

    /// The launches that compute the other tables.
    pub(super) fn preparation(&self) -> &[Launch] {
        &self.preparation
    }

    /// The kernels of all its launches.
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        let runs =
            self.routes.iter().flatten().flat_map(|route| route.unpaired.iter().flatten().chain(&route.launches));
        runs.chain(&self.preparation).map(|launch| launch.entry)
    }
}

fn check_alignment(buffer: &'static str, address: u64, alignment: u64) -> Result<(), Error> {
    if address.is_multiple_of(alignment) { Ok(()) } else { Err(Error::MisalignedMemory { buffer, address, alignment }) }
}

/// The launches out of place, or else those in place.
impl fmt::Display for Blueprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let launches = self.routes.iter().flatten().take(1).flat_map(|route| &route.launches);
        formatter.write_str(&Vec::from_iter(launches.map(Launch::to_string)).join(" + "))
    }
}
