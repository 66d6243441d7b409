//! HTTP as the rest of the library needs it: addresses, TLS, the server's errors, and retries.

use std::{
    fmt,
    io::Write,
    sync::{
        PoisonError, RwLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use highball_protocol::{Code, ErrorBody, Identity, MemberToken, device::NewToken, limits};
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url, header::RETRY_AFTER};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::Mutex;

use crate::{
    Error,
    retry::{Expiry, backoff},
    transport::{self, root_cause},
};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(6 * 3600);

/// Whether a request that failed for a transient reason is sent again.
#[derive(Clone, Copy)]
pub(crate) enum Repeat {
    /// A second copy does no harm.
    Always,
    /// The same, but it goes stale.
    Until(Expiry),
    /// Only if the server certainly did not act on it.
    IfIgnored,
}

/// One server, and the token for it.
pub(crate) struct Http {
    client: reqwest::Client,
    base: Url,
    /// Empty for a visitor.
    token: RwLock<String>,
    /// Held while the token is being replaced.
    rotation: Mutex<()>,
    /// Until the server has answered once, silence more likely means a wrong address than a restart.
    has_answered: AtomicBool,
    /// Random, because a member's command ids must differ across programs and restarts.
    id_prefix: u64,
    ids_made: AtomicU64,
}

/// One failed attempt.
struct Failure {
    error: Error,
    was_ignored: bool,
    retry_after: Duration,
}

fn random() -> Result<u64, Error> {
    getrandom::u64().map_err(|error| Error::Connection(format!("no random numbers: {error}")))
}

impl Http {
    pub(crate) fn new(server: &str, token: Option<&str>) -> Result<Self, Error> {
        if token.is_some_and(|token| token.is_empty() || !token.bytes().all(|byte| (b' '..=b'~').contains(&byte))) {
            return Err(Error::Invalid("a token is one or more printable ASCII characters".into()));
        }
        let base = parse_address(server)?;
        let client = transport::client(&base).map_err(Error::Connection)?;
        let token = RwLock::new(token.unwrap_or_default().to_owned());
        let id_prefix = random()?;
        let (rotation, has_answered, ids_made) = Default::default();
        Ok(Self { client, base, token, rotation, has_answered, id_prefix, ids_made })
    }

    pub(crate) fn new_command_id(&self) -> String {
        format!("{:016x}-{}", self.id_prefix, self.ids_made.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn server(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    pub(crate) fn token(&self) -> String {
        self.token.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) async fn rotate_token(&self) -> Result<MemberToken, Error> {
        let _rotation = self.rotation.lock().await;
        let id = self.get::<Identity>(self.url(["me"])?).await?.member.id;
        // It is chosen here, so that it is not lost with the reply.
        let token = format!("hb_{id}_{:016x}{:016x}", random()?, random()?);
        let new = match self.post(self.url(["me", "token"])?, &NewToken::new(token.clone())).await {
            Err(error) if error.is_transient() => {
                let trial = Self::new(self.server(), Some(&token))?;
                trial.has_answered.store(true, Ordering::Relaxed);
                let new = MemberToken::new(id, token);
                match trial.get::<Identity>(self.url(["me"])?).await {
                    Ok(_) => new,
                    Err(_) => return Err(Error::UnconfirmedToken(new)),
                }
            }
            answered => answered?,
        };
        self.token.write().unwrap_or_else(PoisonError::into_inner).clone_from(&new.token);
        Ok(new)
    }

    /// It waits for a rotation, because the server may close the old token's sockets before it sends the new one.
    pub(crate) async fn has_replaced(&self, token: &str) -> bool {
        let _rotation = self.rotation.lock().await;
        self.token() != token
    }

    /// The address of a route. Each segment is escaped, so that no id can lead to another route.
    pub(crate) fn url<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Result<Url, Error> {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(["api", "v1"]);
            for segment in segments {
                if matches!(segment, "" | "." | "..") || segment.contains(char::is_control) {
                    return Err(Error::Invalid(format!("{segment:?} is not an id")));
                }
                path.push(segment);
            }
        }
        Ok(url)
    }

    pub(crate) fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        let (request, token) = (self.client.request(method, url.clone()), self.token());
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, url: Url) -> Result<T, Error> {
        parse(&self.get_bytes(url).await?)
    }

    pub(crate) async fn get_bytes(&self, url: Url) -> Result<Vec<u8>, Error> {
        self.send(Repeat::Always, || self.request(Method::GET, &url)).await
    }

    /// For a request that makes something new each time.
    pub(crate) async fn post<T: DeserializeOwned>(&self, url: Url, body: &(impl Serialize + Sync)) -> Result<T, Error> {
        self.send_json(Repeat::IfIgnored, Method::POST, url, body).await
    }

    /// The same with no body.
    pub(crate) async fn post_nothing(&self, url: Url) -> Result<Vec<u8>, Error> {
        self.send(Repeat::IfIgnored, || self.request(Method::POST, &url)).await
    }

    pub(crate) async fn delete(&self, url: Url) -> Result<(), Error> {
        self.send(Repeat::IfIgnored, || self.request(Method::DELETE, &url)).await.map(drop)
    }

    pub(crate) async fn send_json<T: DeserializeOwned>(
        &self,
        repeat: Repeat,
        method: Method,
        url: Url,
        body: &(impl Serialize + Sync),
    ) -> Result<T, Error> {
        parse(&self.send(repeat, || self.request(method.clone(), &url).json(body)).await?)
    }

    /// The body of a successful answer.
    pub(crate) async fn send(&self, repeat: Repeat, request: impl Fn() -> RequestBuilder) -> Result<Vec<u8>, Error> {
        let expiry = if let Repeat::Until(expiry) = repeat { expiry } else { Expiry::after(limits::RESEND) };
        let mut waits = backoff();
        loop {
            let Failure { error, was_ignored, retry_after } = match self.fetch(request()).await {
                Ok(body) => return Ok(body),
                Err(failure) => failure,
            };
            let is_safe = was_ignored || !matches!(repeat, Repeat::IfIgnored);
            let may_succeed = error.is_transient() && self.has_answered.load(Ordering::Relaxed);
            match waits.next().map(|wait| wait.max(retry_after)) {
                Some(wait) if is_safe && may_succeed && wait < expiry.left() => tokio::time::sleep(wait).await,
                _ => return Err(error),
            }
            if expiry.has_passed() {
                return Err(error);
            }
        }
    }

    /// One attempt, whose answer is left unread.
    pub(crate) async fn send_once(&self, request: RequestBuilder) -> Result<Response, Error> {
        self.attempt(request).await.map_err(|failure| failure.error)
    }

    /// One attempt, for a body of any size. Gives its length.
    pub(crate) async fn download(&self, url: Url, to: &mut impl Write) -> Result<u64, Error> {
        let mut response = self.send_once(self.request(Method::GET, &url).timeout(DOWNLOAD_TIMEOUT)).await?;
        let mut bytes = 0;
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(&error).error)? {
            to.write_all(&chunk).map_err(|error| Error::Unwritable(error.to_string()))?;
            bytes += chunk.len() as u64;
        }
        Ok(bytes)
    }

    async fn fetch(&self, request: RequestBuilder) -> Result<Vec<u8>, Failure> {
        let body = self.attempt(request).await?.bytes().await;
        body.map(Vec::from).map_err(|error| self.broken(&error))
    }

    async fn attempt(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await.map_err(|error| self.broken(&error))?;
        self.has_answered.store(true, Ordering::Relaxed);
        let status = response.status();
        if status.is_success() || status == StatusCode::SWITCHING_PROTOCOLS {
            return Ok(response);
        }
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let error = match response.json::<ErrorBody>().await {
            Ok(body) => Error::Refused { problem: Box::new(body.problem), problems: body.problems },
            // A proxy in front of a server that is restarting answers like this.
            Err(_) if status.is_server_error() => Error::Connection(format!("{} answered {status}", self.server())),
            Err(_) => Error::Protocol(format!("{} answered {status}, and not as Highball does", self.server())),
        };
        let was_ignored = error.code() == Some(&Code::RateLimited);
        Err(Failure { error, was_ignored, retry_after: Duration::from_secs(seconds.unwrap_or(0)) })
    }

    fn broken(&self, error: &reqwest::Error) -> Failure {
        let what = if error.is_connect() { "cannot reach" } else { "no answer from" };
        let detail = format!("{what} {}: {}", self.server(), root_cause(error));
        Failure { error: Error::Connection(detail), was_ignored: error.is_connect(), retry_after: Duration::ZERO }
    }
}

/// Without the token.
impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Http").field("server", &self.server()).finish_non_exhaustive()
    }
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(Error::unreadable)
}

