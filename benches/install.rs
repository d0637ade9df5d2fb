//! Reads a manifest of many agents, plans it and applies it. The cost for each agent should not grow with their number.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use kendex_copilot::Options;
use kendex_copilot::install::{DeclarationFormat, InstallRequest, apply_install, plan_install, read_declarations};

const ROUNDS: usize = 7;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    println!("agents  first install  of which CPU  CPU for each agent  nothing to do");
    for agents in [100, 300, 1000] {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| round(agents)).collect::<Outcome<_>>()?;
        let [first, cpu, again] = [0, 1, 2].map(|figure| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[figure]).collect();
            times.sort();
            times[ROUNDS / 2].as_secs_f64() * 1e3
        });
        println!("{agents:6} {first:11.1} ms {cpu:10.1} ms {:16.3} ms {again:11.1} ms", cpu / agents as f64);
    }
    Ok(())
}

/// The time of a first install, its CPU time, and the time of a second one.
fn round(agents: usize) -> Outcome<[Duration; 3]> {
    let (home, project) = (tempfile::tempdir()?, tempfile::tempdir()?);
    write_catalog(project.path(), agents)?;
    let mut options = Options::default();
    options.home = Some(home.path().into());
    let install = || -> Outcome<_> {
        let declarations = read_declarations(project.path().join("kendex.toml"), DeclarationFormat::Kendex)?;
        let plan = plan_install(&InstallRequest::new(project.path(), "bench", declarations), &options)?;
        assert_eq!(plan.items.iter().filter(|item| item.live).count(), agents);
        Ok(apply_install(&plan)?.changed.len())
    };
    let (start, cpu_start) = (Instant::now(), cpu_time());
    // Each agent has a file and a record in the lock, beside the lock file itself.
    assert_eq!(install()?, 2 * agents + 1);
    let (first, cpu) = (start.elapsed(), cpu_time() - cpu_start);
    assert_eq!(install()?, 0);
    Ok([first, cpu, start.elapsed() - first])
}

fn write_catalog(project: &Path, agents: usize) -> Outcome<()> {
    fs::create_dir_all(project.join("catalog/agents"))?;
    let body = "Read the change, then say what could go wrong and how you would test it.\n".repeat(50);
    let mut manifest = String::from("schema = 5\n[sources.local]\npath = \"catalog\"\n");
    for number in 0..agents {
        let keys = format!("description: Reviews part {number}\nmodel: sonnet\ntools: Read, Grep, Glob\n");
        fs::write(project.join(format!("catalog/agents/agent-{number}.md")), format!("---\n{keys}---\n{body}"))?;
        writeln!(manifest, "[agents.agent-{number}]\nsource = \"local\"")?;
    }
    Ok(fs::write(project.join("kendex.toml"), manifest)?)
}

/// User and system time of this process. Elsewhere than on Unix it shows as zero.
fn cpu_time() -> Duration {
    #[cfg(unix)]
    {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        #[expect(unsafe_code, reason = "std has no CPU clock, and the call only fills in `time`")]
        unsafe {
            libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
    #[cfg(not(unix))]
    Duration::ZERO
}
