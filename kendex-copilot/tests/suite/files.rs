use std::io::ErrorKind;
use std::path::Path;

use kendex_copilot::files::{Disk, FileKind, FileSystem, Overlay};

fn names(files: &impl FileSystem, folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        files.list(folder).unwrap().into_iter().map(|(name, _)| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_overlay_adds_replaces_hides_and_reverts() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    std::fs::create_dir(root.join("old")).unwrap();
    for name in ["kept", "edited", "old/file"] {
        std::fs::write(root.join(name), "saved").unwrap();
    }
    let mut files = Overlay::new(Disk);
    files.write(root.join("edited"), "unsaved");
    files.write(root.join("new/deep/file"), "new");
    files.remove(root.join("old"));

    assert_eq!(names(&files, root), ["edited", "kept", "new"]);
    assert_eq!(files.kind(&root.join("new/deep")).unwrap(), FileKind::Directory);
    assert_eq!(files.read(&root.join("edited"), 99).unwrap(), b"unsaved");
    assert_eq!(files.read(&root.join("old/file"), 99).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(files.read(&root.join("edited"), 3).unwrap_err().kind(), ErrorKind::FileTooLarge);
    files.revert(root.join("edited"));
    assert_eq!(files.read(&root.join("edited"), 99).unwrap(), b"saved");
}

#[cfg(unix)]
#[test]
fn unsaved_text_shows_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    std::fs::write(&file, "saved").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    let mut files = Overlay::new(Disk);
    files.write(&file, "unsaved");
    assert_eq!(files.read(&link, 99).unwrap(), b"unsaved");
}

/// Fails to compile if one of these can no longer cross threads.
const _: fn() = || {
    fn shareable<T: Send + Sync>() {}
    shareable::<(kendex_copilot::State, kendex_copilot::Workspace, kendex_copilot::Error, Overlay<'_>)>();
};

/// The overlay asks for a real path only where a name may lead to one of its changes.
#[cfg(unix)]
#[test]
fn unsaved_text_shows_through_links_of_any_name() {
    let folder = crate::check::on_disk(&[("real/a.md", "saved"), ("real/b.md", "other")]);
    let at = |path: &str| folder.path().join(path);
    for (link, target) in [("folder", "real"), ("file", "real/a.md")] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    let mut tree = Overlay::new(Disk);
    tree.write(at("real/a.md"), "unsaved");
    tree.write(at("real/new.md"), "new");
    let text = |path| String::from_utf8(tree.read(&at(path), 100).unwrap()).unwrap();
    assert_eq!(
        ["file", "folder/a.md", "folder/new.md", "folder/b.md"].map(text),
        ["unsaved", "unsaved", "new", "other"]
    );
    assert_eq!(["folder", "folder/", "folder/."].map(|path| tree.list(&at(path)).unwrap().len()), [3; 3]);
    tree.remove(at("real"));
    assert!(tree.kind(&at("folder/b.md")).is_err());
}

#[cfg(unix)]
#[test]
fn unsaved_text_shows_through_a_link_whose_target_is_not_saved_yet() {
    let folder = crate::check::on_disk(&[(".github/keep", "")]);
    for (link, target) in [(".mcp.json", "servers.json"), (".github/agents", "../shared")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let mut options = kendex_copilot::Options::default();
    options.overlay.insert("servers.json".into(), Some(r#"{"mcpServers": {"db": {"command": "db"}}}"#.into()));
    options.overlay.insert("shared/a.agent.md".into(), Some("---\ndescription: Helps\n---\nHelp.".into()));
    let state = kendex_copilot::resolve(folder.path(), &options).unwrap();
    assert_eq!((state.mcp_servers.len(), state.agents.len()), (1, 1));
}
