//! Takes a block's threads from barrier to barrier, and checks that they arrive together.

use super::banks::Banks;
use super::memory::{Epoch, Record, SharedMemory};
use super::{Access, BankConflict, Fault, WARP_THREADS};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use fftdx::Shape;
use fftdx::internal::{Emulator, Lane, Scope, Site};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

/// Debug builds keep every temporary, and a panic's backtrace needs room too. Untouched pages cost nothing.
const STACK_BYTES: usize = 1 << 20;

/// Why a thread stopped running.
#[derive(Clone, PartialEq)]
enum Stop {
    Barrier(Scope, Site),
    Fault(Fault),
    Returned,
}

type Thread = Coroutine<(), Stop, (), DefaultStack>;

/// What the threads of a block share.
struct State {
    memory: RefCell<SharedMemory>,
    banks: RefCell<Banks>,
    /// Of the warp that is running.
    epoch: Cell<Epoch>,
}

pub struct Machine {
    shape: Shape,
    state: Rc<State>,
    spare_stacks: Vec<DefaultStack>,
}

impl Machine {
    pub fn new(shape: Shape) -> Self {
        let memory = SharedMemory::new(shape.shared_bytes(), shape.narrowest_access()).into();
        let state = State { memory, banks: <_>::default(), epoch: <_>::default() };
        Self { shape, state: Rc::new(state), spare_stacks: Vec::new() }
    }

    pub fn run_block(&mut self, block: u32, run: &dyn Fn(Lane)) -> Result<(), Fault> {
        self.state.memory.borrow_mut().reset();
        let count = self.shape.block_dim().iter().product();
        // SAFETY: every thread ends or is unwound before this function returns.
        let mut threads: Vec<_> = (0..count).map(|thread| unsafe { self.spawn(block, thread, run) }).collect();
        // The inner threads go first, through all their own barriers. The records of reads rely on that order.
        let (inner, others) = threads.split_at_mut(self.shape.inner_threads());
        for block in 0.. {
            let mut stops = Vec::new();
            for part in 0.. {
                stops = self.run_warps(inner, 0, Epoch { block, part: Some(part), warp: 0 })?;
                if !matches!(agree(&stops)?, Stop::Barrier(Scope::Part, _)) {
                    break;
                }
            }
            stops.extend(self.run_warps(others, inner.len(), Epoch { block, part: None, warp: 0 })?);
            if agree(&stops)? == Stop::Returned {
                break;
            }
        }
        self.spare_stacks.extend(threads.into_iter().map(Thread::into_stack));
        Ok(())
    }

    /// Each warp's first thread, and where it stopped.
    fn run_warps(&self, threads: &mut [Thread], first: usize, epoch: Epoch) -> Result<Vec<(usize, Stop)>, Fault> {
        let warps = threads.chunks_mut(WARP_THREADS).zip((first..).step_by(WARP_THREADS));
        warps.map(|(warp, first)| Ok((first, self.run_warp(warp, first, epoch)?))).collect()
    }

    /// Runs a warp through its own barriers, up to a wider one or its end.
    fn run_warp(&self, warp: &mut [Thread], first: usize, mut epoch: Epoch) -> Result<Stop, Fault> {
        loop {
            self.state.epoch.set(epoch);
            let stops = warp.iter_mut().zip(first..).map(|(thread, number)| Ok((number, resume(thread, number)?)));
            let stop = agree(&stops.collect::<Result<Vec<_>, _>>()?)?;
            self.state.banks.borrow_mut().settle();
            if !matches!(stop, Stop::Barrier(Scope::Warp, _)) {
                return Ok(stop);
            }
            epoch.warp += 1;
        }
    }

    /// # Safety
    /// The thread does not outlive `run`.
    unsafe fn spawn(&mut self, block: u32, number: u32, run: &dyn Fn(Lane)) -> Thread {
        let stack = self.spare_stacks.pop();
        let stack = stack.unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("no memory for a thread's stack"));
        let (state, [width, height, _]) = (self.state.clone(), self.shape.block_dim());
        let body = move |yielder: &Yielder<(), Stop>, ()| {
            let port = Port { state: &state, yielder, thread: number as usize };
            run(Lane::emulated(&port, [number % width, number / width % height, number / width / height], block));
        };
        // SAFETY: the caller's contract.
        unsafe { Coroutine::with_stack_unchecked(stack, body) }
    }

    pub fn into_bank_conflicts(self) -> Vec<BankConflict> {
        self.state.banks.take().into_conflicts()
    }
}

fn resume(thread: &mut Thread, number: usize) -> Result<Stop, Fault> {
    match panic::catch_unwind(AssertUnwindSafe(|| thread.resume(()))) {
        Ok(CoroutineResult::Yield(Stop::Fault(fault))) => Err(fault),
        Ok(CoroutineResult::Yield(stop)) => Ok(stop),
        Ok(CoroutineResult::Return(())) => Ok(Stop::Returned),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Err(Fault::Panic { thread: number, message: text.unwrap_or("no message").into() })
        }
    }
}

/// The one place at which all these threads stopped.
fn agree(stops: &[(usize, Stop)]) -> Result<Stop, Fault> {
    let site = |stop: &Stop| if let Stop::Barrier(_, site) = stop { Some(*site) } else { None };
    let Some((waiting, stop, at)) = stops.iter().find_map(|(thread, stop)| Some((*thread, stop, site(stop)?))) else {
        return Ok(Stop::Returned);
    };
    match stops.iter().find(|(_, other)| other != stop) {
        Some((absent, other)) => {
            Err(Fault::DivergentBarrier { waiting, site: at, absent: *absent, absent_at: site(other) })
        }
        None => Ok(stop.clone()),
    }
}

/// One thread's way to its block.
struct Port<'a> {
    state: &'a State,
    yielder: &'a Yielder<(), Stop>,
    thread: usize,
}

impl Port<'_> {
    fn access(
        &self,
        access: Access,
        address: u32,
        bytes: usize,
        perform: impl FnOnce(&mut SharedMemory, Record) -> Result<(), Fault>,
    ) {
        self.state.banks.borrow_mut().note(access, address, bytes);
        let outcome = perform(&mut self.state.memory.borrow_mut(), Record { access, epoch: self.state.epoch.get() });
        if let Err(fault) = outcome {
            self.yielder.suspend(Stop::Fault(fault));
        }
    }
}

impl Emulator for Port<'_> {
    fn barrier(&self, scope: Scope, site: Site) {
        self.yielder.suspend(Stop::Barrier(scope, site));
    }

    fn read_shared(&self, address: u32, bytes: &mut [u8], site: Site) {
        let access = Access { thread: self.thread, writes: false, site };
        self.access(access, address, bytes.len(), |memory, now| memory.read(address, bytes, now));
    }

    fn write_shared(&self, address: u32, bytes: &[u8], site: Site) {
        let access = Access { thread: self.thread, writes: true, site };
        self.access(access, address, bytes.len(), |memory, now| memory.write(address, bytes, now));
    }
}
