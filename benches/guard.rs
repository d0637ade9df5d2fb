//! The `guard` example as a whole process, beside the start of an empty Node program.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 101;

fn build_example() -> Result<String> {
    let arguments = ["build", "--release", "--package", "examples", "--example", "guard", "--message-format=json"];
    let built = Command::new(env!("CARGO")).args(arguments).stderr(Stdio::inherit()).output()?;
    let mut messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    Ok(messages.find_map(|message| Some(message.ok()?["executable"].as_str()?.into())).ok_or("the build failed")?)
}

/// How long the process took, and whether it denied.
fn run(program: &str, arguments: &[&str], input: &str) -> Result<(Duration, bool)> {
    let start = Instant::now();
    let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    assert!(output.status.success(), "{program} failed");
    Ok((start.elapsed(), !output.stdout.is_empty()))
}

fn main() -> Result<()> {
    let guard = build_example()?;
    let calls = [
        ("a denied command", "bash", json!({"command": "rm -rf build"}), true),
        ("a denied write", "create", json!({"path": ".github/hooks/off.json", "file_text": "{}"}), true),
        ("a passed write", "create", json!({"path": "src/new.rs", "file_text": ""}), false),
    ];
    for (name, tool, arguments, denied) in calls {
        let payload =
            json!({"sessionId": "s", "cwd": env!("CARGO_MANIFEST_DIR"), "toolName": tool, "toolArgs": arguments});
        let (mut ours, mut node) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let (time, answered) = run(&guard, &["pre"], &payload.to_string())?;
            assert_eq!(answered, denied, "{name}");
            ours.push(time);
            node.push(run("node", &["-e", ""], "")?.0);
        }
        let [ours, node] = [ours, node].map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        println!(
            "{name}: guard {ours:.2?}, node -e '' {node:.1?}, {:.1}x (medians of {ROUNDS})",
            node.div_duration_f64(ours)
        );
    }
    Ok(())
}
