//! What git does to the working tree. Its writes inside `.git` are left out.

use super::super::argument::{Argument, Stream};
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use super::super::tree_change::{Outcome, TreeChange};
use super::find::found_by_names;
use super::{copies, editors, searches};
use crate::guard::unjudged::UnjudgedKind;
use crate::shell::{Arguments, lists};

const LEAVE_THE_TREE: &str = "status diff log show add commit push fetch branch tag remote rev-parse rev-list ls-files \
    ls-tree ls-remote blame grep describe shortlog reflog cat-file merge-base check-ignore for-each-ref symbolic-ref \
    show-ref name-rev init help version gc fsck notes config archive";
/// These bring in files that a revision decides.
const REPLAY: &str = "pull merge rebase cherry-pick revert am bisect sparse-checkout read-tree checkout-index";
const VALUED: &str = "-b -B -c -C -e -m -o -s --source --orphan --exclude --message --output --branch --depth --file";

type Line = Arguments<Argument>;

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let global = Arguments::parse_leading(call.arguments, "-C -c --git-dir --work-tree --namespace");
    let (subcommand, arguments) = global.operands.split_first()?;
    let call = &Call { arguments, ..call.moved_to(global.values("-C --work-tree")) };
    let (name, line) = (subcommand.text.as_str(), call.line(VALUED));
    let is_elsewhere = |variable| call.scene.shell.variables.contains_key(variable);
    survey.checkouts.has_rewritten |=
        global.has("--git-dir --work-tree") || ["GIT_DIR", "GIT_INDEX_FILE"].into_iter().any(is_elsewhere);
    follow(survey, call, name, &line);
    note_aftermath(survey, name, &line);
    match name {
        "rev-parse" if line.has("--show-toplevel") => Some(vec![root(survey, call)]),
        "grep" if line.has("-l --name-only --files-with-matches") => searches::files_with_matches(call),
        "ls-files" if !line.has("--full-name") => listed(&line.operands),
        "diff" if line.has("--name-only") && call.folder.text.is_empty() => {
            listed(line.operands_after(line.before_dashes?))
        }
        _ => None,
    }
}

fn follow(survey: &mut Survey<'_>, call: &Call<'_>, name: &str, line: &Line) {
    let first = line.operands.first().map_or("", |first| first.text.as_str());
    match name {
        "config" if !line.has("--get --list -l") => {
            survey.write_all(call, call.line("-f --file").values("-f --file"), &Reach::Itself)
        }
        "archive" => survey.write_all(call, line.values("-o --output"), &Reach::Itself),
        _ if lists(LEAVE_THE_TREE, name) => survey.write_all(call, line.values("--output"), &Reach::Itself),
        "mv" => copies::run(survey, call),
        "rm" if !line.has("--cached -n --dry-run") => write_pathspecs(survey, call, &line.operands, &Reach::Contents),
        "restore" if !line.has("--staged -S") || line.has("--worktree -W") => {
            let source = line.value("-s --source").map(revision).or(line.has("--staged -S").then(|| "HEAD".into()));
            change_paths(survey, call, &line.operands, &[TreeChange::Restore(source)]);
        }
        "clean" if line.has("-n --dry-run") => {}
        "clean" => {
            let change = TreeChange::Clean {
                unignored: !line.has("-X") || line.has("-e --exclude"),
                ignored: line.has("-x -X -e --exclude"),
            };
            let here = [Argument::known(".")];
            change_paths(survey, call, if line.operands.is_empty() { &here } else { &line.operands }, &[change]);
        }
        "checkout" | "switch" => checkout(survey, call, name, &call.line("-b -B -c -C --orphan")),
        "reset" if line.has("--hard --merge --keep") => {
            let target = line.operands.first().map_or("HEAD".into(), revision);
            change_anywhere(survey, call, Some(&[TreeChange::Restore(Some(target))]));
        }
        "stash" => stash(survey, call, first, line),
        "apply" if line.has("--check --stat --numstat --cached") => {}
        "apply" => editors::apply_patches(survey, call, &call.line("-p --directory").operands),
        "clone" => survey.write_all(call, line.operands.get(1), &Reach::Unknown),
        "worktree" | "submodule" if lists("add remove move", first) => {
            survey.write_all(
                call,
                line.operands_after(1).iter().filter(|path| !path.text.contains(':')),
                &Reach::Unknown,
            );
        }
        "rm" | "restore" | "reset" | "worktree" => {}
        _ if lists(REPLAY, name) => change_anywhere(survey, call, replayed(name, call).as_deref()),
        // It may be an alias.
        _ => survey.runs_unseen_code(call),
    }
}

