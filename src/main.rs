//! The `errand` program. All that it does is in the library.

fn main() -> std::process::ExitCode {
    errand::cli::main()
}
