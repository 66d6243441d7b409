//! How a world lies in the rows of its generation: the statements that store its changes, and those that read it back.

use highball_protocol::{Look, document::Piece, scenery::Scenery};
use highball_sim::{
    CarRecord, Changes, Driver, Field, Header, Micrometres, Motion, RoadChanges, SavedFields, SavedRailway, SavedRoads,
    SavedWorld, SocketId, Speed, TrainRecord,
};
use serde::de::DeserializeOwned;

use super::{
    database::{Connection, Row, Statement, sql},
    generations::Generation,
    journal,
    tables::{CAR_MOTIONS, CARS, FIELDS, JsonRow, MOTIONS, PIECES, ROADS, SCENERY, TRAINS, Table},
};

/// Nothing is serialised until its statement is asked for. A world that is new must be given an empty generation.
pub(super) fn statements(generation: Generation, changes: &Changes) -> impl Iterator<Item = Statement> {
    let Changes { railway, roads, fields, journal, .. } = changes;
    let whole = railway.track.iter();
    let pieces = whole.clone().flat_map(|track| track.definitions()).map(|piece| piece_row(&piece));
    let scenery = whole.flat_map(|track| track.scenery()).map(scenery_row);
    let trains = railway.placed.iter().map(|consist| consist.definition()).map(|train| JsonRow::new(&train.id, &train));
    PIECES
        .put(generation, pieces)
        .chain(SCENERY.put(generation, scenery))
        .chain(PIECES.delete(generation, &railway.lifted))
        .chain(PIECES.put(generation, railway.pieces.iter().map(piece_row)))
        .chain(SCENERY.delete(generation, &railway.removed_scenery))
        .chain(SCENERY.put(generation, railway.added_scenery.iter().map(scenery_row)))
        .chain(TRAINS.delete(generation, &railway.removed))
        .chain(MOTIONS.delete(generation, &railway.removed))
        .chain(TRAINS.put(generation, trains))
        .chain(MOTIONS.put(generation, by_id(&railway.moved, |train| &train.id).map(motion_row)))
        .chain(road_statements(generation, roads))
        .chain(journal::statements(generation, journal))
        .chain(FIELDS.put(generation, fields.iter().map(field_row)))
}

fn road_statements(generation: Generation, changes: &RoadChanges) -> impl Iterator<Item = Statement> {
    let roads = changes.laid.iter().map(|road| JsonRow::new(&road.definition().obj_id, road.definition()));
    let cars = changes.placed.iter().map(|model| JsonRow::new(&model.definition().id, model.definition()));
    ROADS
        .delete(generation, &changes.lifted)
        .chain(ROADS.put(generation, roads))
        .chain(CARS.delete(generation, &changes.removed))
        .chain(CAR_MOTIONS.delete(generation, &changes.removed))
        .chain(CARS.put(generation, cars))
        .chain(CAR_MOTIONS.put(generation, by_id(&changes.moved, |car| &car.id).map(car_motion_row)))
}

/// Rows are found more quickly in the order of their index.
fn by_id<T>(records: &[T], id: fn(&T) -> &String) -> impl Iterator<Item = &T> {
    let mut records = Vec::from_iter(records);
    records.sort_by(|one, other| id(one).cmp(id(other)));
    records.into_iter()
}

fn piece_row((ordinal, piece): &(u64, Piece)) -> JsonRow {
    JsonRow { ordinal: Some(*ordinal as i64), ..JsonRow::new(piece.obj_id(), piece) }
}

fn scenery_row(scenery: &Scenery) -> JsonRow {
    JsonRow::new(&scenery.id, scenery)
}

fn field_row(field: &Field) -> JsonRow {
    JsonRow { id: field.name.to_owned(), definition: field.json(), ordinal: None }
}

/// One value and not a column for each part, since binding and updating columns is most of what a checkpoint costs.
fn motion_row(TrainRecord { id, edge, ess, is_a_to_b, motion, driver, autopilot }: &TrainRecord) -> JsonRow {
    let (Motion { throttle, rolling, outstanding, by_hand }, driver) = (motion, driver.as_ref().map(stored_driver));
    JsonRow::new(id, &(edge, ess.0, is_a_to_b, throttle.0, rolling.0, outstanding.0, by_hand.0, driver, autopilot))
}

