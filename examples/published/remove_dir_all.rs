//! Remove a tree with Rust's standard library, which had a race before 1.58.1 (CVE-2022-21658).

fn main() -> std::io::Result<()> {
    std::fs::remove_dir_all(std::env::args_os().nth(1).expect("name a directory"))
}
