use truenorth::{Document, Store};

fn main() -> truenorth::Result<()> {
    let ana = Store::open("knowledge")?.person("ana")?;
    ana.put(Document::new("adr-7", "We retry five times, with backoff.").title("Retries"))?;
    let shop = ana.project("shop").or_else(|_| ana.create_project("shop"))?;
    shop.declare(["adr-7"])?;
    for hit in shop.search("how often do we retry?")?.hits {
        println!("{} [{}] {}", hit.labels.id, hit.labels.trust, hit.snippet);
    }
    Ok(())
}
