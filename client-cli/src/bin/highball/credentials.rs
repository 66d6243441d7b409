//! Which server and token to use, and the file that remembers them.

use std::{
    env, fs,
    io::{ErrorKind, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, bail};
use etcetera::BaseStrategy;
use highball_client::Client;
use serde::{Deserialize, Serialize};

const DEFAULT_SERVER: &str = "http://127.0.0.1:8080";
const FILE_NAME: &str = "login.json";

/// What the flags and the environment say. An empty value says nothing.
pub(crate) struct Credentials {
    server: Option<String>,
    pub(crate) token: Option<String>,
}

impl Credentials {
    pub(crate) fn new(server: Option<String>, token: Option<String>) -> Self {
        let said = |value: Option<String>| value.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        Self { server: said(server), token: said(token) }
    }

    pub(crate) fn server(&self) -> Result<String> {
        match &self.server {
            Some(server) => Ok(server.clone()),
            None => Ok(Login::load()?.map_or_else(|| DEFAULT_SERVER.to_owned(), |login| login.server)),
        }
    }

    pub(crate) fn client(&self) -> Result<Client> {
        Ok(Client::new(&self.server()?, &self.token_to_use()?)?)
    }

    /// The one given, or else the one remembered for the server.
    pub(crate) fn token_to_use(&self) -> Result<String> {
        let server = self.server()?;
        if let Some(token) = &self.token {
            return Ok(token.clone());
        }
        if let Some(login) = Login::load()? {
            // A remembered token must go to no server but its own. Making a client sends nothing.
            let client = Client::new(&server, &login.token)?;
            if client.server() == login.server {
                return Ok(login.token);
            }
        }
        bail!("you are not logged in to {server}: run `highball login {server}`, or give --token")
    }
}

/// The remembered login.
#[derive(Serialize, Deserialize)]
pub(crate) struct Login {
    /// As `Client::server` spells it.
    pub(crate) server: String,
    pub(crate) token: String,
}

impl Login {
    pub(crate) fn load() -> Result<Option<Self>> {
        // Without a home directory nothing was remembered.
        let Ok(path) = directory().map(|directory| directory.join(FILE_NAME)) else { return Ok(None) };
        match fs::read(&path) {
            // The parser's own message could quote the token.
            Ok(bytes) => serde_json::from_slice(&bytes).ok().map(Some).with_context(|| {
                format!("{} is damaged: run `highball login SERVER` to write it anew", path.display())
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Replaces the file in one step, and says where it is.
    pub(crate) fn save(&self) -> Result<PathBuf> {
        let directory = directory()?;
        let path = directory.join(FILE_NAME);
        let write = || -> Result<()> {
            fs::create_dir_all(&directory)?;
            // A temporary file has mode 0600 from the start.
            let mut file = tempfile::NamedTempFile::new_in(&directory)?;
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Says whether there was anything to forget.
    pub(crate) fn forget() -> Result<bool> {
        let path = directory()?.join(FILE_NAME);
        match fs::remove_file(&path) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error).with_context(|| format!("cannot remove {}", path.display())),
        }
    }
}

fn directory() -> Result<PathBuf> {
    if let Some(directory) = env::var_os("HIGHBALL_CONFIG").filter(|directory| !directory.is_empty()) {
        return Ok(directory.into());
    }
    let base = etcetera::choose_base_strategy().context("set HIGHBALL_CONFIG to a directory for the login")?;
    Ok(base.config_dir().join("highball"))
}
