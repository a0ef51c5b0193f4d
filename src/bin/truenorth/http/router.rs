//! Which routes there are, which of them need a token, and what every response carries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use tracing::Instrument;
use truenorth::ErrorKind;

use super::address::Addresses;
use super::admission::{self, Admission};
use super::reply::{self, Refusal};
use super::sign_in::{self, SignIn};
use super::workers::Workers;
use super::{api, mcp, openapi, tower};

/// The page loads only its own files, and the browser refuses it any way of turning text into markup or script.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const PRECAUTIONS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn router(
    addresses: Addresses,
    admission: Admission,
    workers: Workers,
    sign_in: Arc<SignIn>,
    patience: Duration,
) -> Router {
    let by_token = api::routes(&workers)
        .merge(mcp::routes(workers))
        .route("/v1/{*unknown}", any(no_route))
        .method_not_allowed_fallback(wrong_method)
        .route_layer(from_fn_with_state(admission, admission::admit));
    let description = Bytes::from(openapi::description().to_string());
    // None of these holds anything of the store.
    let open = tower::routes()
        .merge(sign_in::routes(sign_in))
        .route("/healthz", get(async || reply::json(r#"{"status":"ok"}"#)))
        .route("/openapi.json", get(async move || reply::json(description)))
        .method_not_allowed_fallback(wrong_method);
    by_token
        .merge(open)
        .fallback(no_route)
        .layer(from_fn_with_state(patience, deadline))
        .layer(from_fn_with_state(Arc::new(addresses), every_request))
}

async fn no_route() -> Refusal {
    Refusal::new(ErrorKind::NotFound, "there is no such route; /openapi.json describes those that there are")
}

async fn wrong_method() -> Refusal {
    Refusal::new(
        ErrorKind::InvalidInput,
        "this route does not take that method; the header `Allow` names those it does",
    )
    .status(StatusCode::METHOD_NOT_ALLOWED)
}

async fn deadline(State(patience): State<Duration>, request: Request, next: Next) -> Result<Response, Refusal> {
    tokio::time::timeout(patience, next.run(request)).await.map_err(|_| {
        let advice = "a write that had begun may still take effect, whole, so look before you repeat it";
        Refusal::new(ErrorKind::Busy, format!("the request took over {} seconds; {advice}", patience.as_secs()))
    })
}

async fn every_request(State(addresses): State<Arc<Addresses>>, request: Request, next: Next) -> Response {
    // The route's pattern and never the URL, which can hold a query.
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let span = tracing::info_span!("request", method = %request.method(), route, caller = tracing::field::Empty);
    let began = Instant::now();
    let mut response = match addresses.check(request.headers()) {
        Ok(()) => next.run(request).instrument(span.clone()).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend(PRECAUTIONS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    let (status, took_us) = (response.status().as_u16(), began.elapsed().as_micros() as u64);
    if response.status().is_server_error() {
        tracing::warn!(parent: &span, status, took_us, "failed");
    } else {
        tracing::info!(parent: &span, status, took_us, "answered");
    }
    response
}
