//! The catalogue, previews and cursors.

use futures_util::future::join_all;
use highball_client::{
    Client, Error,
    protocol::{Code, Command, FrameFormat, NewMember, Role, building::Extension},
};
use highball_tests::{ADMIN, Server, track::Plan};

use crate::{Viewer, railway, throttle};

#[tokio::test]
async fn every_shape_has_a_preview_and_none_changes_the_track() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::line(100.0), "s1").await;
    let before = layout.track().await.unwrap();
    let shapes = Client::new(&server.url, ADMIN).unwrap().shapes().await.unwrap();
    assert!(shapes.iter().any(|shape| shape.id == "turntable"));
    for shape in shapes.iter().filter(|shape| shape.id != "path") {
        let mut piece = Extension::new(&shape.id);
        piece.node = Some("s1.B".into());
        let preview = layout.preview(&Command::Extend(piece)).await.unwrap();
        assert_eq!((preview.problem, preview.change.open_ends.len() + 1), (None, shape.ends.len()), "{}", shape.id);
    }
    let preview = layout.preview(&Command::RemovePiece { piece: "s1".into() }).await.unwrap();
    assert_eq!(preview.problem.unwrap().code, Code::TrackOccupied);
    assert_eq!(layout.track().await.unwrap(), before);
}

#[tokio::test]
async fn a_flood_of_cursors_ends_at_the_last_and_a_cursor_leaves_with_its_builder() {
    let server = Server::start().await;
    let admin = railway(&server, Plan::line(100.0), "s1").await;
    let ann = admin.add_member(&NewMember::new("Ann", Role::Builder)).await.unwrap();
    let mut viewer = Viewer::join(&admin, FrameFormat::None).await;
    let session = Client::new(&server.url, &ann.token).unwrap().layout("club").join(FrameFormat::None).await.unwrap();
    let point = |x: u32| session.send(Command::Point { position: Some([x.into(), 0.0, 0.0]) });

    // These are more than a member may send at once, so some have to wait for their turn.
    for x in 0..40 {
        point(x).await.unwrap();
    }
    let flood: Vec<_> = (40..200).map(point).collect();
    session.send(throttle(1.0)).await.unwrap();
    let outcomes = join_all(flood).await;
    assert!(outcomes.last().unwrap().is_ok() && outcomes.contains(&Err(Error::Unanswered)));
    viewer.until(|mirror| mirror.cursors().get(&ann.id) == Some(&[199.0, 0.0, 0.0])).await;

    session.close().await;
    viewer.until(|mirror| mirror.cursors().is_empty()).await;
}
