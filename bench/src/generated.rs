//! `conv` and `repeated` around a generated transform, as PTX. A search compiles thousands, so rustc would be too slow.

use fftdx::Precision;
use fftdx::internal::generator::{Binding, Function, Given, Statement};
use fftdx::internal::planner::{COALESCED_BYTES, Descriptor, Kind, Plan, Scaling, Side, coalesces};
use std::fmt::{Result, Write};

/// A module with both kernels. Their parameters are the input, the output, the operand, the repeats and each of `tables`.
/// A block has a plan's threads along x and its FFTs along y.
pub struct Workloads {
    pub ptx: String,
    /// Those of the forward transform and of the inverse.
    pub tables: [Vec<u8>; 2],
}

impl Workloads {
    pub fn new<P: Precision>(kind: Kind, size: usize, plan: Plan, max_shared_bytes: usize) -> Self {
        let descriptors = [false, true].map(|inverse| Descriptor::new(kind, size, plan, inverse, Scaling::None));
        let functions = descriptors.each_ref().map(|descriptor| Function::new::<P>(descriptor, max_shared_bytes));
        let mut writer = Writer {
            out: String::new(),
            descriptor: &descriptors[0],
            statements: &functions.each_ref().map(Function::statements),
            min_blocks: functions[0].generated.program.shape().min_blocks_per_sm(),
            bytes: size_of::<P>(),
        };
        writer.module().expect("a string takes any text");
        Self { ptx: writer.out, tables: functions.map(|function| function.generated.tables) }
    }
}

struct Writer<'a> {
    out: String,
    descriptor: &'a Descriptor,
    /// The prelude and the body of each direction.
    statements: &'a [[Statement; 2]; 2],
    min_blocks: usize,
    /// Those of a real number.
    bytes: usize,
}

