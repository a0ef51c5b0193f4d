//! Whether a request is meant for this server, and comes from its own page if from any.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Uri, header};
use truenorth::ErrorKind;

use super::reply::Refusal;

#[derive(Clone)]
pub struct PublicUrl {
    host: String,
    /// As a browser writes it: in lower case, and without a default port.
    origin: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let advice = "write a scheme and a host, such as https://kb.example.com";
        let url: Uri = text.to_lowercase().parse().map_err(|_| advice)?;
        let (Some(scheme @ ("http" | "https")), Some(host)) = (url.scheme_str(), url.host()) else {
            return Err(advice);
        };
        let port = url.port_u16().filter(|port| *port != if scheme == "https" { 443 } else { 80 });
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Ok(Self { host: host.to_owned(), origin: format!("{scheme}://{host}{port}") })
    }
}

impl PublicUrl {
    pub fn is_encrypted(&self) -> bool {
        self.origin.starts_with("https:")
    }
}

pub struct Addresses {
    public: Vec<PublicUrl>,
}

/// The value of a header that is given once, in lower case.
fn sole(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok().map(str::to_ascii_lowercase)
}

impl Addresses {
    pub fn new(public: Vec<PublicUrl>) -> Self {
        Self { public }
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let refused = |what: &str| {
            let advice = "if that is its address, start `serve` with --public-url";
            Refusal::new(ErrorKind::Forbidden, format!("the request's {what} is not this server's; {advice}"))
        };
        let host = sole(headers, header::HOST).filter(|host| self.answers_to(host)).ok_or_else(|| refused("Host"))?;
        let is_ours = |origin: String| {
            origin.strip_prefix("http://") == Some(&host) || self.public.iter().any(|url| url.origin == origin)
        };
        let passes = !headers.contains_key(header::ORIGIN) || sole(headers, header::ORIGIN).is_some_and(is_ours);
        if passes { Ok(()) } else { Err(refused("Origin")) }
    }

    /// A stranger's page can point its own name at this server. It cannot do so with an address, or with `localhost`.
    fn answers_to(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let name = authority.host();
        name == "localhost"
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.public.iter().any(|url| url.host == name)
    }
}
