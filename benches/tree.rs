//! The generated checkout that the benchmarks resolve.

use std::fs;
use std::path::{Path, PathBuf};

/// Writes `count` each of agents, skills and instructions.
pub(crate) fn generate(root: &Path, count: usize) -> std::io::Result<PathBuf> {
    let body = "Keep each change small, and say why it is needed.\n".repeat(200);
    let description = "Helps with one part of the work, and knows when to stop. ".repeat(3);
    fs::create_dir_all(root.join(".git/objects"))?;
    fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n")?;
    for index in 0..count {
        for (path, keys) in [
            (
                format!("agents/a{index}.agent.md"),
                "tools: ['read', 'edit', 'search', 'github/*']\nmodel: gpt-5".to_owned(),
            ),
            (format!("skills/s{index}/SKILL.md"), format!("name: s{index}")),
            (format!("instructions/i{index}.instructions.md"), "applyTo: '**/*.ts, **/*.tsx'".to_owned()),
        ] {
            let path = root.join(".github").join(path);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, format!("---\ndescription: '{description}'\n{keys}\n---\n{body}"))?;
        }
    }
    Ok(root.to_owned())
}
