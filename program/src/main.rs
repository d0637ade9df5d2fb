//! The `kendex-copilot` program as a lone binary.

fn main() -> std::process::ExitCode {
    kendex_copilot_cli::main(std::env::args_os().skip(1)).into()
}
