//! Statements and rows that are the same for SQLite and PostgreSQL. Every value is text, a 64-bit integer or null.

use std::{borrow::Cow, fmt::Write, mem};

use derive_more::From;
use sqlx::{
    Arguments, AssertSqlSafe, Column, Decode, Encode, Postgres, Row as _, Sqlite, Type, TypeInfo, postgres::PgRow,
    query::Query, sqlite::SqliteRow,
};

/// A null has a type too, since PostgreSQL prepares a statement for the types of its first values.
#[derive(Clone, From)]
pub(crate) enum Value {
    #[from(i64, Option<i64>)]
    Integer(Option<i64>),
    Text(Option<String>),
}

impl Value {
    /// Of its text.
    pub(crate) fn bytes(&self) -> usize {
        if let Self::Text(Some(text)) = self { text.len() } else { 0 }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        i64::from(flag).into()
    }
}

/// PostgreSQL refuses a NUL. No name has one and JSON escapes it, but a stranger can ask for an id that does.
impl From<Option<String>> for Value {
    fn from(text: Option<String>) -> Self {
        Self::Text(text.map(|text| if text.contains('\0') { text.replace('\0', "\u{fffd}") } else { text }))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Some(text).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Clone + Into<Value>> From<&T> for Value {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

/// One row's values.
macro_rules! values {
    ($($value:expr),*) => { [$(crate::store::database::sql::Value::from($value)),*] };
}
pub(crate) use values;

/// Its parameters are either all `$1`, `$2` and so on, or all made by [`Statement::push`].
#[derive(Clone, Default)]
pub(crate) struct Statement {
    text: Cow<'static, str>,
    values: Vec<Value>,
    pub(super) repeats: bool,
}

/// Nothing that a client sent may be in the text.
pub(crate) fn sql(text: impl Into<Cow<'static, str>>) -> Statement {
    Statement { text: text.into(), ..Statement::default() }
}

impl Statement {
    pub(crate) fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    pub(crate) fn then(mut self, text: &str) -> Self {
        self.text.to_mut().push_str(text);
        self
    }

    /// Adds a parameter at the end. It has no number, since SQLite searches through all those that have.
    pub(crate) fn push(self, before: &str, value: impl Into<Value>) -> Self {
        self.then(before).then("?").bind(value)
    }

    /// Adds the condition that a column has one of these texts, of which there must be some.
    pub(crate) fn among(mut self, column: &str, texts: &[String]) -> Self {
        self = self.then(column);
        for (index, text) in texts.iter().enumerate() {
            self = self.push(if index == 0 { " IN (" } else { ", " }, text);
        }
        self.then(")")
    }

    /// Adds ` VALUES` and the rows, of which there must be some.
    pub(crate) fn values<R: IntoIterator<Item = Value>>(mut self, rows: impl IntoIterator<Item = R>) -> Self {
        let mut opening = " VALUES (";
        for row in rows {
            let mut before = mem::replace(&mut opening, "), (");
            for value in row {
                self = self.push(mem::replace(&mut before, ", "), value);
            }
        }
        self.then(")")
    }

    /// Makes [`Self::advance`] run it until it changes no more rows.
    pub(crate) fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// Of the text that it carries.
    pub(crate) fn bytes(&self) -> usize {
        self.values.iter().map(Value::bytes).sum()
    }

    pub(super) fn for_sqlite(self) -> Query<'static, Sqlite, sqlx::sqlite::SqliteArguments> {
        sqlx::query_with(AssertSqlSafe(self.text), arguments(self.values))
    }

    pub(super) fn for_postgres(self) -> Query<'static, Postgres, sqlx::postgres::PgArguments> {
        let mut parts = self.text.split('?');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (number, part) in (1..).zip(parts) {
            write!(text, "${number}{part}").expect("a string takes any text");
        }
        sqlx::query_with(AssertSqlSafe(text), arguments(self.values))
    }
}

fn arguments<A: Arguments>(values: Vec<Value>) -> A
where
    Option<i64>: Encode<'static, A::Database> + Type<A::Database>,
    Option<String>: Encode<'static, A::Database> + Type<A::Database>,
{
    let mut arguments = A::default();
    arguments.reserve(values.len(), 0);
    for value in values {
        match value {
            Value::Integer(number) => arguments.add(number),
            Value::Text(text) => arguments.add(text),
        }
        .expect("integers, and text of the sizes that are stored, can always be encoded");
    }
    arguments
}

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    /// As `i64`, `&str` or `String`, or an option of one.
    pub(crate) fn get<'r, T>(&'r self, column: &str) -> sqlx::Result<T>
    where
        T: Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres>,
    {
        match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        }
    }

    /// Every column's name and value. Text that has been damaged in a file is mended, so that it stops no backup.
    pub(crate) fn cells(&self) -> sqlx::Result<Vec<(&str, Value)>> {
        match self {
            Self::Sqlite(row) => cells(
                row.columns(),
                "INTEGER",
                |at| row.try_get(at),
                |at| Ok(row.try_get::<Option<&[u8]>, _>(at)?.map(|text| String::from_utf8_lossy(text).into_owned())),
            ),
            Self::Postgres(row) => cells(row.columns(), "INT8", |at| row.try_get(at), |at| row.try_get(at)),
        }
    }

    pub(crate) fn number<T: TryFrom<i64>>(&self, column: &str) -> sqlx::Result<T> {
        let number: i64 = self.get(column)?;
        T::try_from(number).map_err(|_| sqlx::Error::Decode(format!("{column} cannot be {number}").into()))
    }

    pub(crate) fn flag(&self, column: &str) -> sqlx::Result<bool> {
        Ok(self.get::<i64>(column)? != 0)
    }
}

fn cells<'r>(
    columns: &'r [impl Column],
    integer_type: &str,
    integer: impl Fn(usize) -> sqlx::Result<Option<i64>>,
    text: impl Fn(usize) -> sqlx::Result<Option<String>>,
) -> sqlx::Result<Vec<(&'r str, Value)>> {
    let mut cells = Vec::with_capacity(columns.len());
    for (at, column) in columns.iter().enumerate() {
        let value = if column.type_info().name() == integer_type { integer(at)?.into() } else { text(at)?.into() };
        cells.push((column.name(), value));
    }
    Ok(cells)
}