/// Notes what the command does inside `.git` that a later command of the line may bring into the working tree.
fn note_aftermath(survey: &mut Survey<'_>, name: &str, line: &Line) {
    let (checkouts, operands) = (&mut survey.checkouts, &line.operands);
    checkouts.has_fetched |= lists("fetch pull remote", name);
    checkouts.has_staged |= lists("add commit reset restore", name);
    checkouts.has_moved |= lists("commit reset checkout switch", name) || lists(REPLAY, name);
    checkouts.has_rewritten |= match name {
        "add" => line.has("-f --force"),
        "branch" | "tag" => {
            (operands.len() > 1 || line.has("-m -M -c -C")) && !line.has("-d -D --delete -a --annotate")
        }
        "fetch" => operands.iter().any(|operand| !is_plain_name(operand)),
        "reset" => !line.has("--hard") && operands.iter().any(|operand| operand.text != "HEAD"),
        "restore" => line.has("-S --staged") && line.has("-s --source"),
        "rm" | "apply" => line.has("--cached"),
        "symbolic-ref" | "config" => operands.len() > 1,
        _ => {
            !lists(LEAVE_THE_TREE, name)
                && !lists(REPLAY, name)
                && !lists("checkout switch stash clean mv clone worktree submodule", name)
        }
    };
}

/// Whether it names a remote or a branch, and no folder, address or local reference to fetch into.
fn is_plain_name(operand: &Argument) -> bool {
    operand.is_known() && !operand.text.starts_with(['.', '/', '~']) && !operand.text.contains(':')
}

/// A name that is known only at run time becomes one that no checkout can work out.
fn revision(name: &Argument) -> String {
    if name.is_known() { name.text.clone() } else { "?".into() }
}

fn towards(name: &Argument) -> TreeChange {
    TreeChange::Between("HEAD".into(), revision(name))
}

/// None if the arguments do not tell.
fn replayed(name: &str, call: &Call<'_>) -> Option<Vec<TreeChange>> {
    let line = call.line("-m -F -X -x --message --strategy --strategy-option --onto --exec");
    let line = if name == "rebase" { line } else { call.line("-m -F -X --message --strategy --strategy-option") };
    let named = line.operands.iter().chain(line.values("--onto"));
    let before_rebase = (name == "rebase").then(|| towards(&Argument::known("rebase-merge/orig-head")));
    Some(match name {
        _ if !lists("pull merge rebase cherry-pick revert", name) => return None,
        "rebase" if line.has("-x --exec --root") => return None,
        _ if line.has("--abort --skip") => {
            before_rebase.into_iter().chain([TreeChange::Restore(Some("HEAD".into()))]).collect()
        }
        "pull" => line.operands.iter().all(is_plain_name).then(|| vec![TreeChange::Upstream])?,
        _ if line.has("--continue") || line.operands.is_empty() => {
            before_rebase.filter(|_| line.has("--continue")).into_iter().chain([TreeChange::Upstream]).collect()
        }
        "merge" | "rebase" => named.map(towards).collect(),
        _ if line.has("-m --mainline") => return None,
        _ => named.map(revision).map(|commit| TreeChange::Between(format!("{commit}^"), commit)).collect(),
    })
}

fn stash(survey: &mut Survey<'_>, call: &Call<'_>, verb: &str, line: &Line) {
    let untracked = TreeChange::Clean { unignored: true, ignored: line.has("-a --all") };
    let untracked = line.has("-u --include-untracked -a --all").then_some(untracked);
    let set_aside = Vec::from_iter([TreeChange::Restore(Some("HEAD".into()))].into_iter().chain(untracked));
    match verb {
        "list" | "show" | "create" => {}
        "drop" | "clear" | "store" => survey.checkouts.has_rewritten = true,
        "pop" | "apply" => {
            let entry = line.operands.get(1).map_or("stash@{0}".into(), revision);
            // An entry's third parent holds its untracked files.
            let changes = [
                TreeChange::Between(String::new(), format!("{entry}^3")),
                TreeChange::Between(format!("{entry}^"), entry.clone()),
            ];
            change_anywhere(survey, call, Some(&changes[..]).filter(|_| entry == "stash@{0}"));
        }
        "branch" => change_anywhere(survey, call, None),
        "push" if line.operands.len() > 1 => change_paths(survey, call, line.operands_after(1), &set_aside),
        _ if verb != "push" && line.before_dashes == Some(0) => change_paths(survey, call, &line.operands, &set_aside),
        _ => change_anywhere(survey, call, Some(&set_aside)),
    }
}

