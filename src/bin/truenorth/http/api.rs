//! The routes under `/v1`: one for each operation.

use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{Method, Uri};
use axum::routing::{MethodFilter, on};
use axum::{Extension, Router};
use serde_json::{Map, Value};
use truenorth::Result;

use super::admission::Admitted;
use super::reply::{self, Refusal};
use super::workers::{Workers, call_as};
use crate::input::invalid;
use crate::operations::arguments::Arguments;
use crate::operations::{Effect, GROUPS, Signature};

pub fn path(signature: &Signature) -> String {
    format!("/v1/{}", signature.route)
}

/// Every route takes `POST`, and those that only read take `GET` too.
pub fn takes_get(signature: &Signature) -> bool {
    signature.effect == Effect::Reads
}

pub fn routes(workers: &Workers) -> Router {
    let mut router = Router::new();
    for &route in GROUPS.iter().flat_map(|(_, routes)| *routes) {
        let (signature, workers) = (route.signature(), workers.clone());
        let handler = async move |Extension(admitted): Extension<Admitted>, method: Method, uri: Uri, body: Bytes| {
            let work = move || {
                let arguments = Arguments::check(signature.parameters, given(&method, &uri, &body)?)?;
                call_as(&admitted, arguments, usize::MAX, |call| route.answer(call))
            };
            workers.run(signature.effect, work).await.map(reply::json).map_err(Refusal::from)
        };
        let methods = if takes_get(signature) { MethodFilter::POST.or(MethodFilter::GET) } else { MethodFilter::POST };
        router = router.route(&path(signature), on(methods, handler));
    }
    // Admission has bounded it.
    router.layer(DefaultBodyLimit::disable())
}

/// The arguments: a `POST`'s body, or a `GET`'s query. Any in the other place are refused, so that none is ignored.
fn given(method: &Method, uri: &Uri, body: &[u8]) -> Result<Map<String, Value>> {
    let (query, body) =
        (uri.query().unwrap_or_default(), body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body).trim_ascii());
    match (method == Method::POST, query.is_empty(), body.is_empty()) {
        (_, true, true) => Ok(Map::new()),
        (true, true, false) => match serde_json::from_slice(body) {
            Ok(Value::Object(arguments)) => Ok(arguments),
            Ok(_) => Err(invalid(r#"the body must be one JSON object, such as {"query": "retries"}"#)),
            Err(error) => Err(invalid(format!("the body is not valid JSON ({error}); send one object, in UTF-8"))),
        },
        (false, false, true) => {
            let pairs = form_urlencoded::parse(query.as_bytes());
            Ok(pairs.map(|(name, value)| (name.into_owned(), value.into())).collect())
        }
        _ => {
            Err(invalid("a POST takes its arguments in a JSON body, and a GET takes them in the URL; do not mix them"))
        }
    }
}
