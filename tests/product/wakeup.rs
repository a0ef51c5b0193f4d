//! The package that an agent starts with.

mod property;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use truenorth::{
    Caller, Document, ErrorKind, Grant, Memory, NoticeCode, Policy, Project, ProjectSettings, Scope, SourceStatus,
    Visibility, Wakeup, WakeupReply, WakeupStatus,
};

use crate::common::{Cli, Scratch, refusal};

/// Ana's project, with all of `brief` declared and `codex` as a member.
fn shop(scratch: &Scratch, brief: &[(&str, &str)]) -> Project {
    let ana = scratch.store.person("ana").unwrap();
    ana.batch(|batch| brief.iter().try_for_each(|(id, text)| batch.put(Document::new(*id, *text)).map(drop))).unwrap();
    let shop = ana.create_project("shop").unwrap();
    shop.declare(brief.iter().map(|(id, _)| id)).unwrap();
    shop.add_member("codex").unwrap();
    shop
}

fn wake(caller: &Caller) -> WakeupReply {
    caller.wakeup(Wakeup::new()).unwrap()
}

fn ids(reply: &WakeupReply) -> Vec<&str> {
    reply.items.iter().map(|item| item.labels.id.as_str()).collect()
}

/// A text whose `ending` is beyond any summary.
fn long(ending: &str) -> String {
    format!("{}\n\n{ending}", "This opening sentence is all that a summary holds. ".repeat(6))
}

#[test]
fn tier_comes_before_the_task_and_the_task_before_recency() {
    let scratch = Scratch::with_background();
    let shop = shop(&scratch, &[("retries", "Payments are retried five times.")]);
    shop.put(Document::new("trolleys", "Trolleys last 90 days.")).unwrap();
    shop.declare(["retries", "trolleys"]).unwrap();
    let codex = scratch.store.agent("codex").unwrap().project("shop").unwrap();
    let note = codex.remember("Payments payments: retried, retried.").unwrap();

    assert_eq!(ids(&wake(&codex)), ["trolleys", "retries", &note]);
    let reply = codex.wakeup(Wakeup::new().task("how are payments retried")).unwrap();
    assert_eq!(ids(&reply), ["retries", "trolleys", &note]);
    assert!(reply.text.starts_with("Ground truth: `retries`, `trolleys`. "), "{}", reply.text);
    assert!(reply.text.contains("- generated_unpromoted: No person has approved it"), "{}", reply.text);
    let printed = scratch.cli().text(&["--agent", "codex", "--project", "shop", "context"]);
    assert_eq!(printed, wake(&codex).text);
}

#[test]
fn an_empty_scope_is_ready_and_has_no_preamble() {
    let scratch = Scratch::with_background();
    let reply = wake(&scratch.store.agent("codex").unwrap());
    assert_eq!((reply.status, reply.preamble, reply.omitted), (WakeupStatus::Ready, None, 0));
    assert!(reply.items.is_empty() && reply.notices.is_empty() && !reply.probes.is_empty());
}

#[test]
fn a_budget_has_a_floor_and_no_ceiling() {
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[("retries", &long("Five times."))]);
    assert_eq!(refusal(shop.wakeup(Wakeup::new().budget(999))), ErrorKind::InvalidInput);
    assert_eq!(refusal(shop.wakeup(Wakeup::new().budget(1).measure(str::len))), ErrorKind::InvalidInput);
    assert!(shop.wakeup(Wakeup::new().budget(usize::MAX)).unwrap().items[0].in_full);
}

#[test]
fn restrict_leaves_out_decisions_that_are_not_declared() {
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[("retries", "Payments are retried five times.")]);
    shop.put(Document::new("money", "Amounts are integers.").kind("rule")).unwrap();
    shop.put(Document::new("lunch", "Lunch is at noon.")).unwrap();
    shop.collect(["money", "lunch"]).unwrap();
    assert_eq!(ids(&wake(&shop)), ["money", "retries"]);
    shop.configure(ProjectSettings::new().policy(Policy::Restrict)).unwrap();
    assert_eq!(ids(&wake(&shop)), ["retries"]);
}

#[test]
fn stale_items_and_falsehoods_stand_apart_as_warnings() {
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[("old", "Three tries."), ("older", "Two tries.")]);
    let myths =
        format!("- Refunds {}.\n- The moon decides deploys.\n- Refunds are paid in gold.", "go on and on ".repeat(40));
    shop.put(Document::new("myths", myths)).unwrap();
    shop.put(Document::new("new", "Five tries.")).unwrap();
    for id in ["old", "older"] {
        shop.put(Document::new(id, "Few tries.").superseded_by("new")).unwrap();
    }
    shop.refute(["myths"]).unwrap();
    shop.collect(["new"]).unwrap();

    let reply = wake(&shop);
    let (_, stale) = reply.text.split_once("## Stale").unwrap();
    assert!(stale.contains("`old` (warnings: superseded by `new`)") && stale.contains("## Known to be false"));
    assert_eq!(reply.preamble, None);
    assert!(reply.notices.iter().any(|notice| notice.code == NoticeCode::BriefStale));
    let fetched: Vec<_> = reply.probes.iter().filter_map(|probe| probe.arguments.get("id")).collect();
    assert_eq!(fetched, ["new"]);

    // The long entry is nearest, and does not hold back the next.
    let tight = shop.wakeup(Wakeup::new().task("refunds go on").budget(1000)).unwrap();
    assert_eq!(tight.refuted[0].text, "Refunds are paid in gold.");
}

