//! Which memory an address points into.

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Host,
    Gpu { ordinal: u32 },
}
