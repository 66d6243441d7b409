//! The handlers, by feature. Each is registered once, which gives both its route and its OpenAPI description.

mod backdrop;
mod backup;
mod clubs;
#[cfg(debug_assertions)]
mod debug_panic;
mod devices;
mod history;
mod invitations;
mod jobs;
mod layouts;
mod look_back;
mod members;
mod monitoring;
mod operations;
mod operations_files;
mod pairings;
mod railway;
mod recording;
mod roads;
mod schematic;
mod sign_ins;
mod signalling;
mod track;
mod train_graph;
mod websocket;

use std::sync::Arc;

use utoipa_axum::{router::OpenApiRouter, routes};

use crate::app::App;

pub(super) fn all() -> OpenApiRouter<Arc<App>> {
    let version_1 = OpenApiRouter::new()
        .routes(routes!(members::identify))
        .routes(routes!(members::replace_own_token))
        .routes(routes!(devices::list_devices, devices::make_device_link))
        .routes(routes!(devices::revoke_device))
        .routes(routes!(devices::preview_device_link))
        .routes(routes!(devices::accept_device_link))
        .routes(routes!(sign_ins::exchange_sign_ins))
        .routes(routes!(invitations::raise_role))
        .routes(routes!(backup::get_backup))
        .routes(routes!(jobs::list_stock))
        .routes(routes!(layouts::list_layouts))
        .routes(routes!(layouts::get_layout, layouts::put_layout, layouts::delete_layout))
        .routes(routes!(layouts::get_document))
        .routes(routes!(layouts::export_layout))
        .routes(routes!(websocket::open_socket))
        .routes(routes!(track::get_track))
        .routes(routes!(track::get_edge))
        .routes(routes!(track::get_transformation))
        .routes(routes!(backdrop::get_backdrop))
        .routes(routes!(backdrop::get_packed_backdrop))
        .routes(routes!(track::list_warnings))
        .routes(routes!(track::list_shapes))
        .routes(routes!(track::preview))
        .routes(routes!(railway::get_state))
        .routes(routes!(railway::post_command))
        .routes(routes!(railway::list_trains, railway::place_train))
        .routes(routes!(railway::get_train, railway::remove_train))
        .routes(routes!(railway::look_ahead))
        .routes(routes!(railway::list_switches))
        .routes(routes!(railway::get_switch, railway::set_switch))
        .routes(routes!(signalling::list_signals))
        .routes(routes!(signalling::list_routes))
        .routes(routes!(signalling::list_reservations))
        .routes(routes!(signalling::get_clock))
        .routes(routes!(schematic::get_schematic))
        .merge(train_graph::routes())
        .merge(look_back::routes())
        .routes(routes!(roads::list_roads))
        .routes(routes!(roads::get_road, roads::put_road, roads::delete_road))
        .routes(routes!(roads::get_standings))
        .routes(routes!(roads::get_place))
        .routes(routes!(roads::list_cars))
        .routes(routes!(roads::get_car))
        .routes(routes!(roads::list_crossings))
        .routes(routes!(jobs::get_roster))
        .routes(routes!(jobs::list_spots))
        .routes(routes!(jobs::get_jobs))
        .routes(routes!(operations::list_locations))
        .routes(routes!(operations::list_services))
        .routes(routes!(operations::list_vehicles))
        .routes(routes!(operations::get_session))
        .routes(routes!(operations::get_job_hint))
        .routes(routes!(operations::get_list_hint))
        .routes(routes!(operations::get_proposal))
        .routes(routes!(operations_files::propose_from_file))
        .routes(routes!(operations_files::set_up))
        .routes(routes!(operations_files::get_vehicles_csv))
        .routes(routes!(history::get_history))
        .routes(routes!(history::list_save_points, history::save))
        .routes(routes!(history::delete_save_point))
        .routes(routes!(history::get_saved_document))
        .routes(routes!(history::restore))
        .routes(routes!(recording::get_recording, recording::start_recording, recording::delete_recording))
        .routes(routes!(recording::stop_recording))
        .routes(routes!(recording::download_recording))
        .routes(routes!(members::list_members, members::add_member))
        .routes(routes!(members::change_member, members::remove_member))
        .routes(routes!(members::replace_token))
        .routes(routes!(members::list_bans, members::ban))
        .routes(routes!(members::lift_ban))
        .routes(routes!(clubs::list_clubs))
        .routes(routes!(clubs::get_club, clubs::put_club, clubs::erase_club))
        .routes(routes!(clubs::replace_club_token))
        .routes(routes!(clubs::export_club))
        .routes(routes!(members::list_present))
        .routes(routes!(members::list_chat))
        .routes(routes!(members::set_access))
        .routes(routes!(pairings::get_throttle_service))
        .routes(routes!(pairings::list_pairings, pairings::pair))
        .routes(routes!(pairings::unpair))
        .routes(routes!(invitations::list_invitations, invitations::invite))
        .routes(routes!(invitations::revoke_invitation))
        .routes(routes!(invitations::preview_invitation))
        .routes(routes!(invitations::accept_invitation));
    #[cfg(debug_assertions)]
    let version_1 = version_1.merge(debug_panic::routes().into());
    OpenApiRouter::new()
        .nest("/api/v1", version_1)
        .routes(routes!(monitoring::health))
        .routes(routes!(monitoring::readiness))
        .routes(routes!(monitoring::metrics))
}
