//! `cargo run --features debugger --bin rollback-debugger -- peer-0.ticks`

fn main() -> std::process::ExitCode {
    tickscope::Debugger::new().game::<rollback_example::Tug>().run()
}
