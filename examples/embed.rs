//! Embeds truenorth: write documents, declare what is true, and search. Run it with `cargo run --example embed`.

use truenorth::{Document, Store, Visibility};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = tempfile::tempdir()?;
    let store = Store::open(&directory)?;

    let lead = store.person("lead")?;
    lead.batch(|batch| {
        batch.put(Document::new("adr-3", "A failed payment is retried three times.").superseded_by("adr-7"))?;
        batch.put(Document::new("adr-7", "A failed payment is retried five times, with backoff."))?;
        batch.put(Document::new("myths", "- A failed payment is retried forever."))
    })?;

    let shop = lead.create_project("shop")?;
    shop.declare(["adr-7"])?;
    shop.refute(["myths"])?;
    shop.add_member("assistant")?;

    // Whatever an agent writes is labelled as generated.
    let assistant = store.agent("assistant")?;
    assistant.put(Document::new("summary", "Failed payments are retried twice.").visibility(Visibility::Public))?;

    let reply = assistant.project("shop")?.search("how often is a failed payment retried?")?;
    for hit in &reply.hits {
        println!("{} [{}, {}] {}", hit.labels.id, hit.labels.trust, hit.labels.authority, hit.snippet);
        if !hit.replaces.is_empty() {
            println!("  replaces {}", hit.replaces.join(", "));
        }
    }
    for entry in &reply.refuted {
        println!("known to be false: {}", entry.text);
    }
    Ok(())
}
