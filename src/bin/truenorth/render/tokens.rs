use truenorth::{Timestamp, TokenInfo};

use super::style::{BAD, FAINT, PLACE, paint};

pub fn list(tokens: &[TokenInfo]) -> String {
    let line = |token: &TokenInfo| {
        let end = match token.expires_at {
            Some(time) if time <= Timestamp::now() => paint(BAD, &format!("expired {time:.19}Z")),
            Some(time) => format!("expires {time:.19}Z"),
            None => "does not expire".to_owned(),
        };
        let (id, name) = (paint(FAINT, &token.id), paint(PLACE, &token.name));
        format!("{id}  {name}  {}, made {:.19}Z, {end}\n", token.kind, token.created_at)
    };
    if tokens.is_empty() { "No tokens.".to_owned() } else { tokens.iter().map(line).collect() }
}
