//! What this process tells gdb or lldb, so that one of them can attach to it and watch a step.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::game::GameInfo;
use crate::protocol::NativeProcess;

/// Only a debugger writes it.
static READY_FLAG: AtomicU8 = AtomicU8::new(0);

pub fn open_to_debuggers(game: &GameInfo) -> NativeProcess {
    // Many systems let only a parent attach. Where this fails, the debugger says why it cannot.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_ptracer(rustix::process::PTracer::Any);
    NativeProcess {
        id: std::process::id(),
        step: game.step_address.unwrap_or_default() as u64,
        end_of_step: end_of_step as *const () as u64,
        ready_flag: READY_FLAG.as_ptr().expose_provenance() as u64,
        is_ready: READY_FLAG.load(Ordering::SeqCst) != 0,
        is_debug_build: cfg!(debug_assertions),
    }
}

/// For a breakpoint.
#[inline(never)]
pub fn end_of_step() {
    // A body of its own, so that the linker merges it with no other function.
    std::hint::black_box(&READY_FLAG);
}
