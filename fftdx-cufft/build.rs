//! Gives the library cuFFT's soname, and every symbol that name as its version. Only GNU ld can do the second.

fn main() {
    for argument in ["-fuse-ld=bfd", "-Wl,-soname,libcufft.so.12", "-Wl,--default-symver"] {
        println!("cargo::rustc-cdylib-link-arg={argument}");
    }
}
