//! Bad input gets an error that names its cause, before anything runs.

use fftdx::{Complex, Forward};
use fftdx_host::plan::{C2c, Layout, Placement, Problem, R2c};
use fftdx_host::{Device, Error, validate};

type Complex32 = Problem<C2c<f32>>;

macro_rules! assert_refused {
    ($outcome:expr, $error:pat) => {
        let outcome = $outcome;
        assert!(matches!(outcome, Err($error)), "{outcome:?}");
    };
}

on_both!(sizes_and_layouts, |device| {
    assert_refused!(Complex32::new([4, 0]).plan(device), Error::ZeroSize { what: "a length" });
    assert_refused!(Complex32::new([4]).batch(0).plan(device), Error::ZeroSize { what: "the batch" });
    assert_refused!(
        Complex32::new([usize::MAX; 3]).batch(usize::MAX).plan(device),
        Error::TooLarge { what: "points", .. }
    );
    assert_refused!(Complex32::new([1 << 32, 1 << 32]).plan(device), Error::TooLarge { what: "points", .. });
    assert_refused!(Complex32::new([2]).batch(1 << 32).footprint(device), Error::TooLarge { .. });
    assert_refused!(Complex32::new([4_294_967_311]).footprint(device), Error::TooLarge { .. });
    let vast = Layout::new(usize::MAX, usize::MAX).embedded_in([usize::MAX; 3]);
    assert_refused!(Complex32::new([2, 2, 2]).input(vast).plan(device), Error::TooLarge { .. });
    for layout in [Layout::new(0, 64), Layout::new(1, 31), Layout::new(2, 2), Layout::new(1, 64).embedded_in([4, 7])] {
        assert_refused!(Complex32::new([4, 8]).batch(2).output(layout).plan(device), Error::OverlappingOutput);
    }
});

on_both!(short_buffers_stay_untouched, |device| {
    let (problem, signal) = (Complex32::new([8209]), validate::random::<f32>(8209, 1));
    let plan = problem.plan(device).unwrap();
    let (mut whole, mut short) = (device.upload(&signal).unwrap(), device.upload(&signal[1..]).unwrap());
    assert_refused!(
        plan.execute::<Forward>((&whole, &mut short)),
        Error::ShortMemory { buffer: "output", bytes: 65664, needed: 65672 }
    );
    assert_refused!(plan.execute::<Forward>((&short, &mut whole)), Error::ShortMemory { buffer: "input", .. });
    assert_refused!(plan.execute::<Forward>(&mut short), Error::ShortMemory { buffer: "buffer", .. });
    let apart = problem.placement(Placement::OutOfPlace).plan(device).unwrap();
    assert_refused!(apart.execute::<Forward>(&mut whole), Error::WrongPlacement { in_place: true });
    assert!(whole.download().unwrap() == signal && short.download().unwrap() == signal[1..]);

    let footprint = problem.footprint(device).unwrap();
    let memory = |lacking: [usize; 2]| {
        let mut tables = device.allocate(footprint.table_bytes - lacking[0]).unwrap();
        let mut workspace = device.allocate(footprint.workspace_bytes - lacking[1]).unwrap();
        problem.plan_in(device, &mut tables, &mut workspace).map(drop)
    };
    assert_refused!(memory([1, 0]), Error::ShortMemory { buffer: "table memory", .. });
    assert_refused!(memory([0, 1]), Error::ShortMemory { buffer: "workspace", .. });
    memory([0, 0]).unwrap();
});

on_both!(real_rows_need_their_padding_in_place, |device| {
    let plan = Problem::<R2c<f32>>::new([1024]).batch(3).plan(device).unwrap();
    let rows = |pitch: usize| device.upload(&validate::random_real::<f32>(3 * pitch, 1)).unwrap();
    assert_refused!(plan.execute::<Forward>(&mut rows(1024)), Error::ShortMemory { needed: 12312, .. });
    plan.execute::<Forward>(&mut rows(1026)).unwrap();
});

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "skipped: no GPU")]
fn memory_of_another_device() {
    let plan = Complex32::new([8]).plan(&Device::gpu(0).unwrap()).unwrap();
    let mut on_the_host = Device::emulator().upload(&[Complex::<f32>::ONE; 8]).unwrap();
    assert_refused!(plan.execute::<Forward>(&mut on_the_host), Error::ForeignMemory { buffer: "buffer" });
}
