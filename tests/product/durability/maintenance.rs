//! Backups, exports and restores.

use std::sync::atomic::{AtomicBool, Ordering};

use truenorth::{Document, Draft, ErrorKind, Grant, Memory, ReviewAction, Search, Store};

use super::assert_sound;
use crate::common::{Scratch, found, refusal};

/// A store with a little of everything.
fn furnished() -> Scratch {
    let scratch = Scratch::new();
    let (ana, bot) = (scratch.store.person("ana").unwrap(), scratch.store.agent("bot").unwrap());
    ana.put(Document::new("old", "We retry three times.").superseded_by("new")).unwrap();
    ana.put(Document::new("new", "We retry four times.")).unwrap();
    let revised = Document::new("new", "We retry five times.\r\n\u{0}\u{2028}é").metadata("ratio", 0.1);
    ana.put(revised.valid_from("2024-06-01T09:30:00.000001Z".parse().unwrap())).unwrap();
    ana.put(Document::new("myths", "- The moon is cheese.")).unwrap();
    let shop = ana.create_project("shop").unwrap();
    shop.declare(["new"]).and(shop.refute(["myths"])).and(shop.add_member("bot")).unwrap();
    for id in ["promoted", "waiting"] {
        bot.project("shop").unwrap().submit(Draft::new(id, "We retry five times.").cite("new")).unwrap();
    }
    shop.review("promoted", ReviewAction::Promote).unwrap();
    ana.remember(Memory::new("I like retry logs.").scope("workspace:w".parse().unwrap())).unwrap();
    ana.grant(Grant::to("bot").standing(true)).unwrap();
    shop.search(Search::new("retry").record(true)).unwrap();
    scratch
}

fn export(store: &Store) -> String {
    let mut bytes = Vec::new();
    store.admin().export(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_restored_store_is_the_same_store() {
    let (old, new) = (furnished(), Scratch::new());
    assert_sound(&old.store);
    let dump = export(&old.store);
    assert_eq!(found(&new.store.person("ana").unwrap(), "retry"), [""; 0]);
    // As a Windows shell would save it.
    let saved: Vec<u8> =
        format!("\u{feff}{}", dump.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    new.store.admin().restore(&saved[..]).unwrap();
    assert_eq!(export(&new.store), dump);
    let hits = |store: &Store| found(&store.person("ana").unwrap().project("shop").unwrap(), "retry");
    assert_eq!(hits(&new.store), hits(&old.store));
    assert_eq!(new.store.person("ana").unwrap().queue().unwrap().len(), 1);
    assert_sound(&new.store);
    assert_eq!(refusal(new.store.admin().restore(dump.as_bytes())), ErrorKind::Conflict);
}

#[test]
fn a_cut_or_altered_export_restores_nothing() {
    let (dump, new) = (export(&furnished().store), Scratch::new());
    let (empty, lines) = (export(&new.store), dump.lines().collect::<Vec<_>>());
    let cut = (0..dump.len() - 1).step_by(97).map(|at| dump[..dump.floor_char_boundary(at)].to_owned());
    let lacking = (0..lines.len()).map(|n| [&lines[..n], &lines[n + 1..]].concat().join("\n"));
    let altered = [dump.replace("five", "nine"), dump.repeat(2), dump.replacen(r#""version":1"#, r#""version":2"#, 1)];
    for bad in cut.chain(lacking).chain(altered) {
        assert_eq!(refusal(new.store.admin().restore(bad.as_bytes())), ErrorKind::InvalidInput);
    }
    assert_eq!(export(&new.store), empty);
}

#[test]
fn a_backup_of_a_busy_store_is_of_one_moment() {
    let (scratch, done) = (furnished(), AtomicBool::new(false));
    let admin = scratch.store.admin();
    let write = |n: u32| {
        admin.batch(|batch| {
            batch.put(Document::new("a", n.to_string())).and(batch.put(Document::new("b", n.to_string())))
        })
    };
    write(0).unwrap();
    let copies: Vec<_> = (0..5).map(|n| scratch.directory.path().join(format!("copies/{n}"))).collect();
    let made = std::thread::scope(|scope| {
        scope.spawn(|| (1..).take_while(|_| !done.load(Ordering::Relaxed)).for_each(|n| _ = write(n).unwrap()));
        let made = copies.iter().try_for_each(|copy| admin.backup(copy));
        done.store(true, Ordering::Relaxed);
        made
    });
    made.unwrap();
    for copy in &copies {
        let store = Store::open_existing(copy).unwrap();
        assert_eq!(store.admin().get("a").unwrap().text, store.admin().get("b").unwrap().text);
        store.admin().put(Document::new("c", "It takes writes.")).unwrap();
        assert_sound(&store);
    }
    assert_eq!(refusal(admin.backup(&copies[0])), ErrorKind::Conflict);
    assert_eq!(refusal(admin.backup(scratch.store.path().join("index/copy"))), ErrorKind::InvalidInput);
}

#[test]
fn maintenance_is_for_admin_alone() {
    let scratch = furnished();
    let dump = export(&scratch.store);
    for caller in [["--as", "ana"], ["--agent", "admin"]] {
        for command in [&["verify"][..], &["reindex"], &["backup", "copy"], &["export"], &["restore", "-"]] {
            assert_eq!(scratch.cli().with(&caller).json(command, &dump, 1)["error"]["code"], "forbidden");
        }
    }
    assert!(!scratch.directory.path().join("copy").exists());
    assert_eq!(scratch.cli().json(&["reindex"], "", 0)["reindexed"], true);
}
