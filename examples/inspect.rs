//! Prints what Copilot loads in a folder, and why not the rest. This is `kendex-copilot inspect`, run from another program.

fn main() -> std::process::ExitCode {
    kendex_copilot_cli::main(["inspect".into()].into_iter().chain(std::env::args_os().skip(1))).into()
}
