//! Reads a folder of Copilot's files, plans it and applies it, beside `cp -r`: `cargo bench --bench install [-- DIR]`.
//! `DIR` holds a `.github`. Without a folder it generates one.

mod tree;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use kendex_copilot::Options;
use kendex_copilot::install::{DeclarationFormat, InstallRequest, apply_install, plan_install, read_declarations};

/// Makes this program one install.
const INSTALL: &str = "--install";
const ROUNDS: usize = 11;
/// Of each of agents, skills and instructions.
const FILES: usize = 180;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    if let [_, flag, source, machine] = &Vec::from_iter(std::env::args_os())[..]
        && flag == INSTALL
    {
        print!("{}", install(source.as_ref(), machine.as_ref())?);
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let source = match std::env::args_os().skip(1).find(|argument| argument != "--bench") {
        Some(folder) => PathBuf::from(folder).join(".github"),
        None => tree::generate(&scratch.path().join("generated"), FILES)?.join(".github"),
    };
    let tenfold = scratch.path().join("tenfold");
    (0..10).try_for_each(|number| copy_renamed(&source, &tenfold, &format!("n{number}-")))?;

    let mut times = [const { Vec::new() }; 3];
    let mut items = [0; 2];
    for round in 0..ROUNDS {
        // Nothing is removed before the end: ext4 is slow to find a free inode among those that were just freed.
        let target = |name: &str| scratch.path().join(format!("{name}-{round}"));
        times[0].push(cpu_time_of(|| copy(&source, &target("copy")))?);
        times[1].push(cpu_time_of(|| install_in_child(&source, &target("once")).map(|count| items[0] = count))?);
        times[2].push(cpu_time_of(|| install_in_child(&tenfold, &target("tenfold")).map(|count| items[1] = count))?);
    }
    let [copied, once, ten_times] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    println!("CPU time of cp -r {}: {copied:.1?}", source.display());
    println!("  of an install of its {} items: {once:.1?} ({:.1}x)", items[0], once.div_duration_f64(copied));
    println!("  of one of {} items: {ten_times:.1?} ({:.1}x that)", items[1], ten_times.div_duration_f64(once));
    Ok(())
}

fn copy(source: &Path, target: &Path) -> Outcome<()> {
    let status = Command::new("cp").arg("-r").args([source, target]).status()?;
    if status.success() { Ok(()) } else { Err("cp failed".into()) }
}

/// Each install is a process, as `cp` is. In one process a small install would reuse the memory of a large one.
fn install_in_child(source: &Path, machine: &Path) -> Outcome<usize> {
    let done = Command::new(std::env::current_exe()?).arg(INSTALL).args([source, machine]).output()?;
    Ok(String::from_utf8(done.stdout)?.parse().map_err(|_| String::from_utf8_lossy(&done.stderr).into_owned())?)
}

/// Installs into a new project, and gives the number of items.
fn install(source: &Path, machine: &Path) -> Outcome<usize> {
    let mut options = Options::default();
    (options.home, options.trust_folder) = (Some(machine.join("home")), true);
    let project = tree::generate(&machine.join("project"), 0)?;
    let mut request = InstallRequest::new(project, "bench", read_declarations(source, DeclarationFormat::Copilot)?);
    // A real collection has a few files that Copilot would drop.
    request.partial = true;
    let plan = plan_install(&request, &options)?;
    assert!(apply_install(&plan)?.changed.len() > plan.items.len());
    Ok(plan.items.len())
}

/// Copies the items under other names.
fn copy_renamed(source: &Path, target: &Path, prefix: &str) -> Outcome<()> {
    for kind in ["agents", "skills", "instructions", "hooks"].into_iter().filter(|kind| source.join(kind).is_dir()) {
        fs::create_dir_all(target.join(kind))?;
        for entry in fs::read_dir(source.join(kind))? {
            let entry = entry?;
            let item = target.join(kind).join(format!("{prefix}{}", entry.file_name().display()));
            copy(&entry.path(), &item)?;
            let main_file = if kind == "skills" { item.join("SKILL.md") } else { item };
            if let Ok(text) = fs::read_to_string(&main_file) {
                fs::write(main_file, with_name_prefixed(&text, prefix))?;
            }
        }
    }
    Ok(())
}

fn with_name_prefixed(text: &str, prefix: &str) -> String {
    let Some((before, name)) = text.split_once("\nname: ") else { return text.into() };
    let (quote, name) = name.split_at(usize::from(name.starts_with(['"', '\''])));
    format!("{before}\nname: {quote}{prefix}{name}")
}

fn cpu_time_of(work: impl FnOnce() -> Outcome<()>) -> Outcome<Duration> {
    let start = cpu_time();
    work()?;
    Ok(cpu_time() - start)
}

/// User and system time of this process and its children.
#[cfg(unix)]
fn cpu_time() -> Duration {
    #[expect(unsafe_code, reason = "std has no CPU clock, and the call only fills in `usage`")]
    let usage_of = |who| unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        [usage.ru_utime, usage.ru_stime]
    };
    let times = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(usage_of);
    times.map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).sum()
}

#[cfg(not(unix))]
fn cpu_time() -> Duration {
    Duration::ZERO
}
