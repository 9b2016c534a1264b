//! The memory that the process holds.

/// Gives freed memory back to the system. The GNU allocator otherwise keeps what a long page or a
/// screenshot once needed, and the other systems' allocators do this by themselves.
pub fn release_unused() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: It takes no pointer, and may be called from any thread at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}
