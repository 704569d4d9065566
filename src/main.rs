//! The `unriddle` program.

fn main() -> std::process::ExitCode {
    unriddle::cli::run(&std::env::args_os().collect::<Vec<_>>())
}
