//! Times `resolve`: `cargo bench --bench resolve [-- DIR]`. Without a folder it generates one.

mod tree;

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use kendex_copilot::{Options, Workspace, resolve};

const ROUNDS: usize = 101;
/// Of each of agents, skills and instructions.
const FILES: usize = 180;

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let mut options = Options::default();
    options.home = Some(scratch.path().join("home"));
    options.trust_folder = true;
    let made = |name: &str, files| tree::generate(&scratch.path().join(name), files);
    let (small, large, cluttered) = (made("small", FILES)?, made("large", FILES * 10)?, made("cluttered", FILES)?);
    for package in 0..2_000 {
        let folder = cluttered.join(format!("{}/{package}", ["node_modules", "target"][package % 2]));
        fs::create_dir_all(&folder)?;
        (0..100).try_for_each(|file| fs::write(folder.join(format!("{file}.js")), ""))?;
    }

    let full = |dir: &Path| drop(black_box(resolve(dir, &options).expect("a folder")));
    let [base, tenfold, with_clutter] = medians([&mut || full(&small), &mut || full(&large), &mut || full(&cluttered)]);
    println!("resolve, {} generated files: {base:.2?}", FILES * 3);
    println!("  ten times the files: {tenfold:.2?} ({:.1}x)", tenfold.div_duration_f64(base));
    println!("  beside 200,000 unrelated files: {with_clutter:.2?} ({:.2}x)", with_clutter.div_duration_f64(base));

    let dir = std::env::args_os().skip(1).find(|argument| argument != "--bench").map_or(small, PathBuf::from);
    let mut workspace = Workspace::new(&dir, &options)?;
    let state = workspace.state()?;
    let buffer = &state.agents.first().ok_or("the folder has no agent to edit")?.path;
    let text = fs::read_to_string(buffer)?;
    let mut edit = || {
        workspace.set_text(buffer, &text);
        drop(black_box(workspace.state().expect("a folder")));
    };
    let ([whole], [edited]) = (medians([&mut || full(&dir)]), medians([&mut edit]));
    println!("resolve, {}: {whole:.2?}", dir.display());
    println!("  after one buffer changes: {edited:.2?} ({:.3}x)", edited.div_duration_f64(whole));

    Ok(())
}

/// The tasks take turns, so that noise falls on all alike.
fn medians<const N: usize>(mut tasks: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        for (task, times) in tasks.iter_mut().zip(&mut times) {
            let start = Instant::now();
            task();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1)
}
