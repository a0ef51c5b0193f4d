//! Folders in a git checkout.

use std::path::Path;
use std::process::Command;

use truenorth::Warning;
use truenorth::folder::Folder;

use super::Repo;

fn git(folder: &Path, line: &str) -> String {
    let settings = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    let mut command = Command::new("git");
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    let output = command.current_dir(folder).args(settings.split(' ').chain(line.split(' '))).output().unwrap();
    assert!(output.status.success(), "git {line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn commit(folder: &Path) {
    git(folder, "add .");
    git(folder, "commit -qm change");
}

fn uncommitted(folder: &Folder) -> Vec<String> {
    assert_eq!(folder.sync().unwrap().warnings, []);
    let all = folder.store().unwrap().admin().list().unwrap().into_iter();
    all.filter(|labels| labels.warnings.contains(&Warning::Uncommitted)).map(|labels| labels.id).collect()
}

#[test]
fn the_mark_follows_head_at_the_top_of_a_checkout_and_below_it() {
    for top in [".", ".."] {
        let repo = Repo::new("", &[("a é.md", "One."), ("crlf.md", "One.\r\n"), ("built/x.md", "Ignored.")]);
        let top = repo.root.join(top);
        super::write(&top, ".gitignore", "built/\n");
        git(&top, "init -q");
        git(&top, "config core.autocrlf true");
        assert_eq!(uncommitted(&repo.folder), ["a é.md", "crlf.md"]);
        commit(&top);
        assert!(uncommitted(&repo.folder).is_empty());
        assert_eq!(git(&top, "status --porcelain"), "");
        repo.write("a é.md", "Two.");
        git(&top, "add .");
        assert_eq!(uncommitted(&repo.folder), ["a é.md"]);
        commit(&top);
        git(&top, "pack-refs --all");
        assert!(uncommitted(&repo.folder).is_empty());
        git(&top, "reset -q --soft HEAD~");
        assert_eq!(uncommitted(&repo.folder), ["a é.md"]);
        assert_eq!(repo.get("a é.md").labels.version, 2);
    }
}

#[test]
fn branches_and_worktrees_have_their_own_truth() {
    let repo = Repo::new("", &[("a.md", "The otter.")]);
    git(&repo.root, "init -q -b first");
    git(&repo.root, "remote add origin https://name:secret@example.com/acme/shop.git");
    commit(&repo.root);
    git(&repo.root, "worktree add -q -b second trees/second");
    let tree = Folder::open(repo.root.join("trees/second")).unwrap();
    super::write(tree.root(), "b.md", "The other otter.");
    assert_eq!(uncommitted(&tree), ["b.md"]);
    commit(tree.root());
    assert!(uncommitted(&tree).is_empty());
    assert_eq!(repo.found("otter"), ["a.md"]);
    git(&repo.root, "checkout -q --detach second");
    assert_eq!(repo.found("otter").len(), 2);
    assert_eq!(repo.project("git@example.com:acme/shop").info().unwrap().repos, ["example.com/acme/shop"]);
}

#[cfg(unix)]
#[test]
fn git_is_not_run_when_nothing_changed() {
    let repo = Repo::new("", &[("a.md", "The otter.")]);
    git(&repo.root, "init -q");
    repo.sync();
    let without_git = || repo.cli().command(&["sync"]).env("PATH", repo.directory.path()).output().unwrap();
    assert!(without_git().stderr.is_empty());
    repo.write("a.md", "The heron.");
    let output = without_git();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("git could not be run"));
}
