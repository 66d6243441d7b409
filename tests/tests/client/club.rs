//! The mirror through an operating evening, and a token that changes under a session.

use highball_client::{
    Client, Layout, Update,
    protocol::{Code, Command, Event, FrameFormat, MemberChange, NewMember, Request, Role, state::State},
};
use highball_tests::{Server, assert_near, track::Plan};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use crate::{Viewer, railway, throttle};

/// Without what the mirror does not promise to follow.
fn comparable(state: &State) -> Value {
    let mut state = json!(state);
    state["tick"].take();
    state.pointer_mut("/switchList/seconds").map(Value::take);
    for train in state["trains"].as_array_mut().unwrap() {
        train["vehicles"].as_array_mut().unwrap().iter_mut().for_each(|vehicle| _ = vehicle["transformation"].take());
    }
    state
}

async fn assert_mirrored(viewer: &mut Viewer, layout: &Layout, after: &Value) {
    // Events come in order, so this one follows all that came before.
    layout.command(Command::SetLook { look: Some(Default::default()), piece: Some("s1".into()) }).await.unwrap();
    layout.command(Command::SetLook { look: None, piece: Some("s1".into()) }).await.unwrap();
    while !matches!(viewer.next().await.unwrap(), Update::Event(Event::LookChanged { look: None, .. })) {}
    let fresh = layout.state_without_axles().await.unwrap();
    assert_eq!(comparable(viewer.mirror.state()), comparable(&fresh), "after {after}");
}

#[tokio::test]
async fn the_mirror_equals_a_fresh_state_after_every_kind_of_change() {
    let server = Server::start().await;
    let admin = railway(&server, Plan::fork(), "s1").await;
    admin.command(Command::Pause {}).await.unwrap();
    let ann = admin.add_member(&NewMember::new("Ann", Role::Owner)).await.unwrap();
    let layout = Client::new(&server.url, &ann.token).unwrap().layout("club");
    let mut viewer = Viewer::join(&layout, FrameFormat::Json).await;
    let vans = json!([{ "id": "v1", "stock": "van" }, { "id": "v2", "stock": "van" }]);
    for command in [
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } }),
        json!({ "type": "placeTrain", "train": { "id": "Vans", "edge": "s1", "ess": 35, "isAtoB": false, "vehicles": vans } }),
        json!({ "type": "namePiece", "piece": "t1", "name": "Junction" }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }),
        json!({ "type": "setLook", "look": "toy" }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }),
        json!({ "type": "setSpot", "spot": { "id": "dock", "name": "Dock", "edges": ["branch"] } }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Old Mill", "edges": ["main"] } }),
        json!({ "type": "dealJobs", "seed": 1 }),
        json!({ "type": "throttle", "train": "a", "speed": 5 }),
        json!({ "type": "step", "ticks": 120 }),
        json!({ "type": "couple", "train": "a", "end": "front" }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar", "colour": "#102030" } }),
        json!({ "type": "uncouple", "train": "a", "after": "v2", "leave": "front" }),
        json!({ "type": "throttle", "train": "a", "speed": -5 }),
        json!({ "type": "step", "ticks": 10 }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } }),
        json!({ "type": "stopAll" }),
        json!({ "type": "step", "ticks": 1 }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": false }),
        json!({ "type": "namePiece", "piece": "t1", "name": null }),
        json!({ "type": "removeSpot", "spot": "dock" }),
        json!({ "type": "clearJobs" }),
        json!({ "type": "extend", "shape": "wye", "objId": "y", "node": "main.B" }),
        json!({ "type": "namePiece", "piece": "y", "name": "Wye" }),
        json!({ "type": "setLook", "piece": "y", "look": "concrete" }),
        json!({ "type": "toggle", "switch": "y.Switch" }),
        json!({ "type": "lockSwitch", "switch": "y.Switch", "locked": true }),
        json!({ "type": "setHeight", "node": "y.A", "height": 1 }),
        json!({ "type": "removePiece", "piece": "y" }),
        json!({ "type": "undo" }),
        json!({ "type": "insertTurnout", "edge": "main", "ess": 40, "side": "right" }),
        json!({ "type": "undo" }),
        json!({ "type": "removePiece", "piece": "main" }),
        json!({ "type": "undo" }),
    ] {
        layout.command(Request::from_json(&command.to_string()).unwrap().command).await.unwrap();
        assert_mirrored(&mut viewer, &admin, &command).await;
    }

    let mut change = MemberChange::default();
    (change.name, change.role) = (Some("Anne".into()), Some(Role::Driver));
    let anne = admin.change_member(&ann.id, &change).await.unwrap();
    assert_mirrored(&mut viewer, &admin, &json!(change)).await;
    assert_eq!(viewer.mirror.member(), Some(&anne));
    assert_eq!(viewer.mirror.present(), admin.present().await.unwrap());
}

