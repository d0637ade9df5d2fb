//! `resolve` through Python and Node beside Rust, taking turns so that all three meet the same load.
//!
//! `make bench` builds the bindings and runs it. Its argument is a folder; without one it generates a tree.

#[path = "../tree.rs"]
mod tree;

use std::env;
use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use kendex_copilot::{Options, resolve};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 201;

fn start(program: &str, script: &str, dir: &Path) -> Result<Child> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/bindings").join(script);
    Ok(Command::new(program).arg(script).arg(dir).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)
}

/// The seconds that one call took the worker, which must find as many skills as Rust did.
fn ask(worker: &mut Child, skills: usize) -> Result<f64> {
    writeln!(worker.stdin.as_mut().ok_or("no pipe")?)?;
    let mut line = String::new();
    BufReader::new(worker.stdout.as_mut().ok_or("no pipe")?).read_line(&mut line)?;
    let (seconds, found) = line.trim().split_once(' ').ok_or("a worker failed")?;
    assert_eq!(found.parse::<usize>()?, skills);
    Ok(seconds.parse()?)
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let dir = match env::args().skip(1).find(|argument| argument != "--bench") {
        Some(dir) => PathBuf::from(dir),
        None => tree::generate(scratch.path(), 250)?,
    };
    let mut options = Options::default();
    options.trust_folder = true;
    let (mut python, mut node) = (start("python3", "worker.py", &dir)?, start("node", "worker.js", &dir)?);

    let mut times = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let skills = resolve(&dir, &options)?.skills.len();
        times[0].push(start.elapsed().as_secs_f64());
        times[1].push(ask(&mut python, skills)?);
        times[2].push(ask(&mut node, skills)?);
    }
    python.wait()?;
    node.wait()?;

    let medians = times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("resolve on {}, medians of {ROUNDS}", dir.display());
    for (language, median) in ["Rust", "Python", "Node"].into_iter().zip(medians) {
        println!("{language:<7}{:6.1} ms  {:.2}x", median * 1000.0, median / medians[0]);
    }
    Ok(())
}
