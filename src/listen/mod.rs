//! Receiving problems from the Competitive Companion browser extension.

mod posted;
mod store;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use oxhttp::model::header::{CONNECTION, CONTENT_TYPE, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use posted::Posted;

use crate::model::Size;
use crate::support::decode;
use crate::words::{Result, Text, clip, say};

const LARGEST_BODY: Size = Size::mib(16);
/// A refused body up to this size is still read: closing on unread bytes can lose the reply.
const LARGEST_DRAINED: Size = Size::kib(64);
const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 32;
const EXTENSIONS: [&str; 2] = ["chrome-extension://", "moz-extension://"];

/// Stores the problems that are posted to a loopback port, for as long as the process lives.
/// `tell` hears where it listens, then of each problem stored and each request refused.
pub fn serve(
    port: u16,
    workspace_root: &Path,
    tell: impl Fn(Result<Text>) + Send + Sync + 'static,
) -> Result<()> {
    let inbox = Arc::new(Inbox {
        root: Mutex::new(workspace_root.to_owned()),
        tell: Box::new(tell),
    });
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let cannot = |error: io::Error| say::listen_cannot_bind(wanted, Text::from(error));
    // oxhttp does not say which port the system gave it for 0.
    let address = TcpListener::bind(wanted)
        .and_then(|probe| probe.local_addr())
        .map_err(cannot)?;
    let not_yet = inbox.root();
    let server = inbox.open(address).map_err(cannot)?;
    // The extension posts to `localhost`, which may mean either; not every system has IPv6.
    let _ipv6 = inbox.open((Ipv6Addr::LOCALHOST, address.port()).into());
    (inbox.tell)(Ok(say::listen_started(address)));
    drop(not_yet);
    Ok(server.join()?)
}

struct Inbox {
    /// Locked while a name is chosen and filled: a contest's problems come all at once.
    root: Mutex<PathBuf>,
    tell: Box<dyn Fn(Result<Text>) + Send + Sync>,
}

impl Inbox {
    fn root(&self) -> MutexGuard<'_, PathBuf> {
        self.root.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(self: &Arc<Self>, address: SocketAddr) -> io::Result<ListeningServer> {
        let inbox = Arc::clone(self);
        Server::new(move |request| inbox.answer(request))
            .bind(address)
            .with_global_timeout(TIMEOUT)
            .with_max_concurrent_connections(MOST_CONNECTIONS)
            .spawn()
    }

    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let posted = admit(request);
        // oxhttp reads whatever is left of a body, and closes if the request says so.
        if request
            .body()
            .len()
            .is_none_or(|length| length > LARGEST_DRAINED.0)
        {
            *request.body_mut() = Body::empty();
        }
        request
            .headers_mut()
            .insert(CONNECTION, HeaderValue::from_static("close"));

        let root = self.root();
        let stored = posted.and_then(|posted| {
            store::store(&root, &posted).map_err(|why| (StatusCode::INTERNAL_SERVER_ERROR, why))
        });
        let (status, reply) = match &stored {
            Ok(news) => (StatusCode::OK, news),
            Err((status, why)) => (*status, why),
        };
        let mut response = Response::new(Body::from(format!("{reply}\n")));
        *response.status_mut() = status;
        response.headers_mut().insert(
            CONTENT_TYPE,
            HeaderValue::from_static("text/plain; charset=utf-8"),
        );
        (self.tell)(stored.map_err(|(_, why)| say::listen_refused(why)));
        response
    }
}

fn admit(request: &mut Request<Body>) -> Result<Posted, (StatusCode, Text)> {
    // Any page can make a browser post here, but none can hide or forge its origin.
    let mut origins = request
        .headers()
        .get_all(ORIGIN)
        .iter()
        .map(|value| decode::characters(value.as_bytes()));
    if let Some(page) =
        origins.find(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err((
            StatusCode::FORBIDDEN,
            say::listen_web_page(format!("{:?}", clip(&page, 80))),
        ));
    }
    if request.method() != Method::POST {
        return Err((StatusCode::METHOD_NOT_ALLOWED, say::listen_only_post()));
    }
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, say::too_large(LARGEST_BODY));
    if request
        .body()
        .len()
        .is_some_and(|length| length > LARGEST_BODY.0)
    {
        return Err(too_large);
    }
    match decode::read_within(request.body_mut(), LARGEST_BODY) {
        Err(why) if why == too_large.1 => Err(too_large),
        body => body
            .and_then(|body| Posted::read(&body))
            .map_err(|why| (StatusCode::BAD_REQUEST, why)),
    }
}
