//! Solves the heat equation on insulated rods: a DCT, a decay of each mode and an inverse DCT in one kernel.

use fftdx::{norm, prelude::*};

const CELLS: usize = 360;
type Modes = Dct<CELLS, 2, Forward<norm::Backward>, f64, Block>;

#[kernel]
fn diffuse(cx: Context<Modes>, rods: &mut Batch<f64, CELLS>, decay: &Array<f64, CELLS>) {
    let mut regs = Modes::load(rods, cx);
    Modes::execute(&mut regs, cx);
    Modes::for_each(&mut regs, cx, |mode, value| *value *= decay.read(mode));
    <Modes as Transform>::Opposite::execute(&mut regs, cx);
    Modes::store(&regs, rods, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let device = Device::detect()?;
    println!("{}", Modes::plan());

    // In each step, a cell trades this share of its difference with each neighbour.
    let (batch, steps, share) = (10, 500, 0.2);
    let step_decay =
        |mode: usize| 1.0 - 2.0 * share * (1.0 - (std::f64::consts::PI * mode as f64 / CELLS as f64).cos());
    let decay = device.upload(&Vec::from_iter((0..CELLS).map(|mode| step_decay(mode).powi(steps))))?;
    let mut heat = validate::random_real::<f64>(batch * CELLS, 1);
    let mut rods = device.upload(&heat)?;
    device.load::<diffuse>(include_ptx!("dct"))?.launch(batch, (&mut rods, &decay))?;

    for _ in 0..steps {
        let step = |rod: &[f64], cell: usize| {
            rod[cell] + share * (rod[cell.max(1) - 1] - 2.0 * rod[cell] + rod[(cell + 1).min(CELLS - 1)])
        };
        heat = heat.chunks(CELLS).flat_map(|rod| (0..CELLS).map(move |cell| step(rod, cell))).collect();
    }
    let error = validate::check(&rods.download()?, &validate::widen(&heat), 1e-13)?;
    println!("relative L2 distance from {steps} explicit steps: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
