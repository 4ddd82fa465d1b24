//! The memory of the whole process.

/// `None` where the system does not tell.
#[cfg(all(feature = "cli", not(browser)))]
pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}

/// Such a build has no budget, or clones no game.
#[cfg(any(not(feature = "cli"), browser))]
pub fn resident_bytes() -> Option<usize> {
    None
}

/// Only on Linux.
#[cfg(feature = "cli")]
pub fn peak_resident_bytes() -> Option<usize> {
    let status = cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/self/status"))?.ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<usize>().ok()? << 10)
}

/// glibc keeps a freed block for the thread that allocated it, so caches that several threads fill
/// would stay resident once for each.
pub fn give_back_what_is_free() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[expect(unsafe_code, reason = "`malloc_trim` takes no pointer, and may be called at any time")]
        unsafe extern "C" {
            safe fn malloc_trim(bytes_to_keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