#[tokio::test]
async fn axles_stay_in_the_mirror_when_a_train_that_faces_the_other_way_is_coupled() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::line(200.0), "s1").await;
    let vehicles = json!([{ "id": "b1", "stock": "boxcar" }, { "id": "b2", "stock": "hopper" }]);
    let train = json!({ "id": "b", "edge": "s1", "ess": 30, "isAtoB": false, "vehicles": vehicles });
    server.at("club").command(json!({ "type": "placeTrain", "train": train })).await;
    let mut viewer = Viewer::join(&layout, FrameFormat::Json).await;
    let couple = json!({ "type": "couple", "train": "a", "end": "front" });
    for (command, trains) in [(couple, 1), (json!({ "type": "uncouple", "train": "a", "after": "b2" }), 2)] {
        server.at("club").command(command).await;
        // This stops at the event, before any frame with the new handles.
        viewer.until(|mirror| mirror.trains().count() == trains).await;
        for train in layout.state().await.unwrap().trains {
            let axles = train.vehicles.iter().flat_map(|vehicle| &vehicle.axles).map(|axle| axle.transformation);
            assert_near(viewer.mirror.axles(&train.id), axles.collect::<Vec<_>>(), 1e-6);
            assert_eq!(viewer.mirror.train_with_handle(train.handle).unwrap().id, train.id);
        }
    }
}

#[tokio::test]
async fn a_session_outlives_its_own_client_s_new_token_and_no_other() {
    let server = Server::start().await;
    let admin = railway(&server, Plan::line(200.0), "s1").await;
    let ann = admin.add_member(&NewMember::new("Ann", Role::Driver)).await.unwrap();
    let [client, elsewhere] = [(); 2].map(|()| Client::new(&server.url, &ann.token).unwrap());
    let mut viewer = Viewer::join(&client.layout("club"), FrameFormat::None).await;
    let mut other = Viewer::join(&elsewhere.layout("club"), FrameFormat::None).await;

    client.rotate_token().await.unwrap();
    assert_eq!(other.ending().await.code(), Some(&Code::Unauthorized));
    viewer.until(|mirror| !mirror.is_connected()).await;
    viewer.until(|mirror| mirror.is_connected()).await;
    viewer.session.send(throttle(1.0)).await.unwrap();

    admin.rotate_member_token(&ann.id).await.unwrap();
    assert_eq!(viewer.ending().await.code(), Some(&Code::Unauthorized));
}

#[tokio::test]
async fn a_new_token_is_not_lost_with_its_reply() {
    let server = Server::start().await;
    let admin = railway(&server, Plan::line(200.0), "s1").await;
    let old = admin.add_member(&NewMember::new("One", Role::Driver)).await.unwrap().token;
    let (listener, address) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), server.address().to_owned());
    let client = Client::new(&listener.local_addr().unwrap().to_string(), &old).unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far = TcpStream::connect(&address).await.unwrap();
            tokio::spawn(async move {
                let (mut request, mut reply, mut is_rotating) = ([0; 4096], [0; 4096], false);
                loop {
                    tokio::select! {
                        Ok(length @ 1..) = near.read(&mut request) => {
                            is_rotating |= request.starts_with(b"POST /api/v1/me/token");
                            far.write_all(&request[..length]).await.unwrap();
                        }
                        Ok(length @ 1..) = far.read(&mut reply) => match is_rotating {
                            true => break,
                            false => near.write_all(&reply[..length]).await.unwrap(),
                        },
                        else => break,
                    }
                }
            });
        }
    });
    let new = client.rotate_token().await.unwrap().token;
    let name_by = async |token| Client::new(&server.url, token).unwrap().identity().await.ok().map(|me| me.member.name);
    assert_eq!([name_by(&old).await, name_by(&new).await], [None, Some("One".to_owned())]);
}
