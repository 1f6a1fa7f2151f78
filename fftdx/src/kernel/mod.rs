//! What a kernel's declaration is made of: its block shape, its buffers and its shared memory.

mod by_value;
mod context;
mod declaration;
mod fitting;
mod global;
mod group;
mod parameter;
mod reducible;
mod reduction;
mod shape;
mod shared;

pub use by_value::{ByValue, hash};
pub use context::Context;
pub use declaration::Kernel;
#[cfg(target_os = "cuda")]
pub use declaration::{describe, enter};
pub use fitting::{Inside, WithScratch};
pub use global::{AnyLength, Array, AtLeast, Batch, Extent, Global, PerItem};
pub use group::Group;
pub use parameter::{
    ContextParameter, Parameter, SPARE_ITEMS_SHIFT, Word, add_array, added_array, shape_of, signature, with_spare_items,
};
pub use reducible::{Ordered, Summand};
pub(crate) use reduction::{Carried, Words};
pub use shape::{BlockShape, Shape, Threads};
pub use shared::Shared;