impl Writer<'_> {
    fn module(&mut self) -> Result {
        let Descriptor { input, output, kind, .. } = *self.descriptor;
        let real = format!("f{}", 8 * self.bytes);
        writeln!(self.out, ".version 8.0\n.target sm_90\n.address_size 64\n.extern .shared .align 16 .b8 exchange[];")?;

        self.start("conv")?;
        self.paste(0, 0..2)?;
        for register in 0..output.striped.registers() {
            let (guard, offset) = self.point(&output, register)?;
            let (re, im) = (2 * register, 2 * register + 1);
            writeln!(self.out, "{guard}ld.global.nc.v2.{real} {{%g0, %g1}}, [%gains+{offset}];")?;
            writeln!(self.out, "mul.{real} %g2, %x{im}, %g1; neg.{real} %g2, %g2; mul.{real} %g3, %x{im}, %g0;")?;
            writeln!(self.out, "fma.rn.{real} %x{im}, %x{re}, %g1, %g3; fma.rn.{real} %x{re}, %x{re}, %g0, %g2;")?;
        }
        self.paste(1, 0..2)?;
        self.end()?;

        self.start("repeated")?;
        let directions = 0..if kind == Kind::Complex { 1 } else { 2 };
        directions.clone().try_for_each(|direction| self.paste(direction, 0..1))?;
        writeln!(self.out, "ld.global.nc.{real} %g0, [%operand];\nagain:\n.pragma \"nounroll\";")?;
        directions.into_iter().try_for_each(|direction| self.paste(direction, 1..2))?;
        for number in 0..input.striped.registers() * input.register_parts {
            writeln!(self.out, "mul.rn.{real} %x{number}, %x{number}, %g0;")?;
        }
        writeln!(self.out, "sub.u32 %repeats, %repeats, 1; setp.ne.u32 %p, %repeats, 0; @%p bra.uni again;")?;
        self.end()
    }

    /// Opens a kernel, and loads its signal.
    fn start(&mut self, name: &str) -> Result {
        let Descriptor { plan, input, .. } = *self.descriptor;
        let (threads, ffts, each, blocks) =
            (plan.threads_per_fft, plan.ffts_per_block, plan.exchange_bytes, self.min_blocks);
        let (bits, row, point, bin) =
            (8 * self.bytes, input.numbers() * self.bytes, input.register_parts * self.bytes, 2 * self.bytes);
        let slot = if ffts == 1 { "0" } else { "%tid.y" };
        writeln!(
            self.out,
            ".entry {name}(.param .u64 input, .param .u64 output, .param .u64 operand, .param .u32 repeats,
                .param .u64 forward, .param .u64 inverse)
            .reqntid {threads}, {ffts}, 1 .minnctapersm {blocks} {{
            .reg .b{bits} %x<260>, %g<4>; .reg .pred %p; .reg .b32 %halves<2>, %rank, %slot, %item, %scratch, %repeats, %t, %w<4096>;
            .reg .b64 %place, %row, %from, %to, %operand, %gains, %tables<2>, %l<4096>;
            ld.param.u64 %from, [input]; ld.param.u64 %to, [output]; ld.param.u64 %operand, [operand];
            ld.param.u32 %repeats, [repeats]; ld.param.u64 %tables0, [forward]; ld.param.u64 %tables1, [inverse];
            mov.u32 %rank, %tid.x; mov.u32 %slot, {slot}; mov.u32 %item, %ctaid.x; mad.lo.u32 %item, %item, {ffts}, %slot;
            mov.u32 %scratch, exchange; mad.lo.u32 %scratch, %slot, {each}, %scratch;
            mul.wide.u32 %row, %item, {row}; mad.wide.u32 %row, %rank, {point}, %row;
            add.u64 %from, %from, %row; add.u64 %to, %to, %row; mad.wide.u32 %gains, %rank, {bin}, %operand;"
        )?;
        self.move_samples(true)?;
        let Some(ahead) = plan.prefetch_distance() else { return Ok(()) };
        writeln!(self.out, "mov.u32 %t, %nctaid.x; mad.lo.s32 %t, %t, {ffts}, -{ahead}; setp.ge.s32 %p, %item, %t;")?;
        writeln!(self.out, "@%p bra fetched; mad.wide.u32 %from, %rank, {}, %from;", 128 - point)?;
        for first in (0..row.div_ceil(128)).step_by(threads) {
            let (lines, place) = (row.div_ceil(128) - first, ahead * row + 128 * first);
            writeln!(self.out, "setp.lt.u32 %p, %rank, {lines}; @%p prefetch.global.L2 [%from+{place}];")?;
        }
        writeln!(self.out, "fetched:")
    }

    /// Stores the signal, and closes the kernel.
    fn end(&mut self) -> Result {
        self.move_samples(false)?;
        writeln!(self.out, "ret;\n}}")
    }

    /// Loads or stores a thread's samples.
    fn move_samples(&mut self, loads: bool) -> Result {
        let Descriptor { plan, input, .. } = *self.descriptor;
        if coalesces(plan.threads_per_fft, input.numbers() * self.bytes) && plan.ffts_per_block.is_multiple_of(32) {
            return self.move_together(loads);
        }
        (0..input.striped.registers()).try_for_each(|register| {
            let (guard, offset) = self.point(&input, register)?;
            let place = format!("{}+{offset}", if loads { "%from" } else { "%to" });
            self.access(loads, guard, [register, input.register_parts], &place)
        })
    }

    /// The same where a warp moves its rows together, as the types' `load` and `store` do.
    fn move_together(&mut self, loads: bool) -> Result {
        let Side { len: elements, element_parts: parts, .. } = self.descriptor.input;
        let (element, base) = (parts * self.bytes, if loads { "%from" } else { "%to" });
        let (row, widest) = (elements * element, COALESCED_BYTES / element);
        let groups = (0..elements).step_by(widest).map(|first| (first, (elements - first).min(widest)));
        let transpose = |this: &mut Self| groups.clone().try_for_each(|(first, len)| this.transpose(first, len, parts));
        if !loads {
            transpose(self)?;
        }
        for (run, (first, len)) in (0..widest).flat_map(|run| groups.clone().map(move |group| (run, group))) {
            if run < len.next_power_of_two() {
                writeln!(self.out, "and.b32 %t, %slot, {}; setp.lt.u32 %p, %t, {len};", len.next_power_of_two() - 1)?;
                writeln!(self.out, "mad.wide.s32 %place, %t, -{}, {base};", row - element)?;
                self.access(loads, "@%p ", [first + run, parts], &format!("%place+{}", first * element + run * row))?;
            }
        }
        if loads { transpose(self) } else { Ok(()) }
    }

    /// Transposes the runs of `len` elements from the `first` on, which have so many `parts`, among as many lanes.
    fn transpose(&mut self, first: usize, len: usize, parts: usize) -> Result {
        let (bits, width) = (8 * self.bytes, len.next_power_of_two());
        for bit in (0..width.ilog2()).map(|stage| 1 << stage) {
            let shuffle = |register| format!("shfl.sync.bfly.b32 {register}, {register}, {bit}, 31, -1;");
            let (halves, both) = ("{%halves0, %halves1}", shuffle("%halves0") + &shuffle("%halves1"));
            let swap = if bits == 32 {
                shuffle("%g0")
            } else {
                format!("mov.b64 {halves}, %g0; {both} mov.b64 %g0, {halves};")
            };
            writeln!(self.out, "and.b32 %t, %slot, {bit}; setp.ne.u32 %p, %t, 0;")?;
            for lower in (0..width * parts).filter(|number| (number / parts) & bit == 0) {
                let [low, high] = [lower, lower + bit * parts].map(|number| format!("%x{}", first * parts + number));
                writeln!(self.out, "selp.b{bits} %g0, {low}, {high}, %p; {swap}")?;
                writeln!(self.out, "selp.b{bits} {low}, %g0, {low}, %p; selp.b{bits} {high}, {high}, %g0, %p;")?;
            }
        }
        Ok(())
    }

    /// One load or store, of the thread's element `index`, which has so many `parts`.
    fn access(&mut self, loads: bool, guard: &str, [index, parts]: [usize; 2], place: &str) -> Result {
        let bits = 8 * self.bytes;
        let (vector, registers) = match parts {
            1 => ("", format!("%x{index}")),
            _ => (".v2", format!("{{%x{}, %x{}}}", 2 * index, 2 * index + 1)),
        };
        match loads {
            true => writeln!(self.out, "{guard}ld.global.nc{vector}.b{bits} {registers}, [{place}];"),
            false => writeln!(self.out, "{guard}st.global{vector}.b{bits} [{place}], {registers};"),
        }
    }

    /// The guard of an access to a thread's point in `register`, and its offset from the thread's first.
    fn point(&mut self, side: &Side, register: usize) -> std::result::Result<(&'static str, usize), std::fmt::Error> {
        let first = register * side.striped.threads;
        let is_partial = first + side.striped.threads > side.striped.points;
        if is_partial {
            writeln!(self.out, "setp.lt.u32 %p, %rank, {};", side.striped.points - first)?;
        }
        Ok((if is_partial { "@%p " } else { "" }, first * side.register_parts * self.bytes))
    }

    /// Writes these of a direction's statements, with our registers for their operands.
    fn paste(&mut self, direction: usize, statements: std::ops::Range<usize>) -> Result {
        for statement in &self.statements[direction][statements] {
            let operands = Vec::from_iter(statement.outputs.iter().chain(&statement.inputs));
            let text = statement.text.replace("%%", "\0");
            let mut pieces = text.split('%').map(|piece| piece.replace('\0', "%"));
            self.out.extend(pieces.next());
            for piece in pieces {
                let rest = piece.trim_start_matches(|digit: char| digit.is_ascii_digit());
                let operand: usize = piece[..piece.len() - rest.len()].parse().expect("an operand's number");
                match *operands[operand] {
                    Binding::Number(number) => write!(self.out, "%x{number}{rest}"),
                    Binding::Variable { number, is_wide } => {
                        write!(self.out, "%{}{}{rest}", if is_wide { 'l' } else { 'w' }, 2 * number + direction)
                    }
                    Binding::Given(Given::Rank) => write!(self.out, "%rank{rest}"),
                    Binding::Given(Given::Scratch) => write!(self.out, "%scratch{rest}"),
                    Binding::Given(Given::Tables) => write!(self.out, "%tables{direction}{rest}"),
                    Binding::Given(other) => unreachable!("a transform has no {other:?}"),
                }?;
            }
        }
        Ok(())
    }
}