fn train_record(id: &str, json: &str) -> sqlx::Result<TrainRecord> {
    let (edge, ess, is_a_to_b, throttle, rolling, outstanding, by_hand, driven_by, autopilot) = parse(id, json)?;
    let motion = Motion {
        throttle: Speed(throttle),
        rolling: Speed(rolling),
        outstanding: Micrometres(outstanding),
        by_hand: Speed(by_hand),
    };
    Ok(TrainRecord {
        id: id.to_owned(),
        edge,
        ess: Micrometres(ess),
        is_a_to_b,
        motion,
        driver: driver(driven_by),
        autopilot,
    })
}

fn car_motion_row(CarRecord { id, road, driver, motion }: &CarRecord) -> JsonRow {
    JsonRow::new(id, &(road, motion, driver.as_ref().map(stored_driver)))
}

fn car_record(id: &str, json: &str) -> sqlx::Result<CarRecord> {
    let (road, motion, driven_by) = parse(id, json)?;
    Ok(CarRecord { id: id.to_owned(), road, driver: driver(driven_by), motion })
}

fn stored_driver(Driver { member, name, socket }: &Driver) -> (&str, &str, Option<u64>) {
    (member, name, socket.map(|socket| socket.0))
}

fn driver(stored: Option<(String, String, Option<u64>)>) -> Option<Driver> {
    stored.map(|(member, name, socket)| Driver { member, name, socket: socket.map(SocketId) })
}

pub(super) async fn read(db: &mut Connection, layout: &str) -> sqlx::Result<SavedWorld> {
    let layout = sql("SELECT * FROM layouts WHERE id = $1").bind(layout);
    let (header, generation) = layout.one(db, |row| Ok((header(row)?, Generation(row.get("generation")?)))).await?;
    let pieces = sql("SELECT * FROM pieces WHERE generation = $1 ORDER BY ordinal").bind(generation.0);
    let pieces = pieces.all(db, |row| Ok((row.number::<u64>("ordinal")?, definition::<Piece>(row)?))).await?;
    let (ordinals, pieces) = pieces.into_iter().unzip();
    let fields = sql("SELECT id, definition FROM fields WHERE generation = $1").bind(generation.0);
    let fields = fields.all(db, |row| Ok((row.get("id")?, row.get("definition")?))).await?;
    let fields = SavedFields(fields.into_iter().collect());
    let scenery = definitions(db, generation, SCENERY).await?;
    let trains = movers(db, generation, [TRAINS, MOTIONS], train_record).await?;
    let roads = definitions(db, generation, ROADS).await?;
    let cars = movers(db, generation, [CARS, CAR_MOTIONS], car_record).await?;
    let (railway, roads) = (SavedRailway { pieces, ordinals, scenery, trains }, SavedRoads { roads, cars });
    Ok(SavedWorld { header, railway, roads, fields, journal: journal::read(db, generation).await? })
}

fn header(row: &Row) -> sqlx::Result<Header> {
    Ok(Header {
        name: row.get("name")?,
        tick_rate: row.number("tick_rate")?,
        look: row.get::<&str>("look")?.parse::<Look>().map_err(|error| sqlx::Error::Decode(error.into()))?,
        tick: row.number("tick")?,
        paused: row.flag("paused")?,
    })
}

async fn definitions<T: DeserializeOwned>(
    db: &mut Connection,
    generation: Generation,
    table: Table,
) -> sqlx::Result<Vec<T>> {
    let text = format!("SELECT id, definition FROM {} WHERE generation = $1 ORDER BY id", table.name);
    sql(text).bind(generation.0).all(db, definition).await
}

async fn movers<T: DeserializeOwned, R>(
    db: &mut Connection,
    generation: Generation,
    tables: [Table; 2],
    record: fn(&str, &str) -> sqlx::Result<R>,
) -> sqlx::Result<Vec<(T, R)>> {
    let [movers, motions] = tables.map(|table| table.name);
    // An outer join, so that one without its motion is an error and does not vanish.
    let text = format!(
        "SELECT id, {movers}.definition, COALESCE({motions}.definition, '') AS motion
         FROM {movers} LEFT JOIN {motions} USING (generation, id) WHERE generation = $1 ORDER BY id"
    );
    let mover = |row: &Row| Ok((definition(row)?, record(row.get("id")?, row.get("motion")?)?));
    sql(text).bind(generation.0).all(db, mover).await
}

fn definition<T: DeserializeOwned>(row: &Row) -> sqlx::Result<T> {
    parse(row.get("id")?, row.get("definition")?)
}

fn parse<T: DeserializeOwned>(name: &str, json: &str) -> sqlx::Result<T> {
    serde_json::from_str(json).map_err(|error| sqlx::Error::Decode(format!("{name}: {error}").into()))
}
