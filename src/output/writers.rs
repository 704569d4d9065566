//! Whether another program holds a file open for writing, as a logger does.

use std::path::Path;

/// Linux grants a lease for reading only on a file that nobody has open for writing.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no leases")]
pub fn is_being_written(path: &Path) -> bool {
    use std::os::fd::AsRawFd;
    /// The libc crate lacks it.
    const F_SETSIG: i32 = 10;
    let Ok(file) = std::fs::File::open(path) else { return false };
    // SAFETY: the descriptor is open, and these commands take an integer.
    let is_refused = unsafe {
        // Breaking a lease sends SIGIO, which would end the program. SIGURG is ignored.
        libc::fcntl(file.as_raw_fd(), F_SETSIG, libc::SIGURG);
        libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) == -1
    };
    is_refused
        && std::io::Error::last_os_error().raw_os_error() == Some(libc::EAGAIN)
        && is_local(&file)
}

/// NFS and SMB refuse a lease whenever their server has granted none, whoever has the file open.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library cannot name a file system")]
fn is_local(file: &std::fs::File) -> bool {
    const REMOTE: [u32; 3] = [0x6969, 0xFF53_4D42, 0xFE53_4D42];
    // SAFETY: all zeros are a valid `statfs`, and the call only fills it in.
    unsafe {
        let mut system: libc::statfs = std::mem::zeroed();
        libc::fstatfs(std::os::fd::AsRawFd::as_raw_fd(file), &mut system);
        !REMOTE.contains(&(system.f_type as u32))
    }
}

/// Windows itself refuses to replace such a file, and other systems cannot tell.
#[cfg(not(target_os = "linux"))]
pub fn is_being_written(_: &Path) -> bool {
    false
}
