//! Passes a request, or a whole socket, to another node. That node does all the checking and counting.

use std::{io, pin::pin, time::Duration};

use axum::{
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    response::Response,
};
use futures_util::{
    StreamExt,
    future::{join_all, select},
};
use highball_protocol::{Problem, limits};
use hyper::upgrade::OnUpgrade;
use hyper_util::{
    client::legacy::{self, connect::HttpConnector},
    rt::{TokioExecutor, TokioIo, TokioTimer},
};
use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncWriteExt, BufReader, copy_buf},
    net::{
        TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    time::timeout,
};

use super::{CALLER, Cluster, SECRET};
use crate::{identity::Address, layout::unavailable, socket::tune, store::Node, telemetry};

pub(super) type HttpClient = legacy::Client<HttpConnector, Body>;

/// Frames that wait here cannot be skipped, so a slow client must soon be felt by the owner.
const RECEIVE_BUFFER_BYTES: usize = 64 << 10;
const TOWARDS_OWNER_BYTES: usize = 1 << 10;
const TOWARDS_CLIENT_BYTES: usize = 8 << 10;
/// Shorter than the other node keeps an idle connection.
const IDLE_TIMEOUT: Duration = Duration::from_secs(limits::HEADER_TIMEOUT.as_secs() / 2);

pub(super) fn client() -> HttpClient {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(limits::LEASE));
    connector.set_recv_buffer_size(Some(RECEIVE_BUFFER_BYTES));
    let mut client = legacy::Client::builder(TokioExecutor::new());
    client.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_TIMEOUT).build(connector)
}

impl Cluster {
    /// Gives the node's answer. If that opens a socket, its bytes are carried both ways until either end, or the node, is gone.
    pub(crate) async fn pass(&self, node: &Node, caller: Address, mut request: Request) -> Result<Response, Problem> {
        // The extensions hold the connection's share of the limits, which a socket has to keep.
        let (near, extensions) = (hyper::upgrade::on(&mut request), std::mem::take(request.extensions_mut()));
        let departure = self.departures.entry(node.id).or_default().clone();
        let answer = departure.run_until_cancelled(self.send(node, caller, request)).await.ok_or_else(unavailable)?;
        let mut response = answer.map_err(|error| {
            tracing::debug!(address = node.address, "cannot pass a request on: {error:#}");
            metrics::counter!(telemetry::RELAY_FAILURES).increment(1);
            unavailable()
        })?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let (far, stopping) = (hyper::upgrade::on(&mut response), self.stopping.clone());
            self.connections.spawn(async move {
                let _extensions = extensions;
                stopping.run_until_cancelled(departure.run_until_cancelled(tunnel(near, far))).await;
            });
            return Ok(response.map(|_| Body::empty()));
        }
        remove_hop_headers(response.headers_mut());
        Ok(response.map(|body| Body::from_stream(body.into_data_stream().take_until(departure.cancelled_owned()))))
    }

    /// Makes the same GET of every other node, and gives the answers that are good and come in time.
    pub(crate) async fn gather<T: DeserializeOwned>(
        &self,
        caller: Address,
        path: &'static str,
        headers: &HeaderMap,
    ) -> Result<Vec<T>, Problem> {
        let ask = async |node: &Node| {
            let mut request = Request::new(Body::empty());
            (*request.uri_mut(), *request.headers_mut()) = (Uri::from_static(path), headers.clone());
            request.headers_mut().remove(header::CONTENT_LENGTH);
            let response = self.pass(node, caller, request).await.ok().filter(|it| it.status().is_success())?;
            serde_json::from_slice(&to_bytes(response.into_body(), limits::DOCUMENT_BYTES).await.ok()?).ok()
        };
        let nodes = self.store.nodes().await?;
        let others = nodes.iter().filter(|node| node.secret != self.secret);
        let answers = join_all(others.map(|node| timeout(limits::QUEUE_TIMEOUT, ask(node)))).await;
        Ok(answers.into_iter().flatten().flatten().collect())
    }

    /// `Host` and `Origin` stay as they are, so links and the check of origins come out as they would have here.
    async fn send(&self, node: &Node, caller: Address, request: Request) -> anyhow::Result<Response> {
        let (parts, body) = request.into_parts();
        let path = parts.uri.path_and_query().map_or("/", |path| path.as_str());
        let mut request = Request::builder().method(parts.method).uri(format!("{}{path}", node.address)).body(body)?;
        let headers = request.headers_mut();
        *headers = parts.headers;
        if !headers.contains_key(header::UPGRADE) {
            remove_hop_headers(headers);
        }
        headers.insert(SECRET, HeaderValue::try_from(&node.secret)?);
        headers.insert(CALLER, HeaderValue::try_from(caller.to_string())?);
        Ok(self.client.request(request).await?.map(Body::new))
    }
}

fn remove_hop_headers(headers: &mut HeaderMap) {
    for name in [header::CONNECTION, header::TRANSFER_ENCODING, header::EXPECT] {
        headers.remove(name);
    }
}

async fn tunnel(near: OnUpgrade, far: OnUpgrade) -> Option<()> {
    let near = near.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let far = far.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let (mut client, mut owner) = (near.io.into_inner(), far.io.into_inner());
    tune(&client);
    owner.write_all(&{ near.read_buf }).await.ok()?;
    client.write_all(&{ far.read_buf }).await.ok()?;
    let ((from_client, mut to_client), (from_owner, mut to_owner)) = (client.split(), owner.split());
    let up = copy_to_end(BufReader::with_capacity(TOWARDS_OWNER_BYTES, from_client), &mut to_owner);
    let down = copy_to_end(BufReader::with_capacity(TOWARDS_CLIENT_BYTES, from_owner), &mut to_client);
    // The other side gets time to take the last bytes and close its half, but cannot hold on for ever.
    let (up, down) = (pin!(up), pin!(down));
    let (_, rest) = select(up, down).await.factor_first();
    timeout(limits::CONNECTION_SILENCE, rest).await.ok()?.ok()
}

async fn copy_to_end(mut from: BufReader<ReadHalf<'_>>, to: &mut WriteHalf<'_>) -> io::Result<()> {
    let copied = copy_buf(&mut from, to).await;
    to.shutdown().await.and(copied.map(drop))
}
