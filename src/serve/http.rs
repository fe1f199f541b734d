//! The HTTP stack that `serve` and `listen` share, and its bounds on slow clients.

use std::collections::HashMap;
use std::net::{self, IpAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};

use crate::base::model::Size;
use crate::base::{Result, Text, lock, say};

const TIME_FOR_HEADERS: Duration = Duration::from_secs(10);
const TIME_FOR_BODY: Duration = Duration::from_secs(30);
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);
const LARGEST_HEADERS: usize = 32 << 10;
/// Half of the usual limit on open files, since the judge needs the rest.
const MOST_CONNECTIONS: usize = 512;

/// Why a request was not carried out.
pub struct Refusal {
    pub status: StatusCode,
    pub reason: Text,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: Text) -> Self {
        Self { status, reason }
    }

    pub fn bad_request(reason: Text) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }
}

/// The address that a request came from. Each request has one among its extensions.
#[derive(Clone, Copy)]
pub struct Client(pub IpAddr);

/// Answers requests for as long as the process lives.
pub fn serve(listeners: Vec<net::TcpListener>, router: Router) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let connections = Arc::default();
        for listener in listeners {
            listener.set_nonblocking(true)?;
            tokio::spawn(accept(
                TcpListener::from_std(listener)?,
                router.clone(),
                Arc::clone(&connections),
            ));
        }
        std::future::pending().await
    })
}

async fn accept(listener: TcpListener, router: Router, connections: Arc<Mutex<Connections>>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let task = tokio::spawn(converse(stream, Client(peer.ip()), router.clone()));
                lock(&connections).add(peer.ip(), task.abort_handle());
                // A connection that was ended gives its descriptor back only once its task has run.
                tokio::task::yield_now().await;
            }
            // The process is out of descriptors, or the client has already gone.
            Err(_) => sleep(Duration::from_millis(20)).await,
        }
    }
}

async fn converse(mut stream: TcpStream, client: Client, router: Router) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(client);
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(TIME_FOR_HEADERS)
        .max_buf_size(LARGEST_HEADERS);
    let _ = builder
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;
    // To close a socket with unread bytes, such as a refused body, can lose the reply.
    let _ = stream.shutdown().await;
    let _ = timeout(
        TIME_TO_DRAIN,
        tokio::io::copy(&mut stream, &mut tokio::io::sink()),
    )
    .await;
}

/// The open connections, from the oldest.
#[derive(Default)]
struct Connections(Vec<(IpAddr, AbortHandle)>);

impl Connections {
    /// A newcomer is never turned away. The address that has the most connections loses its oldest.
    fn add(&mut self, address: IpAddr, task: AbortHandle) {
        self.0.retain(|(_, task)| !task.is_finished());
        if self.0.len() >= MOST_CONNECTIONS {
            let mut counts = HashMap::<_, usize>::new();
            for (address, _) in &self.0 {
                *counts.entry(*address).or_default() += 1;
            }
            if let Some(oldest) = (0..self.0.len())
                .rev()
                .max_by_key(|at| counts[&self.0[*at].0])
            {
                self.0.remove(oldest).1.abort();
            }
        }
        self.0.push((address, task));
    }
}

/// A body that says it is too large is refused before any of it is read.
pub async fn read_body(body: Body, limit: Size) -> Result<Bytes, Refusal> {
    let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, say::too_large(limit));
    if body.size_hint().lower() > limit.0 {
        return Err(too_large());
    }
    match timeout(
        TIME_FOR_BODY,
        Limited::new(body, limit.0 as usize).collect(),
    )
    .await
    {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::bad_request(say::bad_request())),
        Err(_) => Err(Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            say::request_too_slow(TIME_FOR_BODY.as_secs()),
        )),
    }
}
