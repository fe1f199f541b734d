//! Receiving problems from the Competitive Companion browser extension.

mod posted;
mod request;
mod store;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use oxhttp::model::header::CONTENT_TYPE;
use oxhttp::model::{Body, HeaderValue, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};

use crate::base::{Result, Text, lock, say};
use request::Refusal;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 32;

/// Stores the problems that are posted to a loopback port, for as long as the process lives.
/// `notify` is called with the address, then for each problem stored and each request refused.
pub fn serve(
    port: u16,
    workspace_root: &Path,
    notify: impl Fn(Result<Text>) + Send + Sync + 'static,
) -> Result<()> {
    let handler = Arc::new(Handler {
        workspace_root: Mutex::new(workspace_root.to_owned()),
        notify: Box::new(notify),
    });
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let cannot_bind = |error: io::Error| say::listen_cannot_bind(wanted, Text::from(error));
    // oxhttp does not say which port the system chose for port 0, so a probe asks first.
    let address = TcpListener::bind(wanted)
        .and_then(|probe| probe.local_addr())
        .map_err(cannot_bind)?;

    // Holding the lock keeps any request from being reported before the address is.
    let startup_lock = lock(&handler.workspace_root);
    let server = handler.listen_on(address).map_err(cannot_bind)?;
    // The extension posts to `localhost`, which may mean IPv6. Not every system has IPv6.
    let _ipv6_server = handler.listen_on((Ipv6Addr::LOCALHOST, address.port()).into());
    (handler.notify)(Ok(say::listen_started(address)));
    drop(startup_lock);
    Ok(server.join()?)
}

struct Handler {
    /// The lock is held while a problem is stored, because a contest's problems all come at once.
    workspace_root: Mutex<PathBuf>,
    notify: Box<dyn Fn(Result<Text>) + Send + Sync>,
}

impl Handler {
    fn listen_on(self: &Arc<Self>, address: SocketAddr) -> io::Result<ListeningServer> {
        let handler = Arc::clone(self);
        Server::new(move |request| handler.respond(request))
            .bind(address)
            .with_global_timeout(TIMEOUT)
            .with_max_concurrent_connections(MOST_CONNECTIONS)
            .spawn()
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let problem = request::read_problem(request);
        request::close_after_reply(request);

        let root = lock(&self.workspace_root);
        let stored = problem.and_then(|problem| {
            store::store(&root, &problem)
                .map_err(|reason| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, reason))
        });
        let response = match &stored {
            Ok(summary) => text_response(StatusCode::OK, summary),
            Err(refusal) => text_response(refusal.status, &refusal.reason),
        };
        (self.notify)(stored.map_err(|refusal| say::listen_refused(refusal.reason)));
        response
    }
}

fn text_response(status: StatusCode, text: &Text) -> Response<Body> {
    let mut response = Response::new(Body::from(format!("{text}\n")));
    *response.status_mut() = status;
    let content_type = HeaderValue::from_static("text/plain; charset=utf-8");
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}
