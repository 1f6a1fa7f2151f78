//! A crate outside the checkout: installing, editing, and getting things wrong.

use crate::project::{CHECKOUT, Project, fails, succeeds, target};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const PUBLISHED: [&str; 6] = ["fftdx", "fftdx-build", "fftdx-host", "fftdx-kernels", "fftdx-macros", "fftdx-passes"];

fn runs_and_passes_its_test(project: &Project) {
    let (run, device) = if cfg!(feature = "cuda") { ("run --features cuda", "GPU") } else { ("run", "CPU emulator") };
    assert!(succeeds(&mut project.cargo(run), "relative error: ").contains(&format!("running on the {device}")));
    succeeds(&mut project.cargo("test"), "1 passed");
}

#[test]
fn installs_from_a_git_url() {
    // A repository of the working tree, so that changes are tested before they are committed.
    let repository = TempDir::new().unwrap();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=fftdx", "-c", "user.email=fftdx@example.com", "--git-dir"]).arg(repository.path());
        succeeds(git.args(["--work-tree", CHECKOUT]).args(arguments.split(' ')), "")
    };
    succeeds(Command::new("git").args(["init", "--bare"]).arg(repository.path()), "");
    git("add --all");
    git("commit --message snapshot");
    runs_and_passes_its_test(&Project::new(|_| format!("git = \"file://{}\"", repository.path().display())));
}

#[test]
fn installs_from_packages() {
    let (unpacked, version) = (TempDir::new().unwrap(), env!("CARGO_PKG_VERSION"));
    let project = Project::new(|_| format!("version = \"{version}\""));
    let mut package = project.cargo("package --no-verify --allow-dirty");
    succeeds(package.current_dir(CHECKOUT).args(PUBLISHED.map(|name| format!("--package={name}"))), "Packaged");

    let mut patches = "[patch.crates-io]\n".to_owned();
    for name in PUBLISHED {
        let archive = target().join(format!("package/{name}-{version}.crate"));
        succeeds(Command::new("tar").arg("-xmf").arg(archive).arg("-C").arg(unpacked.path()), "");
        patches += &format!("{name} = {{ path = {:?} }}\n", unpacked.path().join(format!("{name}-{version}")));
    }
    project.edit("Cargo.toml", "[workspace]", &(patches + "[workspace]"));
    runs_and_passes_its_test(&project);
}

#[test]
fn an_edit_to_a_kernel_or_its_modules_is_rebuilt_and_nothing_else_is() {
    let project = Project::on_the_checkout();
    project.write("src/main.rs", r#"fn main() { print!("{}", fftdx_host::include_ptx!("kernels").as_str()) }"#);
    succeeds(&mut project.cargo("run"), ".reqntid");
    assert!(!succeeds(&mut project.cargo("build"), "Finished").contains("Compiling"));

    project.write("src/shape.rs", "pub type Shape = fftdx::Block<32, 3>;");
    project.edit("src/kernels.rs", "f32, Block>", "f32, shape::Shape>");
    project.edit("src/kernels.rs", "pub const N", "mod shape;\npub const N");
    succeeds(&mut project.cargo("run"), ".reqntid 32, 3, 1");
    project.edit("src/shape.rs", "32, 3", "16, 5");
    succeeds(&mut project.cargo("run"), ".reqntid 64, 5, 1");
}

#[test]
fn an_error_in_a_kernel_shows_the_users_line() {
    let project = Project::on_the_checkout();
    project.edit("src/kernels.rs", "gains.read(bin)", "gains.read(bins)");
    let printed = fails(&mut project.cargo("build"), "cannot find value `bins` in this scope");
    assert!(printed.contains("src/kernels.rs:12:") && printed.contains("gains.read(bins)"), "{printed}");
    assert!(printed.lines().count() < 60, "{printed}");
}

#[test]
fn a_wrong_launch_argument_does_not_compile() {
    let project = Project::on_the_checkout();
    project.edit("src/kernels.rs", "output: &mut Rows", "output: &mut Rows, _scale: f32");
    fails(&mut project.cargo("build"), "the kernel's parameters are `(");
    project.edit("src/main.rs", "&mut output)", "&mut output, 2f64)");
    fails(&mut project.cargo("build"), "the kernel's parameter is `f32`, but the launch passes `f64`");
    project.edit("src/main.rs", "&mut output, 2f64", "&output, 2.0");
    fails(&mut project.cargo("build"), "but the launch passes `&Buffer<");
    project.edit("src/main.rs", "&output, 2.0", "&mut output, 2.0");
    succeeds(&mut project.cargo("run"), "relative error");
}

#[test]
fn a_misused_plan_does_not_compile() {
    const PROGRAM: &str = "
        use fftdx::{Complex, Forward};
        use fftdx_host::plan::{Problem, R2c};
        fn main() -> Result<(), fftdx_host::Error> {
            let device = fftdx_host::Device::emulator();
            let (input, mut output) = (device.upload(&[1.5_f32; 8])?, device.allocate::<Complex<f32>>(5)?);
            Problem::<R2c<f32>>::new([8]).plan(&device)?.execute::<Forward>((&input, &mut output))?;
            Ok(print!(\"sum {}\", output.download()?[0].re))
        }";
    let project = Project::on_the_checkout();
    project.write("src/main.rs", PROGRAM);
    succeeds(&mut project.cargo("run"), "sum 12");
    for (right, wrong, message) in [
        ("::<Forward>", "::<fftdx::Inverse>", "`R2c` is `Forward`, and `C2r` is `Inverse`"),
        ("R2c<f32>", "R2c<fftdx::f16>", "is not a kind of plan: use `C2c`, `R2c` or `C2r` of `f32` or `f64`"),
        ("1.5_f32", "1.5_f64", "this plan needs a buffer of `f32`"),
        ("&mut output)", "&output)", "pass `(&input, &mut output)`"),
        ("new([8])", "new([1, 1, 1, 8])", "a plan has 1 to 3 axes"),
    ] {
        project.write("src/main.rs", &PROGRAM.replace(right, wrong));
        fails(&mut project.cargo("build"), message);
    }
}

#[test]
fn a_missing_part_of_the_toolchain_comes_with_its_command() {
    let (project, bare) = (Project::on_the_checkout(), TempDir::new().unwrap());
    fails(project.cargo("build").env("FFTDX_TOOLCHAIN", bare.path()), "which has no bin/cargo");

    let whole = Path::new(env!("FFTDX_TOOLCHAIN"));
    symlink(whole.join("bin"), bare.path().join("bin")).unwrap();
    let command = "rustup component add rust-src llvm-tools llvm-bitcode-linker\n";
    fails(project.cargo("build").env("FFTDX_TOOLCHAIN", bare.path()), command);

    fs::create_dir_all(bare.path().join("lib/rustlib")).unwrap();
    symlink(whole.join("lib/rustlib/src"), bare.path().join("lib/rustlib/src")).unwrap();
    let command = "rustup component add llvm-tools llvm-bitcode-linker\n";
    fails(project.cargo("build").env("FFTDX_TOOLCHAIN", bare.path()), command);
}

#[test]
fn the_guide_shows_the_template_that_these_tests_build() {
    let guide = fs::read_to_string("docs/guide.md").unwrap();
    let shown: Vec<_> = guide.split("```rust,ignore\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let files = ["build.rs", "src/kernels.rs", "src/main.rs"];
    assert_eq!(shown, files.map(|file| fs::read_to_string(Path::new("template").join(file)).unwrap()));
}
