//! Adds to the PTX what neither Rust compiler can say: launch bounds, the shared-memory array, and the target that
//! `bf16` or a cluster needs.

const ENTRY: &str = ".visible .entry ";
const TARGET: &str = ".target sm_";
/// Starts the comment in which a kernel states its launch shape.
const MANIFEST: &str = "// fftdx ";
const SHARED_ARRAY: &str = ".extern .shared .align 16 .b8 fftdx_shared[];\n\n";

/// `None` if no kernel has a manifest.
pub fn finish(ptx: &str) -> Option<String> {
    let mut pieces = ptx.split(ENTRY);
    let preamble = pieces.next()?;
    let header_end = preamble.find(".address_size 64\n")? + ".address_size 64\n".len();
    let mut finished = [&preamble[..header_end], SHARED_ARRAY, &preamble[header_end..]].concat();
    let mut found = false;
    for entry in pieces {
        finished += ENTRY;
        match with_bounds(entry) {
            Some(bounded) => (finished, found) = (finished + &bounded, true),
            None => finished += entry,
        }
    }
    for (feature, sm) in [(".bf16", 80), (".reqnctapercluster", 90)] {
        if finished.contains(feature) {
            finished = with_target_from(finished, sm)?;
        }
    }
    if finished.contains("barrier.cluster") {
        finished = finished.replacen(".version 7.8", ".version 8.0", 1);
    }
    found.then_some(finished)
}

fn with_target_from(ptx: String, least: u32) -> Option<String> {
    let (head, rest) = ptx.split_once(TARGET)?;
    let (number, tail) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
    Some(format!("{head}{TARGET}{}{tail}", number.parse::<u32>().ok()?.max(least)))
}

/// Puts the directives after the parameter list, and the manifest with them, where readers of the PTX can find it.
fn with_bounds(entry: &str) -> Option<String> {
    let manifest = entry[entry.find(MANIFEST)?..].lines().next()?;
    let field = |name: &str| manifest.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let (x, y, z, blocks) = (field("block_x")?, field("block_y")?, field("block_z")?, field("min_blocks_per_sm")?);
    let mut directives = format!("\n{manifest}\n.reqntid {x}, {y}, {z}\n.minnctapersm {blocks}");
    if let Some(cluster) = field("cluster_blocks").filter(|blocks| *blocks != "1") {
        directives += &format!("\n.explicitcluster\n.reqnctapercluster {cluster}, 1, 1");
    }
    let (head, body) = entry.split_at(entry.find(')')? + 1);
    Some([head, &directives, &body.replace(manifest, "")].concat())
}

#[cfg(test)]
mod tests {
    use super::finish;

    const HEADER: &str = ".version 7.8\n.target sm_75\n.address_size 64\n";
    const FOREIGN: &str = ".visible .entry other()\n{\nret;\n}\n";

    #[test]
    fn bounds_only_the_kernels_that_have_a_manifest() {
        let manifest = "// fftdx block_x=16 block_y=8 block_z=2 min_blocks_per_sm=3 signature=1";
        let finished =
            finish(&format!("{HEADER}{FOREIGN}.visible .entry ours(\n.param .u64 a\n)\n{{\n{manifest}\n}}\n"));
        let expected = format!(
            "{HEADER}.extern .shared .align 16 .b8 fftdx_shared[];\n\n{FOREIGN}\
             .visible .entry ours(\n.param .u64 a\n)\n{manifest}\n.reqntid 16, 8, 2\n.minnctapersm 3\n{{\n\n}}\n"
        );
        assert_eq!(finished, Some(expected));
    }

    #[test]
    fn raises_the_target_for_bf16() {
        let entry = ".visible .entry ours()\n{\n\
            // fftdx block_x=1 block_y=1 block_z=1 min_blocks_per_sm=1\nneg.bf16x2 a, b;\n}\n";
        assert!(finish(&format!("{HEADER}{entry}")).unwrap().contains(".target sm_80\n"));
    }

    #[test]
    fn gives_a_cluster_its_size_and_its_target() {
        let entry = ".visible .entry ours()\n{\n\
            // fftdx block_x=1 block_y=1 block_z=1 cluster_blocks=8 min_blocks_per_sm=1\n}\n";
        for (target, raised) in [("sm_75", "sm_90"), ("sm_86", "sm_90"), ("sm_120", "sm_120")] {
            let finished = finish(&format!("{}{entry}", HEADER.replace("sm_75", target))).unwrap();
            assert!(
                finished.contains(&format!(".target {raised}\n")) && finished.contains(".reqnctapercluster 8, 1, 1")
            );
        }
    }

    #[test]
    fn finds_no_kernel_where_there_is_no_manifest() {
        assert_eq!(finish(&format!("{HEADER}{FOREIGN}")), None);
    }
}
