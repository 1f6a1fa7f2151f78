//! Collects launches, with the tables and the workspace that they need.

use super::catalog::Catalog;
use super::choice::Choice;
use super::tables::{Table, Tables};
use super::work::{Area, View, Work};
use crate::Error;
use crate::plan::geometry::Dimensions;
use fftdx_passes::Role;
use fftdx_passes::catalog::Entry;
use fftdx_passes::job::{Fraction, Job};
use std::fmt;

const MAX_BLOCKS: u64 = i32::MAX as u64;
/// Each array in the workspace starts at a multiple of this.
const SPACING: u64 = 256;
/// Smaller blocks keep the memory bus busy without a prefetch, and shorter runs lose by it. All three are an H100's.
const PREFETCH_FROM_BYTES: u64 = 8 << 10;
const PREFETCH_RUN_BYTES: u64 = 64;
const PREFETCH_AHEAD_BYTES: u64 = 4 << 20;

/// The job's addresses are offsets into the two areas and the tables.
#[derive(Clone)]
pub struct Launch {
    pub entry: &'static Entry,
    pub blocks: u32,
    pub job: Job,
    pub source: Area,
    pub target: Area,
}

impl fmt::Display for Launch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.entry.name)?;
        match self.entry.role {
            Role::Staged | Role::Rough | Role::ChirpedRows | Role::ChirpedColumns => {
                write!(formatter, "({})", self.job.length)
            }
            _ => Ok(()),
        }
    }
}

pub struct Scheduler<'a> {
    pub catalog: &'a Catalog,
    pub tables: Tables,
    /// They run once, and fill tables.
    pub preparation: Vec<Launch>,
    pub launches: Vec<Launch>,
    /// The most that was ever in use.
    pub workspace_bytes: u64,
    in_use: u64,
}

impl<'a> Scheduler<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let tables = Tables::new(catalog.value_bytes);
        Self { catalog, tables, preparation: Vec::new(), launches: Vec::new(), workspace_bytes: 0, in_use: 0 }
    }

    /// Lends `work` a dense complex array in the workspace, whose dimensions are in the order of `like`'s strides.
    pub fn with_scratch(
        &mut self,
        lengths: Dimensions,
        like: Dimensions,
        work: impl FnOnce(&mut Self, View) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut order, before) = ([3, 2, 1, 0], self.in_use);
        order.sort_by_key(|&axis| like[axis]);
        let (mut strides, mut bytes) = ([0; 4], self.catalog.value_bytes);
        for axis in order {
            (strides[axis], bytes) = (bytes, bytes * lengths[axis]);
        }
        let offset = before.next_multiple_of(SPACING);
        self.in_use = offset + bytes;
        self.workspace_bytes = self.workspace_bytes.max(self.in_use);
        let outcome = work(self, View { area: Area::Workspace, offset, strides });
        self.in_use = before;
        outcome
    }

    /// Adds a pass that the planner has already found a kernel for.
    pub fn transform(&mut self, work: &Work) -> Result<(), Error> {
        self.add_choice(self.catalog.cheapest(work).expect("this length has a kernel"), work)
    }

    pub fn add_choice(&mut self, Choice { entry, draft, .. }: Choice, work: &Work) -> Result<(), Error> {
        let Some(draft) = draft else {
            let is_chirped = matches!(entry.role, Role::ChirpedRows | Role::ChirpedColumns);
            let table =
                is_chirped.then(|| self.tables.place(Table::Chirped { length: work.length, padded: entry.points }));
            return self.add(entry, work, |job| job.table = table.unwrap_or_default());
        };
        let draft = draft.padded(entry.points as u32);
        let (tiling, table) = (draft.tiling(work), self.tables.place(Table::Stages(draft)));
        let blocks = work.line_count() / work.spans[0].count * u64::from(tiling.tiles);
        let tile_bytes = u64::from(tiling.lines) * work.length * entry.value_bytes;
        let ahead =
            if tiling.pieces > 0 && tile_bytes >= PREFETCH_FROM_BYTES { PREFETCH_AHEAD_BYTES / tile_bytes } else { 0 };
        self.push(entry, work, blocks, blocks - 1, |job| {
            (job.tiling, job.table, job.ahead) = (tiling, table, ahead as u32)
        })
    }

    /// Adds a kernel that gives each line a slot.
    pub fn add(&mut self, entry: &'static Entry, work: &Work, adjust: impl FnOnce(&mut Job)) -> Result<(), Error> {
        let (slots, cluster) = (entry.shape.items_per_block() as u64, entry.shape.cluster_blocks() as u64);
        let groups = work.line_count().div_ceil(slots);
        let group_bytes = slots * work.length * entry.value_bytes;
        self.push(entry, work, groups * cluster, groups * slots - 1, |job| {
            let is_strided = matches!(entry.role, Role::Columns | Role::Transposing);
            if group_bytes >= PREFETCH_FROM_BYTES && (!is_strided || slots * entry.value_bytes >= PREFETCH_RUN_BYTES) {
                job.ahead = (PREFETCH_AHEAD_BYTES / group_bytes * slots) as u32;
            }
            adjust(job);
        })
    }

    /// Adds a pass that only converts.
    pub fn convert(&mut self, work: &Work) -> Result<(), Error> {
        let entry = self.catalog.all(Role::Converting).next().expect("every device runs it");
        let items = work.items_in().min(work.items_out());
        self.push(entry, work, (work.line_count() * items).div_ceil(entry.points), 0, |job| job.span = items)
    }

    /// Every second pass works backwards from `last_item`, through what the one before left in the cache.
    pub fn push(
        &mut self,
        entry: &'static Entry,
        work: &Work,
        blocks: u64,
        last_item: u64,
        adjust: impl FnOnce(&mut Job),
    ) -> Result<(), Error> {
        let mut job = Job {
            source: work.source.port,
            target: work.target.port,
            lines: work.lines()?,
            twiddle: work.period.map(Fraction::one_in).unwrap_or_default(),
            angle: Fraction::one_in(2 * work.length),
            length: work.length,
            gain: 1.0,
            origin: if self.launches.last().is_some_and(|before| before.job.origin == 0) {
                last_item as u32
            } else {
                0
            },
            step: work.step,
            ..Job::default()
        };
        if blocks > MAX_BLOCKS {
            return Err(Error::TooLarge { what: "blocks in a launch", limit: MAX_BLOCKS });
        }
        adjust(&mut job);
        self.launches.push(Launch {
            entry,
            blocks: blocks as u32,
            job,
            source: work.source.area,
            target: work.target.area,
        });
        Ok(())
    }
}
