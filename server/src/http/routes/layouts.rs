//! Listing, uploading, exporting and deleting whole layouts.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::Response,
};
use highball_formats::{Export, Loaded};
use highball_protocol::{Code, LayoutSaved, LayoutSummary, Problem, Role, document::Document, limits};
use highball_sim::World;
use serde::Deserialize;
use tokio::sync::oneshot;
use utoipa::{IntoParams, ToSchema};

use crate::{
    access::{Caller, links},
    app::App,
    background::{JobOwner, Permits},
    cluster::Location,
    http::{
        ApiResult, LayoutPath, LayoutRequest, Path, Query, UploadedFile, after_draining, attachment,
        check_announced_size,
    },
    identity::{self, Address, Author},
    layout::{Layout, Order, unavailable},
};

/// List layouts
///
/// The administrator sees them all, and a club or a member their own. It wakes none that is asleep.
#[utoipa::path(get, path = "/layouts", tag = "layouts",
    responses((status = 200, description = "In the order of their ids", body = Vec<LayoutSummary>)))]
pub(super) async fn list_layouts(
    State(app): State<Arc<App>>,
    caller: Caller,
    address: Address,
    headers: HeaderMap,
) -> ApiResult<Json<Vec<LayoutSummary>>> {
    let mut ids = match (caller.identity.layout, caller.identity.club) {
        (Some(own), _) => vec![own],
        (_, Some(club)) => app.store.layouts_of(&club).await?,
        _ => app.store.layout_ids().await?,
    };
    ids.sort();
    // Each node describes those that it runs, and the one that was asked puts the list together.
    let (mut theirs, mut is_whole) = (HashMap::new(), true);
    if let Some(cluster) = &app.cluster {
        is_whole = cluster.passed_on(&headers)?.is_none();
        if is_whole && ids.iter().any(|id| app.layouts.here(id).is_none()) {
            let lists: Vec<Vec<LayoutSummary>> = cluster.gather(address, "/api/v1/layouts", &headers).await?;
            theirs.extend(lists.into_iter().flatten().map(|summary| (summary.id.clone(), summary)));
        }
    }
    let mut summaries = Vec::new();
    for id in ids {
        let summary = match app.layouts.here(&id) {
            Some(layout) => layout.summary().await,
            None if is_whole => theirs.remove(&id).ok_or_else(unavailable),
            None => continue,
        };
        summaries.push(summary.unwrap_or_else(|fault| {
            let mut summary = LayoutSummary::default();
            (summary.id, summary.fault) = (id, Some(fault));
            summary
        }));
    }
    Ok(Json(summaries.into_iter().map(|summary| with_link(summary, &app, &headers)).collect()))
}

fn with_link(mut summary: LayoutSummary, app: &App, request: &HeaderMap) -> LayoutSummary {
    summary.link = links::page(&app.origins.public_url(request), Some(&summary.id));
    summary
}

/// Describe a layout
#[utoipa::path(get, path = "/layouts/{id}", tag = "layouts", params(LayoutPath),
    responses((status = 200, description = "The layout in brief", body = LayoutSummary)))]
pub(super) async fn get_layout(request: LayoutRequest, headers: HeaderMap) -> ApiResult<Json<LayoutSummary>> {
    Ok(Json(with_link(request.read(|view| Ok(view.summary())).await?, &request.app, &headers)))
}

/// Export a layout
#[utoipa::path(get, path = "/layouts/{id}/document", tag = "layouts", params(LayoutPath),
    responses((status = 200, description = "The layout as it is now, in a form that PUT takes back", body = Document)))]
pub(super) async fn get_document(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.snapshot()), |snapshot| Ok(snapshot.document())).await
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    X3d,
    Svg,
    Xtc,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExportOptions {
    /// The layout document (the default), an X3D scene, an SVG plan or an XTrackCAD plan
    #[param(inline)]
    format: Format,
    /// The model's scale for a plan, such as `N` or `1:43.5`; by default the backdrop's, or else HO
    scale: Option<String>,
}

/// Export a layout as a file
///
/// What an XTrackCAD plan cannot hold is listed in a note in the plan.
#[utoipa::path(get, path = "/layouts/{id}/export", tag = "layouts", params(LayoutPath, ExportOptions),
    responses((status = 200, description = "The file, as an attachment", content(
        (highball_protocol::document::Document = "application/json"),
        (String = "model/x3d+xml"), (String = "image/svg+xml"), (String = "text/plain")))))]
pub(super) async fn export_layout(request: LayoutRequest, Query(options): Query<ExportOptions>) -> ApiResult<Response> {
    let (format, extension, media_type) = match options.format {
        Format::Json => (Export::Document, "json", "application/json"),
        Format::X3d => (Export::X3d, "x3d", "model/x3d+xml"),
        Format::Svg => (Export::Svg, "svg", "image/svg+xml"),
        Format::Xtc => (Export::XTrackCad, "xtc", "text/plain; charset=utf-8"),
    };
    let snapshot = request.read(|view| Ok(view.state.world()?.snapshot()));
    let write = move |snapshot| highball_formats::export(&snapshot, format, options.scale.as_deref());
    let reply = request.large_reply(snapshot, move |snapshot| Ok(write(snapshot)?.text.into_bytes())).await?;
    Ok(attachment(&format!("{}.{extension}", request.id), media_type, reply))
}

