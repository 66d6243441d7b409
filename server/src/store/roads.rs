//! The statements that store and read roads and cars.

use highball_protocol::roads::Car;
use highball_sim::{CarRecord, RoadChanges, SavedRoads};
use sqlx::{Row, SqliteConnection, query, sqlite::SqliteRow};

use super::{
    read::{definition, driver, field, parse, rows},
    write::{bind_driver, delete, insert, json},
};

pub(super) async fn write(db: &mut SqliteConnection, layout: &str, changes: &RoadChanges) -> sqlx::Result<()> {
    if changes.is_whole {
        for sql in ["DELETE FROM roads WHERE layout = $1", "DELETE FROM cars WHERE layout = $1"] {
            query(sql).bind(layout).execute(&mut *db).await?;
        }
    }
    delete(db, "roads", "obj_id", layout, &changes.lifted).await?;
    insert(db, "roads (layout, obj_id, definition)", "", &changes.laid, |mut row, road| {
        row.push_bind(layout).push_bind(&road.definition().obj_id).push_bind(json(road.definition()));
    })
    .await?;

    delete(db, "cars", "id", layout, &changes.removed).await?;
    insert(db, "cars (layout, id, definition)", "", &changes.placed, |mut row, model| {
        row.push_bind(layout).push_bind(&model.definition().id).push_bind(json(model.definition()));
    })
    .await?;
    let table = "car_motions (layout, car, road, motion, driver, driver_name, driver_socket)";
    let or_update = "ON CONFLICT (layout, car) DO UPDATE SET road = excluded.road, motion = excluded.motion,
        driver = excluded.driver, driver_name = excluded.driver_name, driver_socket = excluded.driver_socket";
    insert(db, table, or_update, &changes.moved, |mut row, CarRecord { id, road, driver, motion }| {
        row.push_bind(layout).push_bind(id).push_bind(road).push_bind(json(motion));
        bind_driver(&mut row, driver.as_ref());
    })
    .await
}

pub(super) async fn read(db: &mut SqliteConnection, layout: &str) -> sqlx::Result<SavedRoads> {
    let roads = rows(db, "SELECT * FROM roads WHERE layout = $1", layout, |row| definition(row, "obj_id")).await?;
    // An outer join, so that a car without its motion is an error and not a car that vanishes.
    let sql = "SELECT * FROM cars LEFT JOIN car_motions ON car_motions.layout = cars.layout AND car = id
               WHERE cars.layout = $1 ORDER BY id";
    Ok(SavedRoads { roads, cars: rows(db, sql, layout, car).await?, races: field(db, layout, "races").await? })
}

fn car(row: &SqliteRow) -> sqlx::Result<(Car, CarRecord)> {
    let id: String = row.try_get("id")?;
    let motion = parse(&id, row.try_get("motion")?)?;
    Ok((definition(row, "id")?, CarRecord { id, road: row.try_get("road")?, driver: driver(row)?, motion }))
}
