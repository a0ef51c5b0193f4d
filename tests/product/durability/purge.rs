//! A purge leaves nothing of a document but the staleness of what leant on it.

use std::path::Path;

use truenorth::{Document, Draft, ErrorKind, NoticeCode, Search, Trust, Visibility};

use super::{assert_sound, files_in};
use crate::common::{Scratch, found, refusal};

fn any_file_holds(directory: &Path, word: &str) -> bool {
    let holds = |bytes: Vec<u8>| bytes.windows(word.len()).any(|run| run == word.as_bytes());
    files_in(directory).iter().any(|file| holds(std::fs::read(file).unwrap()))
}

#[test]
fn a_purge_erases_every_version_from_exports_backups_and_index_files() {
    let scratch = Scratch::with_background();
    let (admin, index) = (scratch.store.admin(), scratch.store.path().join("index"));
    for text in ["# Qzqzqzqz\n\nThe key is zqzqzqzq.", "It was removed."] {
        admin.put(Document::new("leak", text).cite("filler-1")).unwrap();
        admin.search("key").unwrap();
        assert!(any_file_holds(&index, "qzqzqz"));
    }
    assert_eq!(scratch.cli().json(&["delete", "--purge", "leak"], "", 0)["purged"], true);
    assert!(!any_file_holds(&index, "qzqzqz"));
    admin.backup(scratch.directory.path().join("copy")).unwrap();
    assert!(!any_file_holds(&scratch.directory.path().join("copy"), "qzqzqz"));
    assert!(!scratch.cli().text(&["export"]).contains("leak"));
    assert_eq!(refusal(admin.history("leak")), ErrorKind::NotFound);
    assert_sound(&scratch.store);
}

#[test]
fn what_leant_on_it_goes_stale_and_never_passes_to_the_next_holder_of_the_id() {
    let scratch = Scratch::new();
    let (ana, bo) = (scratch.store.person("ana").unwrap(), scratch.store.person("bo").unwrap());
    ana.batch(|batch| batch.put_citing_missing(Document::new("early", "Cites ahead.").cite("a"))).unwrap();
    ana.put(Document::new("a", "We retry five times.").visibility(Visibility::Public)).unwrap();
    ana.put(Document::new("before", "We retry twice.").superseded_by("a")).unwrap();
    bo.put(Document::new("late", "Cites it.").cite("a")).unwrap();
    let shop = bo.create_project("shop").unwrap();
    shop.declare(["a"]).unwrap();
    shop.submit(Draft::new("draft", "We retry five times.").cite("a")).unwrap();
    let receipt = shop.search(Search::new("retry").record(true)).unwrap().receipt.unwrap();

    assert_eq!(refusal(bo.purge("a")), ErrorKind::Forbidden);
    ana.purge("a").unwrap();
    for _ in 0..2 {
        assert_eq!(ana.get("early").unwrap().labels.trust, Trust::StaleSource);
        assert_eq!(bo.get("late").unwrap().labels.trust, Trust::StaleSource);
        assert!(!bo.support("late").unwrap().evidence[0].current);
        assert!(ana.get("before").unwrap().labels.superseded_by.is_empty());
        assert!(shop.search("retry").unwrap().notices.iter().any(|notice| notice.code == NoticeCode::BriefBroken));
        assert!(shop.info().unwrap().brief.is_empty());
        assert_eq!(shop.queue().unwrap().len(), 1);
        assert_eq!(bo.audit(&receipt).unwrap().items[0].id, None);
        assert_sound(&scratch.store);
        ana.put(Document::new("a", "We retry five times.").visibility(Visibility::Public)).unwrap();
    }
    assert_eq!(ana.get("a").unwrap().labels.version, 1);
}

#[test]
fn deleted_documents_drafts_memories_and_refuted_lists_can_be_purged_by_their_owner() {
    let scratch = Scratch::new();
    let (ana, bo) = (scratch.store.person("ana").unwrap(), scratch.store.person("bo").unwrap());
    let shop = ana.create_project("shop").unwrap();
    ana.put(Document::new("gone", "quokka")).and(ana.put(Document::new("myths", "- quokka"))).unwrap();
    shop.refute(["myths"]).unwrap();
    shop.submit(Draft::new("draft", "The quokka sleeps.")).unwrap();
    ana.delete("gone").unwrap();
    for id in ["gone", "myths", "draft", &ana.remember("quokka").unwrap()] {
        assert_eq!(refusal(bo.purge(id)), ErrorKind::NotFound);
        ana.purge(id).unwrap();
        assert_eq!(refusal(ana.purge(id)), ErrorKind::NotFound);
        bo.put(Document::new(id, "Mine now.")).unwrap();
        assert_sound(&scratch.store);
    }
    assert!(found(&ana, "quokka").is_empty() && shop.queue().unwrap().is_empty());
}