/// Delete a layout
///
/// Its members go with it. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}", tag = "layouts", params(LayoutPath),
    responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_layout(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.order(Order::Delete).await?;
    tracing::info!(layout = request.id, by = request.caller.member().id, "layout deleted");
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
pub(super) struct UploadOptions {
    /// Start with the clock stopped
    paused: bool,
    /// Replace the layout if it exists; its members stay
    replace: bool,
    /// When a plan or a module replaces it, keep none of its roster, trains, names, spots and scenery
    afresh: bool,
    /// Keep the name of the layout that is replaced, whatever the file says
    #[serde(rename = "keepName")]
    keep_name: bool,
}

/// Create or replace a layout
///
/// The body is a layout document, an XTrackCAD plan, an X3D module or a zip of JMRI's operations files, recognised by
/// its content. Creating needs the administrator or a club, and replacing an owner.
#[utoipa::path(put, path = "/layouts/{id}", tag = "layouts", params(LayoutPath, UploadOptions),
    request_body(content((Document = "application/json"), (String = "application/octet-stream"))),
    responses(
        (status = 201, description = "Created and stored", body = LayoutSaved),
        (status = 200, description = "Replaced and stored", body = LayoutSaved)))]
pub(super) async fn put_layout(
    State(app): State<Arc<App>>,
    caller: ApiResult<Caller>,
    path: ApiResult<Path<LayoutPath>>,
    options: ApiResult<Query<UploadOptions>>,
    body: Body,
) -> ApiResult<(StatusCode, Json<LayoutSaved>)> {
    let announced = check_announced_size(&body, limits::LONG_DOCUMENT_BYTES);
    let admitted = async { Upload::admit(&app, caller?, path?.0.id, options?.0, announced).await };
    match admitted.await {
        Ok(upload) => upload.store(&app, UploadedFile::receive(body).await?).await,
        Err(refusal) => Err(after_draining(body, refusal)),
    }
}

/// An upload that has passed every check that can be made without its body.
struct Upload {
    id: String,
    author: Author,
    /// The one that is creating it.
    club: Option<String>,
    options: UploadOptions,
    replaces: Option<Layout>,
    permit: Permits,
}

impl Upload {
    async fn admit(
        app: &App,
        mut caller: Caller,
        id: String,
        options: UploadOptions,
        announced: Result<(), Problem>,
    ) -> ApiResult<Self> {
        let replaces = match app.layouts.locate(&id).await? {
            Location::Here(layout) => match app.authenticator.enter(&mut caller, &id).await {
                Err(problem) if problem.code != Code::Forbidden => return Err(problem.into()),
                entered => entered.ok().map(|()| layout),
            },
            Location::Elsewhere(_) => return Err(unavailable().into()),
            Location::Nowhere => None,
        };
        let club = caller.identity.club.clone().filter(|_| replaces.is_none());
        if replaces.is_none() && club.is_none() {
            caller.require_administrator("create a layout")?;
        }
        identity::require(caller.member(), Role::Owner)?;
        highball_sim::check_id(&id)?;
        if replaces.is_some() && !options.replace {
            let detail = format!("there is already a layout {id}; ask to replace it, or choose another id");
            return Err(Problem::new(Code::LayoutExists, detail).into());
        }
        announced?;
        let permit = app.permits_to_build(&caller, replaces.as_ref()).await?;
        if let Some((club, most)) = club.as_ref().zip(caller.author.quota().map(|quota| quota.layouts))
            && app.store.layouts_of(club).await?.len() >= most as usize
        {
            let advice = "delete one, or ask the administrator";
            let detail = format!("this club has used its quota of layouts, which is {most}; {advice}");
            return Err(Problem::new(Code::OverQuota, detail).into());
        }
        Ok(Self { id, club, author: caller.author, options, replaces, permit })
    }

    async fn store(self, app: &App, file: UploadedFile) -> ApiResult<(StatusCode, Json<LayoutSaved>)> {
        // The permit goes with the work, which carries on even if the client hangs up.
        let build = move || (Loaded::new(&file, self.options.paused), self.permit);
        let (loaded, _permit) = JobOwner::member(&self.id, &self.author).run(build).await?;
        let (loaded, quota, (tell, report)) = (loaded?, self.author.quota(), oneshot::channel());
        let inherits = loaded.inherits() && self.replaces.is_some() && !self.options.afresh;
        let old_name = match &self.replaces {
            Some(layout) => layout.summary().await.ok().and_then(|summary| summary.name),
            None => None,
        };
        let finish = move |replaced: Option<&World>| {
            let (mut world, mut warnings) = loaded.finish(replaced);
            match (old_name, &world.header().name) {
                (Some(old), _) if self.options.keep_name => world.take_name(old),
                (Some(old), Some(new)) if old != *new => {
                    warnings
                        .push(Problem::new(Code::Adjusted, format!("the layout \"{old}\" is now called \"{new}\"")));
                }
                _ => {}
            }
            quota.map_or(Ok(()), |quota| world.check_quota(quota))?;
            _ = tell.send((world.summary(), warnings));
            Ok::<_, Problem>(world)
        };
        let order = if inherits {
            Order::Revise(Box::new(finish))
        } else {
            let world = Box::new(JobOwner::member(&self.id, &self.author).run(move || finish(None)).await??);
            match self.club {
                Some(club) => Order::CreateForClub { world, club },
                None => Order::Replace(world),
            }
        };
        self.author.require_current()?;
        let status = match self.replaces {
            Some(layout) => layout.order(&self.author, order).await.map(|_| StatusCode::OK),
            None => app.layouts.create(&self.id, self.author.clone(), order).await.map(|_| StatusCode::CREATED),
        }?;
        let (summary, warnings) = report.await.map_err(|_| unavailable())?;
        tracing::info!(layout = self.id, by = self.author.member, summary.pieces, summary.trains, "layout stored");
        Ok((status, Json(LayoutSaved::new(warnings))))
    }
}
