//! Prints a crate's public items, a line each, from rustdoc's JSON.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("name rustdoc's JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let marks = ["UnwindSafe", "Freeze", "Unpin", "StructuralPartialEq"];
    let is_incidental = |line: &str| line.starts_with("impl") && marks.iter().any(|mark| line.contains(mark));
    let mut is_in_trait = false;
    for line in api.items().map(ToString::to_string) {
        // A trait's methods follow from the line that says that it is implemented.
        if !line.starts_with("pub fn") && !line.starts_with("pub type") {
            is_in_trait = line.starts_with("impl") && line.contains(" for ");
        } else if is_in_trait && line.split('(').next().is_some_and(|name| name.matches("::").count() > 1) {
            continue;
        }
        if !is_incidental(&line) {
            println!("{line}");
        }
    }
    Ok(())
}