fn parse_address(server: &str) -> Result<Url, Error> {
    let whole = if server.contains("://") { server.to_owned() } else { format!("http://{server}") };
    let is_plain = |url: &Url| {
        let has_login = !url.username().is_empty() || url.password().is_some();
        matches!(url.scheme(), "http" | "https") && !has_login && url.query().is_none() && url.fragment().is_none()
    };
    let invalid = || Error::Invalid("a server's address looks like http://host:8080 or https://host".into());
    Url::parse(&whole).ok().filter(is_plain).ok_or_else(invalid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_have_one_spelling() {
        for server in ["club.example", "http://CLUB.example:80/", "http://club.example"] {
            assert_eq!(Http::new(server, Some("t")).unwrap().server(), "http://club.example");
        }
        for server in ["", "ftp://club.example", "http://ann:secret@club.example", "http://club.example/?a"] {
            assert!(matches!(Http::new(server, Some("t")), Err(Error::Invalid(_))), "{server}");
        }
    }

    #[test]
    fn an_id_stays_in_its_segment() {
        let http = Http::new("http://club.example/rail/", Some("t")).unwrap();
        assert_eq!(http.url(["layouts", "a/b?c"]).unwrap().path(), "/rail/api/v1/layouts/a%2Fb%3Fc");
        for id in ["", ".", "..", ".\t."] {
            assert!(http.url(["layouts", id]).is_err(), "{id:?}");
        }
    }
}
