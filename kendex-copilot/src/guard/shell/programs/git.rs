//! What git does to the working tree. Its writes inside `.git` are left out.

use super::super::argument::{Argument, Stream};
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use super::find::found_by_names;
use super::{copies, editors};
use crate::shell::{Arguments, lists};

const LEAVE_THE_TREE: &str = "status diff log show add commit push fetch branch tag remote rev-parse rev-list ls-files \
    ls-tree ls-remote blame grep describe shortlog reflog cat-file merge-base check-ignore for-each-ref symbolic-ref \
    show-ref name-rev init help version gc fsck notes config archive";
/// These bring in files that a revision decides.
const REPLAY: &str = "pull merge rebase cherry-pick revert am bisect sparse-checkout read-tree checkout-index";

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let global = Arguments::parse_leading(call.arguments, "-C -c --git-dir --work-tree --namespace");
    let (subcommand, arguments) = global.operands.split_first()?;
    let call = &Call { arguments, ..call.moved_to(global.values("-C --work-tree")) };
    let line =
        call.line("-b -B -c -C -e -m -o -s --source --orphan --exclude --message --output --branch --depth --file");
    let first = line.operands.first().map_or("", |first| first.text.as_str());
    match subcommand.text.as_str() {
        "rev-parse" if line.has("--show-toplevel") => return Some(vec![root(survey, call)]),
        "config" if !line.has("--get --list -l") => {
            survey.write_all(call, call.line("-f --file").values("-f --file"), &Reach::Itself)
        }
        "archive" => survey.write_all(call, line.values("-o --output"), &Reach::Itself),
        name if lists(LEAVE_THE_TREE, name) => survey.write_all(call, line.values("--output"), &Reach::Itself),
        "mv" => copies::run(survey, call),
        "rm" if !line.has("--cached -n --dry-run") => write_pathspecs(survey, call, &line.operands),
        "restore" if !line.has("--staged -S") || line.has("--worktree -W") => {
            write_pathspecs(survey, call, &line.operands)
        }
        "clean" if line.has("-n --dry-run") => {}
        "clean" if line.operands.is_empty() => survey.write_all(call, [&Argument::known(".")], &Reach::Contents),
        "clean" => write_pathspecs(survey, call, &line.operands),
        "checkout" | "switch" => checkout(survey, call, &line),
        "reset" if line.has("--hard --merge --keep") => write_anywhere(survey, call),
        "stash" if lists("list show drop clear create store", first) => {}
        "stash" if first == "push" && line.operands.len() > 1 => write_pathspecs(survey, call, line.operands_after(1)),
        "stash" if first != "push" && line.before_dashes == Some(0) => write_pathspecs(survey, call, &line.operands),
        "stash" => write_anywhere(survey, call),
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
        name if lists(REPLAY, name) => write_anywhere(survey, call),
        // It may be an alias.
        _ => survey.runs_unseen_code(call),
    }
    None
}

fn checkout(survey: &mut Survey<'_>, call: &Call<'_>, line: &Arguments<Argument>) {
    let exists = |path: &Argument| {
        let on_disk = survey.machine.files().kind(&survey.absolute(&call.path(path))).is_ok();
        path.text.starts_with('.') || path.text.contains('*') || on_disk
    };
    let paths = match (line.before_dashes, line.operands.first()) {
        // A new branch with no start leaves the files as they are.
        (_, None) => return,
        (Some(revisions), _) => line.operands_after(revisions),
        (None, Some(first)) if exists(first) => &line.operands,
        (None, Some(_)) => line.operands_after(1),
    };
    if paths.is_empty() { write_anywhere(survey, call) } else { write_pathspecs(survey, call, paths) }
}

fn write_pathspecs(survey: &mut Survey<'_>, call: &Call<'_>, pathspecs: &[Argument]) {
    for pathspec in pathspecs {
        if let Some(below) = pathspec.text.strip_prefix(":/").or_else(|| pathspec.text.strip_prefix(":(top)")) {
            let path = root(survey, call).join(&pathspec.with_text(below));
            survey.write(&path, Reach::Contents);
        } else if let Some(wildcard) = pathspec.text.find(['*', '?']) {
            // Git's own wildcards match at any depth.
            let folder = pathspec.text[..wildcard].rsplit_once('/').map_or(".", |(folder, _)| folder);
            let found = found_by_names(&pathspec.with_text(folder), &[Argument::known(pathspec.file_name())], true);
            survey.write_all(call, [&found], &Reach::Contents);
        } else if !pathspec.text.starts_with(':') {
            survey.write_all(call, [pathspec], &Reach::Contents);
        }
    }
}

fn write_anywhere(survey: &mut Survey<'_>, call: &Call<'_>) {
    let root = root(survey, call);
    survey.write(&root, Reach::Unknown);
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