#[test]
fn an_amended_item_leads_to_its_amendment() {
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[("redis", "Sessions and carts are in Redis.")]);
    shop.put(Document::new("carts  moved", "Carts are in PostgreSQL.")).unwrap();
    shop.put(Document::new("redis", "Sessions and carts are in Redis.").amended_by("carts  moved")).unwrap();
    let text = wake(&shop).text;
    assert!(text.contains("the amendment holds") && text.contains(r#"- get {"id":"carts  moved""#), "{text}");
}

#[test]
fn private_documents_and_memory_on_loan_are_only_summarised() {
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[]);
    shop.put(Document::new("diary", long("Pineapple.")).kind("rule")).unwrap();
    shop.collect(["diary"]).unwrap();
    assert!(wake(&shop).text.contains("Pineapple"));
    shop.put(Document::new("diary", long("Pineapple.")).kind("rule").visibility(Visibility::Private)).unwrap();
    let own = wake(&shop);
    assert!(ids(&own) == ["diary"] && !own.text.contains("Pineapple"), "{}", own.text);

    let preference = shop.remember(Memory::new(long("Mango.")).kind("preference")).unwrap();
    let codex = scratch.store.agent("codex").unwrap();
    let asking = codex.clone().with_memory_of("ana", "to match her style");
    let denied = wake(&asking);
    assert!(denied.items.is_empty() && denied.notices[0].code == NoticeCode::PolicyLimited);

    shop.grant(Grant::to("codex")).unwrap();
    assert!(wake(&codex).items.is_empty());
    let lent = wake(&asking);
    assert!(ids(&lent) == [&preference] && !lent.items[0].in_full && !lent.text.contains("Mango"), "{}", lent.text);

    shop.grant(Grant::to("codex").standing(true)).unwrap();
    assert!(wake(&codex).text.contains("Mango"));
}

#[test]
fn memory_comes_only_from_the_scopes_that_are_named() {
    let scratch = Scratch::new();
    let codex = scratch.store.agent("codex").unwrap();
    let note = codex.remember(Memory::new("The build is slow.").scope(Scope::Workspace("a".into()))).unwrap();
    assert!(wake(&codex).items.is_empty() && wake(&codex.clone().in_workspace("b")).items.is_empty());
    assert_eq!(ids(&wake(&codex.in_workspace("a"))), [&note]);
}

#[test]
fn only_the_authoritative_sections_of_a_note_are_vouched_for() {
    let scratch = Scratch::new();
    let ana = scratch.store.person("ana").unwrap();
    ana.remember("## Preferences\n\nShort commit subjects.\n\n## Musings\n\nPerhaps rewrite it all.").unwrap();
    let reply = wake(&ana);
    assert!(reply.text.contains("Short commit subjects.") && !reply.text.contains("rewrite"), "{}", reply.text);
    assert!(!reply.items[0].in_full);
}

#[test]
fn secrets_are_masked_in_every_field() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let key = format!("-----BEGIN RSA {} KEY-----\n{}", "PRIVATE", "a1B2a1B2\n".repeat(90));
    let scratch = Scratch::new();
    let shop = shop(&scratch, &[("key", &key), ("full", ""), ("stale", "")]);
    shop.put(Document::new("full", format!("Deploy with {token}.")).title(&token)).unwrap();
    shop.put(Document::new("stale", format!("It was {token}.")).source_status(SourceStatus::Stale)).unwrap();
    shop.put(Document::new("myths", format!("- The token is {token}."))).unwrap();
    shop.refute(["myths"]).unwrap();
    let reply = shop.wakeup(Wakeup::new().task(format!("rotate {token}"))).unwrap();
    assert_eq!((reply.items.len(), reply.refuted.len()), (3, 1));
    assert!(reply.text.contains("Deploy with [secret masked]."));
    assert!(!json!(reply).to_string().contains("a1B2"), "{reply:?}");
}

fn data_file(directory: &Path) -> Option<PathBuf> {
    let mut paths = fs::read_dir(directory).ok()?.map(|entry| entry.unwrap().path());
    paths.find_map(|path| if path.ends_with("data.mdb") { Some(path) } else { data_file(&path) })
}

#[test]
fn a_garbled_text_makes_the_package_partial_and_the_rest_arrives() {
    let scratch = Scratch::new();
    shop(&scratch, &[("sound", "Carts last 90 days."), ("garbled", "Payments are RETRIED-FIVE times.")]);
    let Scratch { store, directory } = scratch;
    drop(store);
    let file = data_file(directory.path()).unwrap();
    let mut bytes = fs::read(&file).unwrap();
    let places: Vec<_> = memchr::memmem::find_iter(&bytes, "RETRIED-FIVE").collect();
    places.into_iter().for_each(|at| bytes[at] = 0xff);
    fs::write(file, bytes).unwrap();

    let cli = Cli::in_directory(directory.path()).with(&["--store", "store", "--agent", "codex", "--project", "shop"]);
    let reply = cli.json(&["wakeup"], "", 0);
    assert_eq!((&reply["status"], &reply["notices"][0]["code"]), (&json!("partial"), &json!("brief_unavailable")));
    assert!(reply["preamble"].as_str().unwrap().starts_with("Ground truth: `sound`. "));
    assert!(reply["text"].as_str().unwrap().contains("- brief_unavailable"));
}
