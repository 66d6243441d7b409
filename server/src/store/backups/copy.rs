//! Copies every table of one database, as of one moment, into another that is empty. A backup, a restore and a move are all
//! this. The copy has the source's version of the schema, and a server brings it up to date as it would the source.

use std::{mem, path::Path};

use anyhow::{Context, bail, ensure};

use crate::store::{
    database::{Connection, Database, plain_error, sql},
    nodes::count_layouts,
    schema::{self, MIGRATIONS},
    tables::{BYTES_PER_STATEMENT, ROWS_PER_STATEMENT},
};

/// Others refer to these, so they go first, in this order.
const REFERRED_TO: [&str; 3] = ["generations", "clubs", "layouts"];
/// Who runs a layout is true only of the source.
const NODES: &str = "nodes";
const OWNER: (&str, &str) = ("layouts", "node");

impl Database {
    /// Servers may be using it. The file appears whole or not at all, and only its owner can read it. Gives the
    /// number of layouts.
    pub(crate) async fn back_up(&self, file: &Path) -> anyhow::Result<usize> {
        ensure!(!file.exists(), "{} exists already; give another name", file.display());
        let unwritable = || format!("cannot write {}", file.display());
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(".highball-backup-").tempfile_in(folder);
        let draft = draft.with_context(unwritable)?.into_temp_path();
        let layouts = copy(self, &Self::in_file(&draft)).await?;
        draft.persist_noclobber(file).with_context(unwritable).map(|()| layouts)
    }

    pub(crate) async fn restore(&self, source: &Self) -> anyhow::Result<usize> {
        let _lock = self.lock().with_context(|| format!("cannot write to {self}"))?;
        copy(source, self).await
    }

    /// What a server stored after the copy would be left behind, so none may be running.
    pub(crate) async fn move_to(&self, target: &Self) -> anyhow::Result<usize> {
        ensure!(self.file().is_some(), "--database must be a SQLite file; to leave PostgreSQL, back up and restore");
        let _lock = self.lock().with_context(|| format!("cannot move {self}"))?;
        target.restore(self).await
    }
}

async fn copy(source: &Database, target: &Database) -> anyhow::Result<usize> {
    let (readers, writer) = (source.readers(), target.copy_writer());
    let copied = async {
        let opened = async {
            source.check_reachable().await?;
            let mut from = readers.connect().await.map_err(plain_error)?;
            from.begin_reading().await.map_err(plain_error)?;
            anyhow::Ok((version(&mut from).await?, from))
        };
        let (version, mut from) = opened.await.with_context(|| format!("cannot read {source}"))?;
        let prepared = async {
            target.check_reachable().await?;
            let mut to = writer.connect().await.map_err(plain_error)?;
            prepare(&mut to, version).await.map(|()| to)
        };
        let mut to = prepared.await.with_context(|| format!("cannot write to {target}"))?;
        let layouts = copy_tables(&mut from, &mut to).await.map_err(plain_error);
        from.roll_back().await;
        layouts.with_context(|| format!("cannot copy {source}; nothing has been kept"))
    }
    .await;
    readers.close().await;
    writer.close().await;
    copied
}

async fn version(db: &mut Connection) -> anyhow::Result<i64> {
    let version = schema::version(db).await.map_err(plain_error)?.context("it is not Highball's")?;
    let is_known = highball_migrations::sqlite().version_exists(version);
    ensure!(is_known, "a newer Highball has written it (schema {version})");
    Ok(version)
}

/// It looks before it migrates, so that a database that is refused is left as it was.
async fn prepare(to: &mut Connection, wanted: i64) -> anyhow::Result<()> {
    for table in tables(to).await.map_err(plain_error)? {
        if sql(format!("SELECT 1 FROM {} LIMIT 1", quoted(&table))).finds_any(to).await.map_err(plain_error)? {
            bail!("it has data already, which is never overwritten; give a new, empty database");
        }
    }
    schema::migrate(to, Some(wanted)).await?;
    ensure!(version(to).await? == wanted, "it has the tables of a later release; give a new, empty database");
    Ok(())
}

async fn tables(db: &mut Connection) -> sqlx::Result<Vec<String>> {
    let mut tables = schema::tables(db).await?;
    tables.retain(|table| table != MIGRATIONS && table != NODES);
    tables.sort_by_key(|table| REFERRED_TO.iter().position(|it| it == table).unwrap_or(REFERRED_TO.len()));
    Ok(tables)
}

/// In one transaction. The target's schema says which tables there are, so none can be forgotten.
async fn copy_tables(from: &mut Connection, to: &mut Connection) -> sqlx::Result<usize> {
    to.begin_writing().await?;
    for table in tables(to).await? {
        copy_table(from, to, &table).await?;
    }
    let layouts = count_layouts(to).await?;
    to.commit().await.map(|()| layouts)
}

async fn copy_table(from: &mut Connection, to: &mut Connection, table: &str) -> sqlx::Result<()> {
    let mut rows = from.fetch(sql(format!("SELECT * FROM {}", quoted(table))));
    let (mut columns, mut group, mut bytes) = (Vec::new(), Vec::new(), 0);
    loop {
        let row = rows.next().await?;
        if let Some(row) = &row {
            let mut cells = row.cells()?;
            cells.retain(|(column, _)| (table, *column) != OWNER);
            if columns.is_empty() {
                columns.extend(cells.iter().map(|(column, _)| quoted(column)));
            }
            bytes += cells.iter().map(|(_, value)| value.bytes()).sum::<usize>();
            group.push(Vec::from_iter(cells.into_iter().map(|(_, value)| value)));
        }
        if !group.is_empty() && (row.is_none() || group.len() == ROWS_PER_STATEMENT || bytes >= BYTES_PER_STATEMENT) {
            let insert = sql(format!("INSERT INTO {} ({})", quoted(table), columns.join(", ")));
            insert.values(mem::take(&mut group)).execute(to).await?;
            bytes = 0;
        }
        if row.is_none() {
            return Ok(());
        }
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
