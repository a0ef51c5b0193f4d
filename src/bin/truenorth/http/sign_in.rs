//! The one-time link by which whoever started the server signs in to the Control Tower.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::response::Response;
use axum::routing::post;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use truenorth::{Caller, CallerKind, Error, ErrorKind, Result};

use super::reply::{self, Refusal};
use super::source::Source;

pub const LINK_MINUTES: u64 = 15;
const SIGNED_IN_FOR: Duration = Duration::from_hours(12);
const BODY_BYTES: usize = 1024;

enum Link {
    None,
    /// The code's hash, since hashes compare in constant time.
    Offered(blake3::Hash, Instant),
    /// The id of the token that it was exchanged for.
    Used(String),
}

pub struct SignIn {
    source: Source,
    name: String,
    kind: CallerKind,
    link: Mutex<Link>,
}

impl SignIn {
    pub fn new(source: Source, operator: &Caller) -> Self {
        Self { source, name: operator.name().to_owned(), kind: operator.kind(), link: Mutex::new(Link::None) }
    }

    /// Makes the link's code. Until this is called, no code works.
    pub fn offer(&self) -> Result<String> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| std::io::Error::other(error.to_string()))?;
        let code = format!("{:032x}", u128::from_le_bytes(random));
        let until = Instant::now() + Duration::from_mins(LINK_MINUTES);
        *self.link.lock() = Link::Offered(blake3::hash(code.as_bytes()), until);
        Ok(code)
    }

    /// Gives an ordinary token, so that `token list` shows it and `token revoke` ends it.
    fn exchange(&self, code: &str) -> Result<String> {
        let mut link = self.link.lock();
        if !matches!(*link, Link::Offered(hash, until) if hash == blake3::hash(code.as_bytes()) && Instant::now() < until)
        {
            let message = "this sign-in link is used, expired or wrong; start `serve` again, or sign in with a token";
            return Err(Error::new(ErrorKind::Unauthenticated, message));
        }
        let expires = Some((SystemTime::now() + SIGNED_IN_FOR).into());
        let made = self.source.current().store.admin().create_token(&self.name, self.kind, expires)?;
        *link = Link::Used(made.info.id);
        Ok(made.token)
    }

    /// Revokes the token that the link gave, unless somebody already has.
    pub fn end(&self) -> Result<()> {
        let Link::Used(id) = std::mem::replace(&mut *self.link.lock(), Link::None) else { return Ok(()) };
        match self.source.current().store.admin().revoke_tokens(&self.name, Some(&id)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

#[derive(Default, Deserialize)]
struct Offer {
    code: String,
}

async fn exchange(
    State(sign_in): State<Arc<SignIn>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Refusal> {
    let offer: Offer = body.ok().and_then(|body| serde_json::from_slice(&body).ok()).unwrap_or_default();
    let token = tokio::task::spawn_blocking(move || sign_in.exchange(&offer.code)).await;
    Ok(reply::json(json!({ "token": token.map_err(|error| Error::from(std::io::Error::from(error)))?? }).to_string()))
}

pub fn routes(sign_in: Arc<SignIn>) -> Router {
    Router::new().route("/sign-in", post(exchange)).layer(DefaultBodyLimit::max(BODY_BYTES)).with_state(sign_in)
}
