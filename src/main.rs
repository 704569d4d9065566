//! The `unriddle` program.

fn main() -> std::process::ExitCode {
    unriddle::cli::main()
}