fn checkout(survey: &mut Survey<'_>, call: &Call<'_>, name: &str, line: &Line) {
    let exists = |path: &Argument| {
        let on_disk = survey.machine.files().kind(&survey.absolute(&call.path(path))).is_ok();
        path.text.starts_with('.') || path.text.contains('*') || on_disk
    };
    let is_forced = line.has("-f --force --discard-changes");
    let revisions = match (line.before_dashes, line.operands.first()) {
        _ if line.has("--orphan") => return change_anywhere(survey, call, None),
        (_, None) if is_forced => {
            return change_anywhere(survey, call, Some(&[TreeChange::Restore(Some("HEAD".into()))]));
        }
        // A new branch with no start leaves the files as they are.
        (_, None) => return,
        (Some(revisions), _) => revisions,
        (None, Some(first)) => usize::from(name == "switch" || line.has("-b -B") || !exists(first)),
    };
    let source = line.operands.first().filter(|_| revisions > 0);
    match (source, line.operands_after(revisions)) {
        (Some(target), []) if !is_forced => change_anywhere(survey, call, Some(&[towards(target)])),
        (_, []) => change_anywhere(survey, call, Some(&[TreeChange::Restore(source.map(revision))])),
        (_, paths) => change_paths(survey, call, paths, &[TreeChange::Restore(source.map(revision))]),
    }
}

/// Whether the changes leave the configuration alone, as far as the checkout's own commits tell.
fn spares_config(survey: &mut Survey<'_>, call: &Call<'_>, changes: &[TreeChange]) -> bool {
    let root = root(survey, call);
    let root = crate::files::locate(survey.machine.files(), &survey.absolute(&root));
    let outcome = survey.checkouts.outcome(survey.machine, &root, changes);
    if outcome == Outcome::UpToUpstream {
        survey.cannot_judge(
            UnjudgedKind::Upstream,
            "git may bring in commits that the checkout does not have yet".into(),
        );
    }
    outcome != Outcome::AtRisk
}

fn change_paths(survey: &mut Survey<'_>, call: &Call<'_>, pathspecs: &[Argument], changes: &[TreeChange]) {
    let reach = if spares_config(survey, call, changes) { Reach::AroundConfig } else { Reach::Contents };
    write_pathspecs(survey, call, pathspecs, &reach);
}

fn change_anywhere(survey: &mut Survey<'_>, call: &Call<'_>, changes: Option<&[TreeChange]>) {
    let is_spared = changes.is_some_and(|changes| spares_config(survey, call, changes));
    let root = root(survey, call);
    survey.write(&root, if is_spared { Reach::AroundConfig } else { Reach::Unknown });
}

fn write_pathspecs(survey: &mut Survey<'_>, call: &Call<'_>, pathspecs: &[Argument], reach: &Reach) {
    for pathspec in pathspecs {
        if let Some(below) = pathspec.text.strip_prefix(":/").or_else(|| pathspec.text.strip_prefix(":(top)")) {
            let path = root(survey, call).join(&pathspec.with_text(below));
            survey.write(&path, reach.clone());
        } else if !pathspec.text.starts_with(':') {
            survey.write_all(call, [by_wildcard(pathspec).as_ref().unwrap_or(pathspec)], reach);
        }
    }
}

/// Git's own wildcards match at any depth. None for a pathspec that has none.
pub(super) fn by_wildcard(pathspec: &Argument) -> Option<Argument> {
    let wildcard = pathspec.text.find(['*', '?'])?;
    let folder = pathspec.text[..wildcard].rsplit_once('/').map_or(".", |(folder, _)| folder);
    Some(found_by_names(&pathspec.with_text(folder), &[Argument::known(pathspec.file_name())], true))
}

/// The files that git lists for these pathspecs.
fn listed(pathspecs: &[Argument]) -> Stream {
    let is_plain = !pathspecs.is_empty() && pathspecs.iter().all(|pathspec| !pathspec.text.starts_with(':'));
    let files = pathspecs.iter().map(|pathspec| by_wildcard(pathspec).unwrap_or_else(|| pathspec.somewhere_below()));
    is_plain.then(|| files.collect())
}

/// The top of the checkout, or the call's own folder where that cannot be found.
fn root(survey: &mut Survey<'_>, call: &Call<'_>) -> Argument {
    let here = survey.working_folder(&call.folder);
    let folder = survey.absolute(&call.folder);
    if !survey.spend(5 * folder.iter().count()) {
        return here;
    }
    let top = crate::git::root_of(survey.machine.files(), &folder);
    top.map_or_else(|| here.clone(), |top| here.with_text(top.to_string_lossy()))
}
