//! A startup package that shows all seven trust states. Run it with `cargo run --example wakeup`.

use truenorth::{Caller, Import, Memory, NoticeCode, Scope, Store, Trust, Wakeup};

const DOCUMENTS: &str = include_str!("../fixtures/team/documents.jsonl");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = tempfile::tempdir()?;
    let store = Store::open(&directory)?;

    let shop = store.person("lead")?.create_project("shop")?;
    shop.import(DOCUMENTS.as_bytes(), Import::new().collect(true))?;
    shop.add_member("assistant")?;
    shop.refute(["myths"])?;
    // Declaring a document does not make it sound.
    shop.declare([
        "adr-0012",       // source_backed
        "adr-0019",       // source_backed, and amends it
        "adr-0007",       // stale_source: superseded
        "digests/fraud",  // source_missing: it cites a report that never existed
        "wiki/packaging", // unknown
    ])?;

    // curated_memory: a person's own note.
    shop.remember(Memory::new(shop.get("runbooks/webhook-replay")?.text).scope(Scope::Shared))?;

    // generated_unpromoted: whatever an agent writes, until a person promotes it.
    let assistant = store.agent("assistant")?.project("shop")?;
    assistant.remember(Memory::new(shop.get("agents/payments-summary")?.text))?;

    // policy_limited: the lead has granted nothing, so asking for their memory gives only a notice.
    let asking = Caller::from(assistant).with_memory_of("lead", "to learn their preferences");
    let reply = asking.wakeup(Wakeup::new().task("change how failed payments are retried"))?;
    println!("{}", reply.text);

    for trust in Trust::ALL {
        let items = reply.items.iter().filter(|item| item.labels.trust == *trust).map(|item| item.labels.id.as_str());
        let is_noticed = *trust == Trust::PolicyLimited
            && reply.notices.iter().any(|notice| notice.code == NoticeCode::PolicyLimited);
        let shown: Vec<_> = items.chain(is_noticed.then_some("(a notice)")).collect();
        assert!(!shown.is_empty(), "nothing in the package is {trust}");
        println!("{trust:<21} {}", shown.join(", "));
    }
    Ok(())
}
