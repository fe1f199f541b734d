//! Receiving problems from the Competitive Companion browser extension.

mod posted;
mod request;
mod store;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;

use super::http::{self, Refusal};
use crate::base::{Result, Text, lock, say};

/// Stores the problems that are posted to a loopback port, for as long as the process lives.
/// `notify` is called with the address, then for each problem stored and each request refused.
pub fn serve(
    port: u16,
    workspace_root: &Path,
    notify: impl Fn(Result<Text>) + Send + Sync + 'static,
) -> Result<()> {
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let listener = TcpListener::bind(wanted)
        .map_err(|error| say::listen_cannot_bind(wanted, Text::from(error)))?;
    let address = listener.local_addr()?;
    // The extension posts to `localhost`, which may mean IPv6. Not every system has IPv6.
    let listeners = [
        Ok(listener),
        TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())),
    ];
    notify(Ok(say::listen_started(address)));

    // The lock is held while a problem is stored, because a contest's problems all come at once.
    let shared = Arc::new((Mutex::new(workspace_root.to_owned()), notify));
    let respond = move |request: Request| async move {
        let (root, notify) = &*shared;
        let stored = request::read_problem(request).await.and_then(|problem| {
            store::store(&lock(root), &problem)
                .map_err(|why| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, why))
        });
        let response = match &stored {
            Ok(summary) => (StatusCode::OK, format!("{summary}\n")),
            Err(refusal) => (refusal.status, format!("{}\n", refusal.reason)),
        };
        notify(stored.map_err(|refusal| say::listen_refused(refusal.reason)));
        response
    };
    http::serve(
        listeners.into_iter().flatten().collect(),
        Router::new().fallback(respond),
    )
}
