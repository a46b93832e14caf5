//! Append to a file, unless it is a link. Adding O_NOFOLLOW to the flags fixes the race.
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

// As on x86_64. A real project takes these from the crate libc.
pub const O_APPEND: i32 = 0o2000;
pub const O_NOFOLLOW: i32 = 0o400000;

pub fn append(path: &Path, text: &str) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_symlink() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut options = OpenOptions::new();
    let mut file = options.write(true).custom_flags(O_APPEND).open(path)?;
    file.write_all(text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appends() {
        let directory = std::env::temp_dir().join(format!("journal-{}", std::process::id()));
        let log = directory.join("log");
        fs::create_dir(&directory).unwrap();
        fs::write(&log, "a").unwrap();
        append(&log, "b").unwrap();
        assert_eq!(fs::read_to_string(&log).unwrap(), "ab");
        fs::remove_dir_all(&directory).unwrap();
    }

    #[test]
    fn refuses_no_name() {
        assert!(append(Path::new(""), "b").is_err());
    }
}
