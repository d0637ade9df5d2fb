use crate::lint::prelude::*;
use crate::syntax::frontmatter::Frontmatter;

pub(super) const RULE: Rule = Rule {
    name: "second-frontmatter",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Only the first block between `---` lines is frontmatter. The keys of a second one reach the model as \
        text, and set nothing.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\n---\n---\ntools: [read]\n---\nHelp.")],
    check: Check::Header(check),
};

fn check(&Header { block, keys, owner }: &Header<'_>, file: File<'_>) -> Option<Fault> {
    let effective: &[&str] = match owner {
        Owner::Agent => &["tools", "model", "mcp-servers"],
        Owner::Instructions if keys.member("applyTo").or(keys.member("paths")).is_some() => return None,
        Owner::Instructions => &["applyTo", "paths"],
        _ => &["description", "disable-model-invocation"],
    };
    let body = block.body.trim_start();
    let second = Frontmatter::find(Some(body).filter(|body| body.starts_with("---"))?).ok()?;
    let has = |key: &str| second.yaml().lines().any(|line| line.split_once(':').is_some_and(|(its, _)| its == key));
    let lost = effective.iter().find(|key| keys.member(key).is_none() && has(key))?;
    let start = file.text.len() - body.len();
    let message = format!("`{lost}` is ignored, since it stands in a second block of frontmatter");
    Some(RULE.at(&(start..start + "---".len()), message, "Merge the two blocks into one.").of_key(lost))
}
