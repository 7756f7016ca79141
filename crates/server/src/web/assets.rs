//! The web bundle.

use std::borrow::Cow;
use std::path::{Component, Path};

use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::state::{Assets, ServerState};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors";

/// `DOSTUFF_WEB_DIR` names a folder to serve instead, for work on the UI without a Rust build.
fn load(assets: Assets, path: &str) -> Option<Cow<'static, [u8]>> {
    match std::env::var_os("DOSTUFF_WEB_DIR") {
        None => {
            assets.iter().find(|(name, _)| *name == path).map(|(_, bytes)| Cow::Borrowed(*bytes))
        }
        Some(folder) => {
            let stays_inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            stays_inside.then(|| std::fs::read(Path::new(&folder).join(path)).ok())?.map(Cow::Owned)
        }
    }
}

pub(super) async fn serve(State(state): State<ServerState>, method: Method, uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    let Some(bytes) =
        load(state.assets, path).filter(|_| method == Method::GET || method == Method::HEAD)
    else {
        return (StatusCode::NOT_FOUND, "Not found. The board is at /, and MCP at /mcp.\n")
            .into_response();
    };
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    // The bundler names what is under assets/ by its content.
    let cache = if path.starts_with("assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let ancestors =
        if state.embeddable { "http://127.0.0.1:* http://localhost:*" } else { "'none'" };
    let policy = format!("{POLICY} {ancestors}");
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, cache),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, bytes).into_response()
}