/// The cubin of `ptx`. The driver compiles one module at a time, and `ptxas` on every core.
pub fn assembled(ptx: &str) -> anyhow::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("in.ptx"), ptx)?;
    let mut ptxas = std::process::Command::new("ptxas");
    let output = ptxas.args(["-arch=sm_90", "in.ptx", "-o", "out.cubin"]).current_dir(&folder).output()?;
    anyhow::ensure!(output.status.success(), "ptxas: {}", String::from_utf8_lossy(&output.stderr));
    Ok(std::fs::read(folder.path().join("out.cubin"))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Format;
    use crate::{candidates, search};

    #[test]
    fn a_searchs_kernels_assemble() {
        for (format, size) in [(Format::F32, 131), (Format::F32, 19), (Format::F32Real, 45), (Format::F32Real, 16384)] {
            let (plans, request) = (search::plans(format, size), candidates::request(format, size, 90));
            let plan = if size == 19 { plans[0] } else { plans[plans.len() - 1] };
            let workloads = Workloads::new::<f32>(candidates::kind(format), size, plan, request.max_shared_bytes);
            assert!(assembled(&workloads.ptx).unwrap().starts_with(b"\x7fELF"));
            assert!(workloads.tables.iter().all(|table| table.is_empty() == (size == 19)));
            assert_eq!(workloads.ptx.contains("shfl.sync.bfly.b32 %g0"), size == 19);
        }
    }
}
